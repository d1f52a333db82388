/* A round measures several moves side by side, and adopts the best.
 *
 * A move adds candidates to the best plan so far, and puts out what is in their way. Where the
 * direct ways run short, the plan's other users of them change to smaller alternatives, so the
 * moves of all passes together try the divisions of the SRAM. */
#ifndef SW_OPTIMIZE_ROUND_H
#define SW_OPTIMIZE_ROUND_H

#include "sw/optimize/move.h"

struct round {
    struct optimizer *optimizer;
    struct move *moves;
    size_t count;
};

/* Takes over `added`, whose candidates must go together. */
void round_add(struct round *round, struct plan added);
void round_add_one(struct round *round, const struct candidate *candidate);

/* A round with such moves must have no others. */
void round_add_removal(struct round *round, const struct candidate *candidate);

void round_drop(struct round *round, struct move *move);

/* Releases the round. Moves that gained but were not the best stay open, to be measured again. */
void round_play(struct round *round);

void candidate_settle(const struct candidate *candidate, bool applied, const char *reason);

#endif
