/* What a larger input would do to a change, as far as the training inputs on a smaller SRAM show.
 */
#ifndef SW_OPTIMIZE_REHEARSAL_H
#define SW_OPTIMIZE_REHEARSAL_H

#include "sw/optimize/move.h"

/* For the subject, after the training runs. It is larger if their data fits the SRAM. */
uint32_t rehearsal_scale(const struct optimizer *optimizer);

/* The share of cycles that the move then takes more than the optimizer's plan. Stalls count double,
 * as they grow faster than the rest. 0 if there is no such SRAM, or a build or run fails on it. */
double rehearsal_loss(struct optimizer *optimizer, struct move *move);

#endif
