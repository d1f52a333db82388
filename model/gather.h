/* Index gather and pointer prefetch: the twin of spm_gather and spm_gather_descriptors. */
#ifndef MODEL_GATHER_H
#define MODEL_GATHER_H

#include "model/trigger.h"

enum {
    GATHER_DESCRIPTORS = SPM_WORDS_GATHER_FIRST
};

struct gather_descriptor {
    uint32_t first;
    uint32_t last;
    uint32_t base;
    uint32_t shape;
};

enum gather_state {
    GATHER_IDLE,
    GATHER_MATCH,
    GATHER_PEEK,
    GATHER_REQUEST
};

struct gather {
    uint64_t next_cycle;
    uint64_t peek_cycle; /* from which the sequencer may peek at `cursor`, or NEVER */
    enum gather_state state;
    bool waits; /* for room in the prefetch queue */
    uint32_t enabled;
    struct trigger trigger;
    uint32_t turn; /* a descriptor's, or after them the pointers' */
    uint32_t base;
    uint32_t shape;
    uint32_t cursor; /* the address of the next word to look at */
    uint32_t end;
    uint32_t target;
    uint32_t previous; /* the block of the target before */
    uint8_t chunk[MOST_CHUNK_BYTES + sizeof(uint16_t)];
    struct throttle index_throttle;
    struct throttle pointer_throttle;
    struct trigger_queue queue;
    struct gather_descriptor descriptors[GATHER_DESCRIPTORS];
};

void gather_trigger(struct subsystem *spm, struct trigger trigger);
void gather_step(struct subsystem *spm);

/* The sequencer has filled `chunk`, or found the block absent. Gather sees that from `cycle` on. */
void gather_peeked(struct subsystem *spm, bool found, uint64_t cycle);

void gather_write(struct gather *gather, const struct register_access *access);

#endif
