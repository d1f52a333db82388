/* How long the core may serve hits from its lookaside while the background stands still.
 *
 * An access must be decided before any commit that could change it. Most commits are prefetches,
 * which change only their own set. So a request takes its sets out of the lookaside as it enters
 * the queue, and the core may then run past it. A request is exposed, and holds the core back, if
 * its end can wake a predictor or if one of its sets has come into the lookaside again. */
#ifndef MODEL_HORIZON_H
#define MODEL_HORIZON_H

#include "model/subsystem.h"

/* For the latest request in the queue. */
static inline void horizon_note_request(struct subsystem *spm, const struct prefetch *request)
{
    const struct geometry *geometry = &spm->geometry;
    struct prefetch_queue *queue = &spm->prefetcher.queue;
    uint32_t address = request->address;

    if (request->source == SOURCE_HISTORY) {
        queue->exposed = queue->pushed - queue->popped;
    }
    for (unsigned left = request->extra + 1U; left > 0; left--, address += geometry->block_bytes) {
        lookaside_drop(spm->lookaside, block_map_set(&spm->block_map, geometry, address)->address);
        __builtin_prefetch(spm->offchip.bytes + address);
    }
}

/* For a managed block that enters the lookaside. */
static inline void horizon_note_entry(struct subsystem *spm, uint32_t address)
{
    const struct geometry *geometry = &spm->geometry;
    struct prefetch_queue *queue = &spm->prefetcher.queue;

    for (uint32_t i = queue->exposed; i < queue->pushed - queue->popped; i++) {
        const struct prefetch *request =
            &queue->requests[(queue->popped + i) % PREFETCH_QUEUE_DEPTH];
        uint32_t distance_bytes = (address - request->address) & (geometry->way_bytes - 1);

        if (distance_bytes >> geometry->block_bits <= request->extra) {
            queue->exposed = i + 1;
        }
    }
}

/* Whether the sequencer has nothing to do but requests that are not exposed. */
static inline bool horizon_passes_sequencer(const struct subsystem *spm)
{
    const struct prefetcher *prefetcher = &spm->prefetcher;

    return prefetcher->queue.exposed == 0 && prefetcher->gather.peek_cycle == NEVER &&
           prefetcher->history.offer_cycle == NEVER && spm->copy_engine.offer_cycle == NEVER &&
           !prefetcher->gather.waits && !prefetcher->history.waits && !spm->maintenance.visiting;
}

static inline void horizon_set(struct subsystem *spm)
{
    static const uint8_t cycles_to_commit[] = {[SEQUENCER_IDLE] = 2,
                                               [SEQUENCER_EVALUATE] = 1,
                                               [SEQUENCER_COMMIT] = 0,
                                               [SEQUENCER_PEEK] = 0};
    const struct sequencer *sequencer = &spm->sequencer;
    uint64_t commit_cycle =
        earlier(prefetcher_request_cycle(&spm->prefetcher), spm->copy_engine.next_cycle) + 3;

    if (sequencer->next_cycle < commit_cycle && !horizon_passes_sequencer(spm)) {
        commit_cycle =
            earlier(commit_cycle, sequencer->next_cycle + cycles_to_commit[sequencer->state]);
    }
    spm->lookaside->horizon_cycle = commit_cycle - 1;
}

#endif
