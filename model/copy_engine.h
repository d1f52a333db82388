/* Firmware's copies, from their registers to pieces: the twin of spm_copy_queue and
 * spm_copy_walker. */
#ifndef MODEL_COPY_ENGINE_H
#define MODEL_COPY_ENGINE_H

#include "model/timeline.h"

enum {
    MOST_QUEUED_COPIES = 16
};

/* In the order of the registers. */
enum copy_field {
    COPY_SOURCE,
    COPY_DESTINATION,
    COPY_BYTES,
    COPY_ROWS,
    COPY_SOURCE_STRIDE,
    COPY_DESTINATION_STRIDE,
    COPY_FIELDS
};

struct copy {
    uint32_t field[COPY_FIELDS];
    uint64_t queued_cycle; /* the first in which the walker sees it */
};

enum walker_state {
    WALKER_IDLE,
    WALKER_CHECK,
    WALKER_OFFER
};

struct copy_engine {
    uint64_t next_cycle;
    uint64_t offer_cycle;   /* from which the sequencer may take `piece`, or NEVER */
    uint64_t drained_cycle; /* from which no piece is in flight */
    struct piece piece;
    enum walker_state state;
    struct copy walking; /* from the present row on */
    uint32_t row_last;
    bool flying_outbound;
    uint32_t depth;
    uint32_t started;
    uint32_t taken;
    struct copy registers;
    struct copy queue[MOST_QUEUED_COPIES];
    struct timeline finishes;

    /* Asked now and then in a long wait, which ends with an error if it says so. May be NULL. */
    bool (*gives_up)(void *context, uint64_t cycle);
    void *context;
};

void copy_engine_start(struct copy_engine *engine, uint32_t depth);
void copy_engine_step(struct subsystem *spm);

/* The sequencer has committed the piece in `cycle`, and it is over from `over_cycle`. */
void copy_engine_take(struct subsystem *spm, uint64_t cycle, uint64_t over_cycle);

/* Stalls a register access until the copy with this ticket has finished, or none is left. */
void copy_engine_wait(struct subsystem *spm, struct register_access *access, uint32_t ticket);

void copy_engine_read(const struct copy_engine *engine, struct register_access *access);
void copy_engine_write(struct subsystem *spm, struct register_access *access);

/* How many copies have finished before this cycle. */
uint32_t copy_engine_finished(const struct copy_engine *engine, uint64_t cycle);

#endif
