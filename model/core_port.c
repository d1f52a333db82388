/* The core's accesses: the twin of spm_core_port. */
#include <string.h>

#include "model/horizon.h"

static struct response serve(struct subsystem *spm, const struct access *access, uint32_t offset,
                             uint64_t cycle)
{
    spm->counters[access->write ? SPM_COUNTER_STORES : SPM_COUNTER_LOADS]++;
    return (struct response){.cycle = cycle, .data = access_perform(access, spm->sram + offset)};
}

static void look_aside(struct subsystem *spm, uint32_t address, uint32_t offset, bool stores_too)
{
    uint32_t granule = address & -spm->geometry.block_bytes;

    *lookaside_entry(spm->lookaside, address) = (struct lookaside_entry){
        .load_granule = granule,
        .store_granule = stores_too ? granule : LOOKASIDE_EMPTY,
        .host_offset = (uintptr_t)spm->sram + offset - address,
    };
}

/* Hands the access to the sequencer, which sees it from `cycle` on, and waits until it is taken. */
static struct response demand(struct subsystem *spm, const struct access *access, bool uncached,
                              uint64_t cycle)
{
    struct sequencer *sequencer = &spm->sequencer;

    sequencer->demand = access;
    sequencer->demand_cycle = cycle;
    sequencer->demand_uncached = uncached;
    sequencer_nudge(sequencer, cycle);
    while (sequencer->demand != NULL) {
        subsystem_step(spm, subsystem_next_cycle(spm), NEVER);
    }
    return sequencer->taken;
}

static bool is_spoiled(const struct subsystem *spm, const struct line *set, uint64_t cycle)
{
    const struct sequencer *sequencer = &spm->sequencer;
    const struct map_write *write = &spm->block_map.probe_write;

    return (write->set == set && write->cycle == cycle - 1) ||
           (sequencer->set == set && sequencer->state == SEQUENCER_COMMIT);
}

/* The first cycle in which the word may no longer be pending. */
static uint64_t arrival_cycle(const struct subsystem *spm, const struct line *line,
                              uint32_t address)
{
    return line->ready_cycle == NEVER ? spm->sequencer.next_cycle + 1
                                      : read_channel_fill_cycle(spm, address) + LANDING_CYCLES;
}

/* Writes the block map, which moves the line to the head of its set. */
static void use(struct subsystem *spm, struct line *set, struct line *line, bool stores,
                uint64_t cycle)
{
    struct block_map *map = &spm->block_map;

    if (spm->sequencer.set == set && spm->sequencer.state == SEQUENCER_EVALUATE) {
        memcpy(map->outdated, set, spm->geometry.ways * sizeof *set);
    }
    map->core_write = (struct map_write){cycle, set};
    lookaside_drop(spm->lookaside, set->address);
    block_map_use(set, line);
    set->source = SOURCE_DEMAND;
    set->dirty |= stores;
}

static struct response access_managed(struct subsystem *spm, const struct access *access)
{
    const struct geometry *geometry = &spm->geometry;
    struct line *set = block_map_set(&spm->block_map, geometry, access->address);
    uint64_t cycle = access->cycle + 1; /* of the next decision */

    for (;;) {
        subsystem_run_until(spm, cycle);
        if (is_spoiled(spm, set, cycle)) {
            cycle++;
            continue;
        }

        struct line *line = block_map_find(set, geometry, access->address);

        if (line == NULL) {
            cycle = demand(spm, access, false, cycle + 1).cycle + 2;
            continue;
        }

        uint64_t arrival =
            line->ready_cycle > cycle ? arrival_cycle(spm, line, access->address) : 0;
        bool pending = arrival > cycle;
        bool first_use = line->source != SOURCE_DEMAND;

        if (first_use) {
            spm->counters[SPM_COUNTER_PREFETCHES_USEFUL]++;
            spm->counters[SPM_COUNTER_PREFETCHES_LATE] += pending;
            prefetcher_trigger(spm, access, line->source, cycle);
        }
        if (first_use || (!pending && (line != set || (access->write && !line->dirty)))) {
            use(spm, set, line, access->write && !pending, cycle);
        }
        if (!pending) {
            break;
        }
        cycle = later(arrival, cycle + 1 + first_use);
    }

    uint32_t offset = line_offset(set, geometry, access->address);

    /* A peek in this very cycle still reads what a store is about to replace. */
    if (spm->sequencer.state == SEQUENCER_PEEK && spm->sequencer.next_cycle == cycle) {
        sequencer_step(spm, cycle + 1);
    }
    if (spm->prefetcher.markov.watches) {
        markov_observe(spm, set->address, cycle);
    }
    if (set->ready_cycle <= cycle + 2 + access->away_cycles) {
        look_aside(spm, access->address, offset, set->dirty);
        horizon_note_entry(spm, access->address);
    }
    return serve(spm, access, offset, cycle);
}

static struct response access_direct(struct subsystem *spm, const struct access *access)
{
    uint32_t offset = access->address - spm->geometry.direct_base;

    /* A load reads the SRAM in the cycle of its request, and a store writes it in the next. */
    uint64_t cycle = access->cycle + access->write;

    if (offset >= spm->maintenance.direct_ways * spm->geometry.way_bytes) {
        return (struct response){.cycle = access->cycle + 1, .error = true};
    }
    subsystem_run_until(spm, cycle);
    copy_mover_settle(spm, cycle);
    if (!copy_mover_touches(spm, offset)) {
        look_aside(spm, access->address, offset, true);
    }
    return serve(spm, access, offset, access->cycle + 1);
}

__attribute__((flatten)) struct response core_port_access(struct subsystem *spm,
                                                          const struct access *access)
{
    const struct geometry *geometry = &spm->geometry;
    struct response response;

    if (is_managed(geometry, access->address)) {
        if (spm->plugin.predictor != NULL) {
            plugin_before(spm, access);
        }
        response = access_managed(spm, access);
        if (spm->plugin.predictor != NULL) {
            plugin_after(spm, access, &response);
        }
        if (spm->prefetcher.trigger.cycle == response.cycle + 1) {
            subsystem_run_until(spm, response.cycle + 1);
            prefetcher_deliver_early(spm);
        }
    } else if (is_direct(geometry, access->address)) {
        response = access_direct(spm, access);
    } else if (is_register(geometry, access->address)) {
        response = regs_access(spm, access);
    } else {
        subsystem_run_until(spm, access->cycle + 1);
        response = demand(spm, access, true, access->cycle + 2);
    }
    horizon_set(spm);
    return response;
}
