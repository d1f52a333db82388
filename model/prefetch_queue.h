/* The requests that wait for the DMA: the twin of spm_prefetch_queue. */
#ifndef MODEL_PREFETCH_QUEUE_H
#define MODEL_PREFETCH_QUEUE_H

#include "model/types.h"

enum {
    PREFETCH_QUEUE_DEPTH = 16
};

struct prefetch {
    uint64_t queued_cycle; /* the first in which the sequencer sees it */
    uint32_t address;      /* of the next block */
    uint8_t extra;         /* blocks after that one */
    uint8_t source;
};

struct prefetch_queue {
    uint32_t pushed;
    uint32_t popped;
    uint32_t exposed; /* requests from the head on that the core must not run past: see horizon.h */
    struct prefetch requests[PREFETCH_QUEUE_DEPTH];
};

static inline bool prefetch_queue_is_full(const struct prefetch_queue *queue)
{
    return queue->pushed - queue->popped == PREFETCH_QUEUE_DEPTH;
}

static inline struct prefetch *prefetch_queue_head(struct prefetch_queue *queue)
{
    return &queue->requests[queue->popped % PREFETCH_QUEUE_DEPTH];
}

static inline uint64_t prefetch_queue_head_cycle(const struct prefetch_queue *queue)
{
    return queue->pushed == queue->popped
               ? NEVER
               : queue->requests[queue->popped % PREFETCH_QUEUE_DEPTH].queued_cycle;
}

static inline void prefetch_queue_take(struct prefetch_queue *queue, uint32_t block_bytes)
{
    struct prefetch *head = prefetch_queue_head(queue);

    head->address += block_bytes;
    if (head->extra-- == 0) {
        queue->popped++;
        queue->exposed -= queue->exposed > 0;
    }
}

#endif
