/* Plans every transfer, one job at a time: the twin of spm_sequencer, with the bookkeeping of
 * spm_fill_slots. */
#ifndef MODEL_SEQUENCER_H
#define MODEL_SEQUENCER_H

#include "model/access.h"
#include "model/block_map.h"
#include "model/timeline.h"

enum job {
    JOB_MISS,
    JOB_UNCACHED,
    JOB_PREFETCH,
    JOB_PEEK,
    JOB_VISIT,
    JOB_PROBE,
    JOB_TRANSFER, /* from here on, jobs do not use the block map */
    JOB_LOG
};

enum sequencer_state {
    SEQUENCER_IDLE,
    SEQUENCER_EVALUATE,
    SEQUENCER_COMMIT,
    SEQUENCER_PEEK
};

struct sequencer {
    uint64_t next_cycle;
    uint64_t available_cycle; /* from which the last job no longer holds it */
    uint64_t awake_cycle;
    enum sequencer_state state;

    enum job job;
    uint32_t address;
    struct line *set; /* NULL for a job that does not use the block map */
    uint8_t way;      /* that it commits to */
    uint32_t peeked_bytes;
    uint32_t oldest_burst; /* that may keep the peek from the SRAM */
    bool locked;
    bool probed;

    /* The core's miss or uncached access: NULL once it has been taken. */
    const struct access *demand;
    uint64_t demand_cycle; /* from which it shows */
    bool demand_uncached;
    struct response taken; /* the cycle in which it was, or an uncached access's whole answer */

    bool run_open;
    bool run_grows;
    uint32_t run_start;
    uint32_t run_last;

    struct timeline reads;  /* fills, inbound pieces and the history log's */
    struct timeline slots;  /* fills alone */
    struct timeline blocks; /* and each of their blocks */
};

/* Takes the next step, and those of the same job that come before `until_cycle`. It goes on to
 * further jobs until another block is due, or it has taken the core's access. */
void sequencer_step(struct subsystem *spm, uint64_t until_cycle);

/* Something that may let a job start shows from `cycle` on. */
static inline void sequencer_nudge(struct sequencer *sequencer, uint64_t cycle)
{
    if (sequencer->state == SEQUENCER_IDLE) {
        sequencer->next_cycle =
            earlier(sequencer->next_cycle, later(cycle, sequencer->available_cycle));
    }
}

#endif
