/* The `policy` pass: other settings of the predictors' registers, for the whole run. */
#ifndef SW_OPTIMIZE_POLICY_H
#define SW_OPTIMIZE_POLICY_H

#include "sw/optimize/pass.h"

void policy_propose(struct optimizer *optimizer);

#endif
