/* The predictors, and the queue that their requests share: the twin of spm_prefetcher. */
#ifndef MODEL_PREFETCHER_H
#define MODEL_PREFETCHER_H

#include "model/access.h"
#include "model/delta.h"
#include "model/gather.h"
#include "model/history.h"
#include "model/markov.h"
#include "model/prefetch_queue.h"
#include "model/region.h"

enum {
    /* Gather and the history log wait while the queue holds this many, which leaves room for the
     * predictors that cannot wait. */
    PATIENT_REQUESTS = 8
};

struct prefetcher {
    uint64_t next_cycle;    /* the soonest of all its parts' */
    struct trigger trigger; /* that the predictors are about to see; its cycle may be NEVER */
    uint64_t pushed_cycle;  /* the queue takes one request in a cycle */
    uint32_t built;
    uint32_t enabled;
    uint32_t accuracy; /* in sixteenths */
    uint32_t block_limit;
    struct prefetch_queue queue;
    struct markov markov;
    struct region region;
    struct gather gather;
    struct history history;
    struct delta delta;
};

static inline uint64_t prefetcher_next_cycle(const struct prefetcher *prefetcher)
{
    return prefetcher->next_cycle;
}

/* Whether no predictor is built or enabled that a trigger would wake. */
static inline bool prefetcher_is_deaf(const struct prefetcher *prefetcher)
{
    return prefetcher->enabled == 0 && prefetcher->built == SPM_ENABLE_NEXT_LINE;
}

/* No predictor asks for a block before this cycle. */
static inline uint64_t prefetcher_request_cycle(const struct prefetcher *prefetcher)
{
    bool markov_alone = prefetcher->next_cycle != NEVER && prefetcher_is_deaf(prefetcher);

    return markov_alone ? prefetcher->markov.next_cycle + markov_lead_cycles(&prefetcher->markov)
                        : prefetcher->next_cycle;
}

/* For whoever gives a part work from outside the prefetcher's own step. */
static inline void prefetcher_wake(struct prefetcher *prefetcher, uint64_t *part_cycle,
                                   uint64_t cycle)
{
    *part_cycle = earlier(*part_cycle, cycle);
    prefetcher->next_cycle = earlier(prefetcher->next_cycle, cycle);
}

static inline bool prefetcher_has_room(const struct prefetcher *prefetcher)
{
    return prefetcher->queue.pushed - prefetcher->queue.popped < PATIENT_REQUESTS;
}

void prefetcher_start(struct prefetcher *prefetcher, uint32_t predictors);

/* Takes the next step, and may take more that come before `until_cycle`. */
void prefetcher_step(struct subsystem *spm, uint64_t until_cycle);

/* Takes the next step at once if it only shows the predictors the trigger, which the core cannot
 * notice. Most triggers wake no predictor, so the core is then not stopped for that step. */
void prefetcher_deliver_early(struct subsystem *spm);

/* The sequencer has fetched the block at the head of the queue, or skipped it. */
void prefetcher_take(struct subsystem *spm, bool issued, uint64_t cycle);

/* Asks for blocks from the one at an address on, or drops the request if the queue is full. */
void prefetcher_push_run(struct subsystem *spm, enum source source, uint32_t address,
                         uint32_t blocks, uint64_t cycle);

static inline void prefetcher_push(struct subsystem *spm, enum source source, uint32_t address,
                                   uint64_t cycle)
{
    prefetcher_push_run(spm, source, address, 1, cycle);
}

/* The access missed, or is the first use of a block that `source` prefetched. */
void prefetcher_trigger(struct subsystem *spm, const struct access *access, enum source source,
                        uint64_t cycle);

void prefetcher_read(const struct prefetcher *prefetcher, struct register_access *access);
void prefetcher_write(struct subsystem *spm, struct register_access *access);

#endif
