/* Off-chip memory as an AXI4 subordinate, cycle by cycle, for the Verilated engines.
 *
 * A read returns what memory held when its address was accepted. The manager must offer a write's
 * address no later than its first beat. */
#ifndef HARNESS_MEMORY_AXI_MEMORY_H
#define HARNESS_MEMORY_AXI_MEMORY_H

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

#include "harness/memory/offchip.h"

enum {
    AXI_MOST_BURST_BYTES = 4096,
    AXI_MOST_WRITES = 32768 /* 32 writes of 4 KiB, in bursts of one 4-byte beat */
};

struct axi_read {
    uint64_t accepted_cycle;
    uint32_t address; /* of its first beat */
    uint32_t bytes;
    uint32_t sent_bytes;
    uint8_t id;
    uint8_t data[AXI_MOST_BURST_BYTES];
};

struct axi_memory {
    struct offchip offchip;
    uint32_t beat_bytes;
    uint32_t writes_accepted;
    uint32_t writes_filled;
    uint32_t writes_answered;
    uint32_t ignored_beats; /* written beats to accept without storing them */
    struct axi_read reads[OFFCHIP_MOST_OUTSTANDING];
    uint32_t write_address[AXI_MOST_WRITES]; /* of each burst's next beat */
    uint64_t response_cycle[AXI_MOST_WRITES];
};

/* `memory` is all zeros, as from calloc. */
static inline void axi_memory_start(struct axi_memory *memory, const struct spmkit_config *config,
                                    uint8_t *bytes)
{
    memory->offchip = offchip_make(config, bytes);
    memory->beat_bytes = config->axi_width;
}

static inline struct axi_read *axi_memory_oldest_read(struct axi_memory *memory)
{
    return &memory->reads[memory->offchip.reads_answered % OFFCHIP_MOST_OUTSTANDING];
}

/* The cycle from which RVALID is high. */
static inline uint64_t axi_memory_beat_cycle(struct axi_memory *memory)
{
    if (memory->offchip.reads_answered == memory->offchip.reads_accepted) {
        return NEVER;
    }
    return offchip_beat_cycle(&memory->offchip, axi_memory_oldest_read(memory)->accepted_cycle);
}

/* The cycle from which BVALID is high. */
static inline uint64_t axi_memory_response_cycle(const struct axi_memory *memory)
{
    if (memory->writes_answered == memory->writes_filled) {
        return NEVER;
    }
    return memory->response_cycle[memory->writes_answered % AXI_MOST_WRITES];
}

/* A manager that is only waiting hears nothing before this cycle. */
static inline uint64_t axi_memory_next_cycle(struct axi_memory *memory)
{
    return earlier(axi_memory_beat_cycle(memory), axi_memory_response_cycle(memory));
}

/* The handshakes, one function for each channel. */

static inline void axi_memory_accept_read(struct axi_memory *memory, uint64_t cycle, uint8_t id,
                                          uint32_t address, uint32_t beats)
{
    struct axi_read *read =
        &memory->reads[memory->offchip.reads_accepted % OFFCHIP_MOST_OUTSTANDING];

    read->accepted_cycle = cycle;
    read->address = address & -memory->beat_bytes;
    read->bytes = beats * memory->beat_bytes;
    read->sent_bytes = 0;
    read->id = id;
    memcpy(read->data, memory->offchip.bytes + read->address, read->bytes);
    offchip_accept_read(&memory->offchip);
}

static inline void axi_memory_send_beat(struct axi_memory *memory, uint64_t cycle)
{
    struct axi_read *read = axi_memory_oldest_read(memory);

    read->sent_bytes += memory->beat_bytes;
    if (read->sent_bytes == read->bytes) {
        offchip_take_last_beat(&memory->offchip, cycle);
    } else {
        offchip_take_beat(&memory->offchip, cycle);
    }
}

static inline void axi_memory_accept_write(struct axi_memory *memory, uint32_t address)
{
    memory->write_address[memory->writes_accepted++ % AXI_MOST_WRITES] =
        address & -memory->beat_bytes;
}

static inline void axi_memory_accept_beat(struct axi_memory *memory, uint64_t cycle,
                                          const uint8_t *data, uint32_t strobes, bool last)
{
    uint32_t burst = memory->writes_filled % AXI_MOST_WRITES;
    uint8_t *bytes = memory->offchip.bytes + memory->write_address[burst];

    if (memory->ignored_beats > 0) {
        memory->ignored_beats--;
        strobes = 0;
    }
    for (uint32_t lane = 0; lane < memory->beat_bytes; lane++) {
        if (strobes >> lane & 1) {
            bytes[lane] = data[lane];
        }
    }
    memory->write_address[burst] += memory->beat_bytes;
    memory->response_cycle[burst] = offchip_give_beat(&memory->offchip, cycle);
    memory->writes_filled += last;
}

static inline void axi_memory_send_response(struct axi_memory *memory)
{
    memory->writes_answered++;
}

/* Writes memory in no time, so that reads under way return the new bytes too. */
static inline void axi_memory_poke(struct axi_memory *memory, uint32_t address,
                                   const uint8_t *bytes, size_t count)
{
    memcpy(memory->offchip.bytes + address, bytes, count);
    for (uint32_t i = memory->offchip.reads_answered; i != memory->offchip.reads_accepted; i++) {
        struct axi_read *read = &memory->reads[i % OFFCHIP_MOST_OUTSTANDING];
        uint64_t first = later(address, read->address);
        uint64_t end = earlier((uint64_t)address + count, (uint64_t)read->address + read->bytes);

        if (first < end) {
            memcpy(read->data + (first - read->address), bytes + (first - address), end - first);
        }
    }
}

#endif
