/* When writes move and end: the twin of spm_writer and spm_write_tracker. */
#ifndef MODEL_WRITER_H
#define MODEL_WRITER_H

#include "model/timeline.h"

struct write_tracker {
    struct timeline writes;
    uint32_t address[TIMELINE_LENGTH];
    uint32_t unit_bytes[TIMELINE_LENGTH]; /* by which it is compared: a block or a span */
};

/* Each starts a write that was committed in `cycle`, and returns the cycle after its last beat. */
uint64_t writer_send_word(struct subsystem *spm, uint32_t address, uint64_t cycle);
uint64_t writer_send_burst(struct subsystem *spm, uint32_t address, uint32_t bytes, uint64_t cycle);

/* Also says in which cycle each word is read from the SRAM: one more than there are beats. */
uint64_t writer_send_piece(struct subsystem *spm, const struct piece *piece, uint64_t cycle,
                           uint64_t *read_cycles);

static inline bool write_tracker_overlaps(const struct write_tracker *tracker, uint32_t address,
                                          uint32_t unit_bytes, uint64_t cycle)
{
    for (uint32_t age = 1; timeline_below(&tracker->writes, age) > cycle; age++) {
        uint32_t i = (tracker->writes.count - age) % TIMELINE_LENGTH;

        if ((address ^ tracker->address[i]) < later(unit_bytes, tracker->unit_bytes[i])) {
            return true;
        }
    }
    return false;
}

#endif
