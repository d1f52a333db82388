/* Gives each point of a shard its result, from the store or from a run.
 *
 * A task with points to run first runs on `ideal`, as in `compare`. Its points replay that run's
 * clock readings, and must repeat its output and files. */
#ifndef SW_SWEEP_RUNNER_H
#define SW_SWEEP_RUNNER_H

#include "sw/sweep/store.h"

struct shard {
    size_t index, count; /* it has every count-th point, from this index on */
};

struct run_request {
    struct shard shard;
    size_t jobs;
    bool checks_output;
    bool only_loads;
};

/* After Ctrl-C, some points have neither a result nor a failure. */
void sweep_run(struct plan *plan, const struct store *store, struct run_request request);

#endif
