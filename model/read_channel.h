/* When reads move: the twin of the AR splitter and spm_read_channel.
 *
 * Nothing delays a beat once its burst has been planned, so all its cycles are known at once. */
#ifndef MODEL_READ_CHANNEL_H
#define MODEL_READ_CHANNEL_H

#include "model/types.h"

enum {
    /* From a beat on the bus to the first cycle in which it is no longer pending. */
    LANDING_CYCLES = 3
};

enum read_kind {
    READ_FILL,
    READ_COPY,
    READ_PLAIN /* uncached, or of the history log */
};

struct burst {
    uint64_t first_cycle; /* of its beats on the bus */
    uint64_t last_cycle;
    uint32_t address;
    uint32_t bytes;
    bool is_fill;
    bool pauses; /* the copy receiver takes a cycle after it */
};

struct read_channel {
    struct burst *bursts; /* a ring that holds all in flight */
    uint32_t mask;
    uint32_t count;
};

static inline struct burst *read_channel_burst(const struct read_channel *channel, uint32_t number)
{
    return &channel->bursts[number & channel->mask];
}

/* Asks for the beats from `first` to `last`, from `cycle` on. Returns the cycle after memory has
 * accepted the last address. */
uint64_t read_channel_request(struct subsystem *spm, enum read_kind kind, uint32_t first,
                              uint32_t last, uint64_t cycle);

/* When the latest fill of an address has its beat on the bus. It must be in flight. */
uint64_t read_channel_fill_cycle(const struct subsystem *spm, uint32_t address);

/* The number of the oldest burst that may still use the SRAM's port in a cycle or after it. */
uint32_t read_channel_oldest(const struct read_channel *channel, uint64_t cycle);

/* The first cycle from `cycle` on in which no read uses the SRAM's port. `*oldest` follows it. */
uint64_t read_channel_gap(const struct subsystem *spm, uint32_t *oldest, uint64_t cycle);

#endif
