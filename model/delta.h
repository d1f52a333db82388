/* Markov prediction on deltas: the twin of spm_delta and spm_delta_table. */
#ifndef MODEL_DELTA_H
#define MODEL_DELTA_H

#include "model/trigger.h"

enum {
    DELTA_STREAMS = 8,
    DELTA_ROWS = 128
};

struct delta_row {
    int16_t delta;
    uint8_t confidence;
};

/* A block, and the two steps in blocks that led to it. */
struct delta_place {
    uint32_t address;
    int16_t last;
    int16_t before;
};

struct delta {
    uint64_t next_cycle;
    bool walking;
    uint32_t steps;
    uint32_t oldest;
    struct delta_place place; /* that the walk has reached, and is about to request */
    struct throttle throttle;
    struct trigger_queue queue;
    struct delta_place streams[DELTA_STREAMS];
    struct delta_row short_rows[DELTA_ROWS]; /* by the last step */
    struct delta_row long_rows[DELTA_ROWS];  /* by the last two */
};

void delta_trigger(struct delta *delta, struct trigger trigger);
void delta_step(struct subsystem *spm);

#endif
