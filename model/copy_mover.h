/* The data of copies in flight: the twin of spm_copy_receiver, and of spm_writer's realignment.
 *
 * A program can watch a copy land, or store to a buffer that is being sent. So each word of the
 * SRAM moves in its own cycle, though only once somebody looks. */
#ifndef MODEL_COPY_MOVER_H
#define MODEL_COPY_MOVER_H

#include "model/types.h"

struct move {
    struct piece piece;
    uint32_t moved_bytes;
    uint32_t moved_words;
    int32_t reach_bytes; /* from the first byte to the end of the next word: at first maybe none */
    uint64_t *word_cycles; /* from which a load sees the word, or a store no longer reaches it */
    uint8_t *staged;       /* what memory held when an inbound piece was asked for */
};

struct copy_mover {
    struct move *moves; /* a ring of `reads` */
    uint32_t started;
    uint32_t ended;
};

bool copy_mover_start(struct copy_mover *mover, const struct geometry *geometry);
void copy_mover_stop(struct copy_mover *mover);

/* Starts a piece that was committed in `cycle`. Returns the cycle from which the DMA can start
 * another job, and sets the one from which the piece is over. */
uint64_t copy_mover_transfer(struct subsystem *spm, const struct piece *piece, uint64_t cycle,
                             uint64_t *over_cycle);

/* Moves every word that is due in `cycle`. */
void copy_mover_settle(struct subsystem *spm, uint64_t cycle);

/* Whether a piece that has words left touches the block at an offset in the SRAM. */
bool copy_mover_touches(const struct subsystem *spm, uint32_t offset);

#endif
