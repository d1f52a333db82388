/* The history log: the twin of spm_history, spm_history_recorder and spm_history_replay. */
#ifndef MODEL_HISTORY_H
#define MODEL_HISTORY_H

#include "model/trigger.h"

enum {
    HISTORY_BUFFER_ENTRIES = 32
};

enum log_job {
    LOG_LOOK_UP,
    LOG_REPLAY,
    LOG_APPEND,
    LOG_INDEX
};

struct history {
    uint64_t next_cycle;
    uint64_t offer_cycle; /* from which the sequencer may take `job`, or NEVER */
    enum log_job job;
    uint32_t address;
    uint32_t bytes;

    /* The one read in flight. */
    uint64_t read_cycle; /* from which it is over, or NEVER */
    enum log_job read_job;
    uint32_t index_word;

    /* Recording. Positions count entries. */
    uint32_t head;
    uint32_t flushed;
    bool looks_up;
    bool indexes;
    uint32_t sample; /* the number of the block to look up and index */
    uint32_t sample_position;
    uint32_t appended[HISTORY_BUFFER_ENTRIES];

    /* Replay. */
    uint32_t confidence;
    uint32_t cursor;
    uint32_t fetched;
    uint32_t ahead;
    uint32_t depth;
    uint32_t skips; /* after `trigger_cycle` */
    uint64_t trigger_cycle;
    bool waits; /* for room in the prefetch queue */
    struct throttle throttle;
    uint32_t replayed[HISTORY_BUFFER_ENTRIES];
};

static inline bool history_job_writes(const struct history *history)
{
    return history->job >= LOG_APPEND;
}

/* The program uses this address. If it is in the log's memory, the log gives that up. */
static inline void history_yield(struct history *history, uint32_t address)
{
    if (same_unit(address, history->address, history->bytes)) {
        history->bytes = 0;
    }
}

uint32_t history_job_address(const struct history *history);

/* Starts the job. Returns the cycle from which the DMA can start another. */
uint64_t history_commit(struct subsystem *spm, uint32_t address, uint64_t cycle);

void history_trigger(struct subsystem *spm, struct trigger trigger);
void history_step(struct subsystem *spm);

/* One of its requests needed no fetch. */
void history_skipped(struct subsystem *spm, uint64_t cycle);

void history_write(struct history *history, const struct register_access *access);

#endif
