/* A nest's formulas as isl's sets and maps. The dimensions are the loops' counters, from the
 * outermost inward. Each offset is a parameter, until sets_spread or sets_pin removes it. */
#ifndef SW_ESTIMATE_SETS_H
#define SW_ESTIMATE_SETS_H

#include <isl/ctx.h>
#include <isl/map.h>
#include <isl/set.h>

#include "sw/nest/nest.h"

/* Errors give NULL, and so does work past a budget that sets_renew starts again. */
isl_ctx *sets_create_context(void);
void sets_renew(isl_ctx *context);

/* Whether it has no product of atoms, and nothing pending. */
bool is_affine(const struct formula *formula);
/* Whether it is that, and has no parameter either. */
bool is_known(const struct formula *formula);

/* Where a condition holds. One that is not known is taken to hold. */
isl_set *sets_where(isl_ctx *context, unsigned depth, const struct formula *condition);

/* What a loop asks of its own counter and those around it. One with unknown trips runs once. */
isl_set *sets_own_iterations(isl_ctx *context, const struct nest_loop *loop);
/* With what the loops around it ask. */
isl_set *sets_iterations(isl_ctx *context, const struct nest_loop *loop);

isl_map *sets_subscripts(isl_ctx *context, unsigned depth, const struct formula *const *subscripts,
                         unsigned rank);

/* Lets the offsets that change at this depth or below take all their values. */
isl_map *sets_spread(isl_map *map, unsigned depth);
/* Gives each offset one value. */
isl_map *sets_pin(isl_map *map);

/* The same points in fewer pieces, if that can be done. */
isl_map *sets_merge(isl_map *map);

/* Gives for each iteration what the map gave for the one before it. */
isl_map *sets_delay(isl_map *map);

#endif
