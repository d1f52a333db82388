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
#include "spmkit_bus.h"

enum {
    AXI_MOST_BURST_BYTES = 4096,
    AXI_MOST_WRITES = 32768 /* 32 writes of 4 KiB, in bursts of one 4-byte beat */
};

struct axi_read {
    uint64_t due_cycle; /* of its first beat, if the bus is free */
    uint32_t address;   /* of its first beat */
    uint32_t bytes;
    uint32_t sent_bytes;
    uint8_t id;
    bool failed;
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
    bool write_failed[AXI_MOST_WRITES];

    /* The user's memory, or NULL. It takes whole bursts, so a write's beats collect here. */
    const spmkit_bus *bus;
    uint32_t collected_bytes;
    uint8_t collected[AXI_MOST_BURST_BYTES];
    uint8_t enables[AXI_MOST_BURST_BYTES];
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
    return later(axi_memory_oldest_read(memory)->due_cycle, memory->offchip.read_bus_cycle);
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

/* Returns the cycle of the answer. */
__attribute__((cold)) static inline uint64_t
axi_memory_ask_user(const struct axi_memory *memory, spmkit_transfer transfer, bool *failed)
{
    *failed = !memory->bus->transfer(memory->bus->context, &transfer);
    return transfer.cycle + later(transfer.latency_cycles, 1);
}

/* The handshakes, one function for each channel. */

static inline void axi_memory_accept_read(struct axi_memory *memory, uint64_t cycle, uint8_t id,
                                          uint32_t address, uint32_t beats)
{
    struct axi_read *read =
        &memory->reads[memory->offchip.reads_accepted % OFFCHIP_MOST_OUTSTANDING];

    read->address = address & -memory->beat_bytes;
    read->bytes = beats * memory->beat_bytes;
    read->sent_bytes = 0;
    read->id = id;
    if (memory->bus != NULL) {
        spmkit_transfer transfer = {cycle, read->address, read->bytes, read->data,
                                    NULL,  false,         0,           0};

        read->due_cycle = axi_memory_ask_user(memory, transfer, &read->failed);
    } else {
        read->due_cycle = cycle + memory->offchip.latency_cycles;
        memcpy(read->data, memory->offchip.bytes + read->address, read->bytes);
    }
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

__attribute__((cold)) static inline void axi_memory_collect(struct axi_memory *memory,
                                                            uint64_t cycle, const uint8_t *data,
                                                            uint32_t strobes, bool last)
{
    uint32_t burst = memory->writes_filled % AXI_MOST_WRITES;

    for (uint32_t lane = 0; lane < memory->beat_bytes; lane++) {
        memory->collected[memory->collected_bytes] = data[lane];
        memory->enables[memory->collected_bytes++] = strobes >> lane & 1 ? 0xff : 0;
    }
    offchip_give_beat(&memory->offchip, cycle);
    if (last) {
        uint32_t bytes = memory->collected_bytes;
        const uint8_t *enables = memchr(memory->enables, 0, bytes) ? memory->enables : NULL;
        spmkit_transfer transfer = {
            cycle, memory->write_address[burst], bytes, memory->collected, enables, true, 0, 0};

        memory->response_cycle[burst] =
            axi_memory_ask_user(memory, transfer, &memory->write_failed[burst]);
        memory->collected_bytes = 0;
        memory->writes_filled++;
    }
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
    if (memory->bus != NULL) {
        axi_memory_collect(memory, cycle, data, strobes, last);
        return;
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

/* Reads memory in no time. Only the user's memory can refuse. */
static inline bool axi_memory_peek(struct axi_memory *memory, uint32_t address, uint8_t *bytes,
                                   size_t count)
{
    if (memory->bus != NULL) {
        spmkit_transfer transfer = {0, address, (uint32_t)count, bytes, NULL, false, 0, 0};

        return memory->bus->debug(memory->bus->context, &transfer);
    }
    memcpy(bytes, memory->offchip.bytes + address, count);
    return true;
}

/* Gives a burst's data the bytes of a poke that fall in it. */
static inline void axi_memory_patch(uint8_t *data, uint32_t address, uint32_t size_bytes,
                                    const spmkit_transfer *poke)
{
    uint64_t first = later(poke->address, address);
    uint64_t end =
        earlier((uint64_t)poke->address + poke->size_bytes, (uint64_t)address + size_bytes);

    if (first < end) {
        memcpy(data + (first - address), poke->bytes + (first - poke->address), end - first);
    }
}

/* Writes memory in no time, so that bursts under way carry the new bytes too. */
static inline bool axi_memory_poke(struct axi_memory *memory, uint32_t address,
                                   const uint8_t *bytes, size_t count)
{
    spmkit_transfer poke = {0, address, (uint32_t)count, (uint8_t *)bytes, NULL, true, 0, 0};

    for (uint32_t i = memory->offchip.reads_answered; i != memory->offchip.reads_accepted; i++) {
        struct axi_read *read = &memory->reads[i % OFFCHIP_MOST_OUTSTANDING];

        axi_memory_patch(read->data, read->address, read->bytes, &poke);
    }
    if (memory->bus != NULL) {
        axi_memory_patch(memory->collected,
                         memory->write_address[memory->writes_filled % AXI_MOST_WRITES],
                         memory->collected_bytes, &poke);
        return memory->bus->debug(memory->bus->context, &poke);
    }
    memcpy(memory->offchip.bytes + address, bytes, count);
    return true;
}

#endif
