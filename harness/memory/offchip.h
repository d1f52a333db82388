/* Off-chip memory: its bytes, and when it moves them. Every engine takes its timing from here.
 *
 * Reads are answered in order. A burst's first beat comes `latency_cycles` after its address was
 * accepted, or when the read bus is free. Writes have a bus of their own, and are acknowledged
 * `latency_cycles` after their last beat. */
#ifndef HARNESS_MEMORY_OFFCHIP_H
#define HARNESS_MEMORY_OFFCHIP_H

#include <stdint.h>

#include "harness/config/config.h"

/* Later than any cycle, with room to add to it. */
#define NEVER (UINT64_MAX / 2)

enum {
    OFFCHIP_MOST_OUTSTANDING = 64
};

struct offchip {
    uint8_t *bytes; /* all 4 GiB */
    uint32_t latency_cycles;
    uint32_t beat_cycles;
    uint32_t outstanding;
    uint32_t reads_accepted;
    uint32_t reads_answered;
    uint64_t read_bus_cycle; /* the first in which the bus is free */
    uint64_t write_bus_cycle;
    uint64_t vacant_cycle[OFFCHIP_MOST_OUTSTANDING]; /* after each recent read's last beat */
};

static inline uint64_t later(uint64_t a, uint64_t b)
{
    return a > b ? a : b;
}

static inline uint64_t earlier(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

static inline struct offchip offchip_make(const struct spmkit_config *config, uint8_t *bytes)
{
    struct offchip offchip = {0};

    offchip.bytes = bytes;
    offchip.latency_cycles = config->memory_latency;
    offchip.beat_cycles = config->axi_width / config->memory_width;
    offchip.outstanding = config->memory_outstanding;
    return offchip;
}

/* The first cycle in which another read's address can be accepted. */
static inline uint64_t offchip_accept_cycle(const struct offchip *offchip)
{
    uint32_t displaced = offchip->reads_accepted - offchip->outstanding;

    return offchip->vacant_cycle[displaced % OFFCHIP_MOST_OUTSTANDING];
}

static inline void offchip_accept_read(struct offchip *offchip)
{
    offchip->vacant_cycle[offchip->reads_accepted++ % OFFCHIP_MOST_OUTSTANDING] = NEVER;
}

/* When the oldest read's next beat is offered. */
static inline uint64_t offchip_beat_cycle(const struct offchip *offchip, uint64_t accepted_cycle)
{
    return later(accepted_cycle + offchip->latency_cycles, offchip->read_bus_cycle);
}

static inline void offchip_take_beat(struct offchip *offchip, uint64_t cycle)
{
    offchip->read_bus_cycle = cycle + offchip->beat_cycles;
}

static inline void offchip_take_last_beat(struct offchip *offchip, uint64_t cycle)
{
    offchip_take_beat(offchip, cycle);
    offchip->vacant_cycle[offchip->reads_answered++ % OFFCHIP_MOST_OUTSTANDING] = cycle + 1;
}

/* Accepts a written beat. Returns the cycle of the response, should it be its burst's last. */
static inline uint64_t offchip_give_beat(struct offchip *offchip, uint64_t cycle)
{
    offchip->write_bus_cycle = cycle + offchip->beat_cycles;
    return cycle + offchip->latency_cycles;
}

#endif
