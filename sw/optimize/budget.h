/* How many trial builds a search may make. The budget is in seconds of one core, as a rough model
 * of a host counts them, so that no result depends on a clock. */
#ifndef SW_OPTIMIZE_BUDGET_H
#define SW_OPTIMIZE_BUDGET_H

#include "sw/optimize/optimizer.h"

enum {
    BUDGET_LAST_BUILDS = 2 /* are kept back, and made whatever they cost */
};

/* Charges what building and profiling took before the search. */
void budget_open(struct optimizer *optimizer);

/* For a trial that adds these candidates. */
void budget_charge(struct optimizer *optimizer, const struct plan *added);

bool budget_remains(const struct optimizer *optimizer);

/* Whether compiling for these candidates takes no longer than the training runs, or little time. */
bool budget_finds_cheap(const struct optimizer *optimizer, const struct plan *added);

#endif
