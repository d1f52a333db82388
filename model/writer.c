#include "model/writer.h"

#include "model/subsystem.h"

/* The response is registered, and its entry is free a cycle after that. */
static uint64_t track(struct subsystem *spm, uint32_t address, uint32_t unit_bytes, uint32_t beats,
                      uint64_t last_beat_cycle)
{
    struct write_tracker *tracker = &spm->write_tracker;
    uint32_t i = tracker->writes.count % TIMELINE_LENGTH;

    tracker->address[i] = address;
    tracker->unit_bytes[i] = unit_bytes;
    timeline_add(&tracker->writes, offchip_give_beat(&spm->offchip, last_beat_cycle) + 2);
    spm->counters[SPM_COUNTER_WRITE_BYTES] += beats << spm->geometry.beat_bits;
    return last_beat_cycle + 1;
}

/* Follows each word from the SRAM, through the RAM's output and the W register, to memory. Returns
 * the cycle of the last beat. A copy passes `read_cycles`, and its first word makes no beat. */
static uint64_t stream(struct subsystem *spm, uint32_t beats, uint64_t cycle, uint64_t *read_cycles)
{
    const struct read_channel *channel = &spm->read_channel;
    uint32_t oldest = read_channel_oldest(channel, cycle + 1);
    uint64_t beat_cycles = spm->offchip.beat_cycles;
    uint64_t bus_cycle = spm->offchip.write_bus_cycle;
    uint64_t moved = cycle + 1;
    uint64_t accepted = 0;

    if (read_cycles != NULL) {
        read_cycles[0] = read_channel_gap(spm, &oldest, moved);
        moved = read_cycles[0] + 1;
    }
    for (uint32_t beat = 0; beat < beats; beat++) {
        uint64_t read = read_channel_gap(spm, &oldest, moved);

        moved = later(read + 1, accepted);
        accepted = later(moved + 1, bus_cycle);
        bus_cycle = accepted + beat_cycles;
        if (read_cycles != NULL) {
            read_cycles[beat + 1] = read;
            continue;
        }

        /* With no read in the way, the rest follow at the pace of the bus. */
        uint64_t last = accepted + (beats - 1 - beat) * beat_cycles;

        if (oldest == channel->count || read_channel_burst(channel, oldest)->first_cycle >= last) {
            return last;
        }
    }
    return accepted;
}

uint64_t writer_send_word(struct subsystem *spm, uint32_t address, uint64_t cycle)
{
    return track(spm, address, spm->geometry.block_bytes, 1,
                 later(cycle + 1, spm->offchip.write_bus_cycle));
}

uint64_t writer_send_burst(struct subsystem *spm, uint32_t address, uint32_t bytes, uint64_t cycle)
{
    uint32_t beats = bytes >> spm->geometry.beat_bits;

    return track(spm, address, spm->geometry.block_bytes, beats, stream(spm, beats, cycle, NULL));
}

uint64_t writer_send_piece(struct subsystem *spm, const struct piece *piece, uint64_t cycle,
                           uint64_t *read_cycles)
{
    uint32_t beats = piece_beats(&spm->geometry, piece);

    return track(spm, piece->first, spm->geometry.span_bytes, beats,
                 stream(spm, beats, cycle, read_cycles));
}
