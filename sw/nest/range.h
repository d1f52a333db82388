/* The values that an integer expression can take, from all the assignments in its unit. */
#ifndef SW_NEST_RANGE_H
#define SW_NEST_RANGE_H

#include "sw/nest/interval.h"
#include "sw/source/arena.h"
#include "sw/source/source.h"

struct ranges;

/* With `is_whole_program`, no other unit is taken to call these functions or assign these
 * variables. Without it, the ranges hold in every program. */
struct ranges *ranges_create(struct arena *arena, const struct source_unit *unit,
                             bool is_whole_program);

struct interval range_of(struct ranges *ranges, const struct source_node *expression);
/* At any time. */
struct interval range_of_variable(struct ranges *ranges, const struct source_symbol *symbol);
/* Of a variable or place under `root`, when the root begins. */
struct interval range_on_entry(struct ranges *ranges, const struct source_node *place,
                               const struct source_node *root);
struct interval range_of_type(const struct source_type *type);

/* Whether this is the step of a `for` whose variable stays within its type. */
bool range_is_safe_step(struct ranges *ranges, const struct source_node *step);

#endif
