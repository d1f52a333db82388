#include "model/region.h"

#include "model/subsystem.h"

enum {
    ZONE_SHIFT = 14,
    TAG_MASK = 0xfff,
    REGION_PROBE_PERIOD = 128
};

static uint32_t fold(uint32_t value, unsigned bits)
{
    return (value ^ value >> bits) & ((1U << bits) - 1);
}

static uint16_t *debt_of(struct region *region, uint32_t address)
{
    return &region->debts[fold(address >> ZONE_SHIFT, REGION_ZONE_BITS)];
}

/* The debts have one port, and a trigger takes it first. */
void region_issued(struct subsystem *spm, uint32_t address, uint64_t cycle)
{
    struct region *region = &spm->prefetcher.region;

    if (region->trigger_cycle != cycle) {
        debt_charge(debt_of(region, address), spm->prefetcher.accuracy);
    }
}

static void request(struct region *region, uint32_t address, uint32_t blocks)
{
    if (blocks > 0) {
        region->requests[region->request_count++] = (struct region_request){address, blocks};
    }
}

void region_trigger(struct subsystem *spm, struct trigger trigger)
{
    const struct geometry *geometry = &spm->geometry;
    struct region *region = &spm->prefetcher.region;
    uint32_t blocks = geometry->span_bytes >> geometry->block_bits;
    uint32_t first = trigger.address & -geometry->span_bytes;
    uint32_t span = trigger.address >> __builtin_ctz(geometry->span_bytes);
    uint8_t offset = (uint8_t)((trigger.address - first) >> geometry->block_bits);
    struct region_entry *entry = &region->entries[fold(span, REGION_ENTRY_BITS)];
    uint16_t tag = span >> REGION_ENTRY_BITS & TAG_MASK;
    uint16_t *debt = debt_of(region, trigger.address);

    if (!entry->valid || entry->tag != tag) {
        *entry = (struct region_entry){.valid = true, .tag = tag, .offset = offset};
    }

    bool misses = trigger.source == SOURCE_DEMAND;
    bool ascends = offset == entry->offset + 1;
    bool walks = ascends || offset + 1 == entry->offset;
    bool trusted = *debt < UNTRUSTED_DEBT;
    bool fetches =
        misses && !entry->fetched && (trusted || ++region->refusals % REGION_PROBE_PERIOD == 0);
    bool chains = walks && !entry->chained && trusted;

    if (trigger.source == SOURCE_REGION || (misses && walks)) {
        debt_credit(debt);
    }
    entry->offset = offset;
    entry->fetched |= fetches;
    entry->chained |= chains;
    region->trigger_cycle = trigger.cycle;
    if ((fetches && blocks > 1) || chains) {
        region->requested = region->request_count = 0;
        region->next_cycle = trigger.cycle + 1;
        request(region, trigger.address + geometry->block_bytes, fetches * (blocks - offset - 1));
        request(region, first, fetches * offset);
        request(region, ascends ? first + geometry->span_bytes : first - geometry->span_bytes,
                chains * blocks);
    }
}

void region_step(struct subsystem *spm)
{
    struct region *region = &spm->prefetcher.region;
    const struct region_request *next = &region->requests[region->requested];
    uint64_t cycle = region->next_cycle++;

    if (spm->prefetcher.pushed_cycle != cycle) {
        prefetcher_push_run(spm, SOURCE_REGION, next->address, next->blocks, cycle);
        if (++region->requested == region->request_count) {
            region->next_cycle = NEVER;
        }
    }
}
