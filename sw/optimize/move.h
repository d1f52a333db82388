/* One trial build, and whether it is better than the optimizer's plan. */
#ifndef SW_OPTIMIZE_MOVE_H
#define SW_OPTIMIZE_MOVE_H

#include "sw/optimize/optimizer.h"

/* Shares of all cycles that a move must save. Other inputs may need the managed ways more. */
#define LEAST_GAIN 0.0005
#define LEAST_DIRECT_GAIN 0.01

struct move {
    struct plan added;
    struct plan plan;
    char *elf;
    uint64_t *run_cycles;
    uint64_t cycles, stall_cycles;
    uint64_t rehearsed_cycles;
    char *failure; /* why it cannot be kept, or NULL */
    bool is_wrong; /* it does not build, or changes the results */
};

/* Builds, runs and judges it. Any thread may call this. */
void move_measure(const struct optimizer *optimizer, struct move *move);

/* Returns false, and gives it a failure, if it would lose on larger data. */
bool move_rehearse(struct optimizer *optimizer, struct move *move);

/* The share of cycles that it saves. */
double move_gain(const struct optimizer *optimizer, const struct move *move);

/* Among alternatives the lowest wins. A close race goes to the likelier one, with the lower rank,
 * and to the one with fewer direct ways. */
double move_score(const struct optimizer *optimizer, const struct move *move, size_t rank);

#endif
