/* Markov prefetch, schemes A1 to A4: the twin of spm_markov and spm_markov_streams, with the timing
 * of spm_markov_table. */
#ifndef MODEL_MARKOV_H
#define MODEL_MARKOV_H

#include "model/markov_table.h"

enum {
    MARKOV_STREAMS = SPM_WORDS_STRUCTURE_FIRST,
    MARKOV_JOBS = 4
};

struct markov_job {
    uint64_t queued_cycle; /* the first in which the table sees it */
    uint32_t from;
    uint32_t to;
    bool learn;
    bool follow;
    bool query;
};

enum markov_state {
    MARKOV_IDLE,
    MARKOV_RECORD,
    MARKOV_WEIGH,
    MARKOV_ANSWER
};

struct markov {
    uint64_t next_cycle;
    bool watches; /* the core's accesses */
    uint8_t registered;
    uint32_t current[MARKOV_STREAMS]; /* each stream's block, or LINE_EMPTY */
    uint32_t first[MARKOV_STREAMS];
    uint32_t last[MARKOV_STREAMS];

    uint32_t pushed;
    uint32_t popped;
    struct markov_job jobs[MARKOV_JOBS];

    enum markov_state state;
    struct markov_job job;
    const struct markov_row *row; /* being answered from */
    uint32_t rank;
    uint32_t bar; /* the threshold and the weight so far, times 100 */
    uint32_t sum;
    struct markov_table table;

    uint32_t scheme;
    uint32_t threshold_percent;
    uint32_t fanout;
    uint32_t mode;
    uint32_t answer_count;
    uint32_t answers[MARKOV_EDGES];
};

bool markov_start(struct markov *markov, const struct geometry *geometry, uint32_t rows);
void markov_stop(struct markov *markov);
void markov_step(struct subsystem *spm);

/* For when no other predictor is at work: takes the next step, and those before `until_cycle` that
 * need not wait for another block. */
void markov_run(struct subsystem *spm, uint64_t until_cycle);

/* From the next step to the soonest that could ask for a block. */
static inline unsigned markov_lead_cycles(const struct markov *markov)
{
    static const uint8_t cycles[] = {
        [MARKOV_IDLE] = 2, [MARKOV_RECORD] = 3, [MARKOV_WEIGH] = 1, [MARKOV_ANSWER] = 0};
    bool will_record =
        markov->state == MARKOV_IDLE && markov->jobs[markov->popped % MARKOV_JOBS].learn;

    return cycles[markov->state] + (will_record ? cycles[MARKOV_RECORD] : 0);
}

/* The core was served from the block at an address. Only a stream's current block, or one in no
 * stream, stays in the lookaside. */
void markov_observe(struct subsystem *spm, uint32_t block_address, uint64_t cycle);

void markov_read(const struct markov *markov, struct register_access *access);
void markov_write(struct subsystem *spm, struct register_access *access);

#endif
