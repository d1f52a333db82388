/* One run of one program on one configuration, as the commands make them: with a cycle limit,
 * progress and Ctrl-C. */
#ifndef SW_SIMULATE_TRIAL_H
#define SW_SIMULATE_TRIAL_H

#include <stdatomic.h>

#include "spmkit.h"

enum trial_end {
    TRIAL_NOT_STARTED,
    TRIAL_REFUSED, /* the simulation could not be created */
    TRIAL_EXITED,
    TRIAL_CYCLE_LIMIT,
    TRIAL_OUTRUN, /* it passed its `record_cycles` */
    TRIAL_INTERRUPTED,
    TRIAL_TRAPPED,
    TRIAL_STUCK,
    TRIAL_FAILED
};

struct trial {
    const spmkit_config *config;
    spmkit_options options;
    uint64_t max_cycles;

    /* Optional. Trials that race share the fewest cycles in which one of them has exited, and one
     * that `may_be_outrun` is dropped once it has taken more. */
    _Atomic uint64_t *record_cycles;
    bool may_be_outrun;

    /* Optional. Called before the first instruction, to set observers. False refuses the run. */
    bool (*prepare)(void *context, spmkit *simulation, spmkit_error *error);
    void (*inspect)(void *context, spmkit *simulation); /* after the last */

    /* Optional. Drives the simulation first. False ends the run, which else goes on. */
    bool (*debug)(struct trial *trial, spmkit *simulation);
    void *context;

    enum trial_end end;
    int status;          /* the program's exit code, or what the command should exit with */
    spmkit_error cause;  /* of any end but TRIAL_EXITED */
    uint64_t stop_cycle; /* of a trap or a failure */
    spmkit_statistics statistics;
    double host_seconds;
};

void trial_run(struct trial *trial);
void trial_finish(struct trial *trial, enum trial_end end, int status, const char *cause);

/* As JSON files spell it, such as "cycle_limit". */
const char *trial_end_name(enum trial_end end);

#endif
