#include "model/read_channel.h"

#include "model/subsystem.h"

uint64_t read_channel_request(struct subsystem *spm, enum read_kind kind, uint32_t first,
                              uint32_t last, uint64_t cycle)
{
    const struct geometry *geometry = &spm->geometry;
    struct offchip *offchip = &spm->offchip;

    first &= -geometry->beat_bytes;
    last |= geometry->beat_bytes - 1;
    for (;;) {
        bool ends = same_unit(first, last, geometry->burst_bytes);
        uint32_t more_bytes = (ends ? last : first | (geometry->burst_bytes - 1)) - first;
        struct burst *burst = read_channel_burst(&spm->read_channel, spm->read_channel.count++);

        cycle = later(cycle, offchip_accept_cycle(offchip));
        burst->first_cycle = offchip_beat_cycle(offchip, cycle);
        burst->last_cycle = burst->first_cycle +
                            (uint64_t)(more_bytes >> geometry->beat_bits) * offchip->beat_cycles;
        burst->address = first;
        burst->bytes = more_bytes + 1;
        burst->is_fill = kind == READ_FILL;
        burst->pauses = ends && kind == READ_COPY;
        offchip_accept_read(offchip);
        offchip_take_last_beat(offchip, burst->last_cycle);
        if (burst->pauses) {
            offchip->read_bus_cycle = later(offchip->read_bus_cycle, burst->last_cycle + 2);
        }
        cycle++;
        if (ends) {
            return cycle;
        }
        first += burst->bytes;
    }
}

uint64_t read_channel_fill_cycle(const struct subsystem *spm, uint32_t address)
{
    for (uint32_t number = spm->read_channel.count - 1;; number--) {
        const struct burst *burst = read_channel_burst(&spm->read_channel, number);
        uint32_t offset = address - burst->address;

        if (offset < burst->bytes && burst->is_fill) {
            return burst->first_cycle +
                   (uint64_t)(offset >> spm->geometry.beat_bits) * spm->offchip.beat_cycles;
        }
    }
}

uint32_t read_channel_oldest(const struct read_channel *channel, uint64_t cycle)
{
    uint32_t number = channel->count;

    while (read_channel_burst(channel, number - 1)->last_cycle + 2 >= cycle) {
        number--;
    }
    return number;
}

/* A beat uses the port in the cycle after it was on the bus. */
uint64_t read_channel_gap(const struct subsystem *spm, uint32_t *oldest, uint64_t cycle)
{
    uint32_t beat_cycles = spm->offchip.beat_cycles;

    for (; *oldest != spm->read_channel.count; ++*oldest) {
        const struct burst *burst = read_channel_burst(&spm->read_channel, *oldest);

        if (cycle <= burst->first_cycle) {
            break;
        }
        if (cycle <= burst->last_cycle && beat_cycles > 1) {
            return cycle + (((cycle - 1 - burst->first_cycle) & (beat_cycles - 1)) == 0);
        }
        cycle = later(cycle, burst->last_cycle + 2 + burst->pauses);
    }
    return cycle;
}
