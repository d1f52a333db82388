/* Breakpoints, watchpoints, the instruction observer and the waveform's program counter.
 *
 * None of them touches the threaded loop. A block ends before a breakpoint, and the block that
 * starts there leaves the loop at once. All else runs one instruction at a time, as a pause in each
 * cycle would, so no count changes. */
#ifndef HARNESS_CORE_DEBUG_H
#define HARNESS_CORE_DEBUG_H

#include "spmkit.h"

struct core;

struct debug {
    bool active; /* any of it is in use */
    bool watches;

    /* What has stopped the instruction of this cycle already, and now lets it pass. */
    uint64_t passed_cycle;
    unsigned passed; /* SPMKIT_ON_ bits */

    size_t count;
    spmkit_breakpoint breakpoints[SPMKIT_MAX_BREAKPOINTS];
};

/* After any change to the breakpoints or the observers. */
void debug_update(struct core *core);

bool debug_add(struct core *core, spmkit_breakpoint breakpoint);
bool debug_remove(struct core *core, spmkit_breakpoint breakpoint);

/* Brings the waveform up to the present cycle, and tells it where the core stands. */
void debug_follow_wave(struct core *core);

/* In place of core_run_blocks. */
void debug_run(struct core *core);

#endif
