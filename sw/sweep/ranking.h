/* What a finished sweep says of its designs, for one task or as geometric means over all. */
#ifndef SW_SWEEP_RANKING_H
#define SW_SWEEP_RANKING_H

#include "sw/sweep/plan.h"

enum {
    MOST_MEMORIES = 16
};

struct score {
    const struct design *design;
    double cycles, energy_pj; /* not numbers if a point failed */
    bool pareto; /* no other is as good in cycles, energy and on-chip bytes, and better in one */
};

struct ranking {
    struct score *scores;         /* one for each design */
    const struct score *fastest;  /* NULL if no design counts */
    const struct score *smallest; /* the least spm.size within the margin, then the fastest */
    size_t task_count;            /* that it covers */
};

struct rankings {
    const struct plan *plan;
    double margin; /* a fraction */
    struct ranking *of_tasks;
    struct ranking overall; /* without the tasks that failed on every design */

    /* The same for each off-chip memory, if there are a few: that is seldom the user's to choose.
     */
    struct ranking of_memories[MOST_MEMORIES];
    size_t memory_count;
};

void rankings_create(struct rankings *rankings, const struct plan *plan, double margin);
void rankings_destroy(struct rankings *rankings);

const struct score *rankings_score(const struct rankings *rankings, const struct point *point);

/* Whether it has figures, and hardware behind them, which `ideal` has not. */
bool score_competes(const struct score *score);

#endif
