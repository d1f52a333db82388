/* The passes for references through index arrays and pointers. See docs/optimize.md. */
#ifndef SW_OPTIMIZE_IRREGULAR_PASSES_H
#define SW_OPTIMIZE_IRREGULAR_PASSES_H

#include "sw/optimize/pass.h"

void gather_propose(struct optimizer *optimizer);
void ahead_propose(struct optimizer *optimizer);
void markov_propose(struct optimizer *optimizer);

/* The Markov paper's rivals. */
void range_copy_propose(struct optimizer *optimizer);
void element_copy_propose(struct optimizer *optimizer);

#endif
