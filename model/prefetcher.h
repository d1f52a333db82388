/* The predictors, and the queue that their requests share: the twin of spm_prefetcher. */
#ifndef MODEL_PREFETCHER_H
#define MODEL_PREFETCHER_H

#include "model/access.h"
#include "model/markov.h"
#include "model/prefetch_queue.h"

struct prefetcher {
    uint64_t next_line_cycle; /* in which that request is made, or NEVER */
    uint32_t next_line_address;
    uint32_t enabled;
    uint64_t pushed_cycle; /* the queue takes one request in a cycle */
    struct prefetch_queue queue;
    struct markov markov;
};

static inline uint64_t prefetcher_next_cycle(const struct prefetcher *prefetcher)
{
    return earlier(prefetcher->next_line_cycle, prefetcher->markov.next_cycle);
}

void prefetcher_step(struct subsystem *spm);

/* Asks for the block at an address, or drops the request if the queue is full. */
void prefetcher_push(struct subsystem *spm, enum source source, uint32_t address, uint64_t cycle);

/* The access missed, or is the first use of a prefetched block. */
void prefetcher_trigger(struct subsystem *spm, const struct access *access, uint64_t cycle);

void prefetcher_read(const struct prefetcher *prefetcher, struct register_access *access);
void prefetcher_write(struct subsystem *spm, struct register_access *access);

#endif
