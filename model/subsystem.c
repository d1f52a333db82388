#include "model/subsystem.h"

#include <stdlib.h>
#include <string.h>

enum {
    MERGE_BYTES = 512
};

static struct geometry geometry_of(const struct spmkit_config *config)
{
    uint32_t way_bytes = config->spm_size / config->spm_ways;

    return (struct geometry){
        .size_bytes = config->spm_size,
        .block_bytes = config->spm_block,
        .ways = config->spm_ways,
        .way_bytes = way_bytes,
        .span_bytes = (uint32_t)later(config->spm_block, earlier(way_bytes, MERGE_BYTES)),
        .chunk_bytes = (uint32_t)earlier(config->spm_block, MOST_CHUNK_BYTES),
        .beat_bytes = config->axi_width,
        .burst_bytes = config->axi_width * config->axi_burst,
        .reads = config->dma_reads,
        .writes = config->dma_writes,
        .direct_base = config->map_direct,
        .register_base = config->map_registers,
        .cacheable_first = config->map_cacheable_first,
        .cacheable_last = config->map_cacheable_last,
        .block_bits = (unsigned)__builtin_ctz(config->spm_block),
        .beat_bits = (unsigned)__builtin_ctz(config->axi_width),
        .ways_bits = (unsigned)__builtin_ctz(config->spm_ways),
    };
}

static bool start_block_map(struct block_map *map, const struct geometry *geometry)
{
    uint32_t count = geometry->size_bytes / geometry->block_bytes;

    map->lines = aligned_alloc(2 * sizeof(struct line), count * sizeof(struct line));
    for (uint32_t i = 0; i < count && map->lines != NULL; i++) {
        map->lines[i] = (struct line){.address = LINE_EMPTY, .way = ~i & (geometry->ways - 1)};
    }
    return map->lines != NULL;
}

/* The ring holds the whole of the oldest unfinished read, what memory has accepted since, the whole
 * of the latest read, and a few that are over. */
static bool start_read_channel(struct subsystem *spm)
{
    uint32_t most =
        spm->offchip.outstanding + 2 * spm->geometry.span_bytes / spm->geometry.burst_bytes + 8;
    uint32_t count = 2U << (31 - __builtin_clz(most));

    spm->read_channel.bursts = calloc(count, sizeof(struct burst));
    spm->read_channel.mask = count - 1;
    return spm->read_channel.bursts != NULL;
}

struct subsystem *subsystem_create(const struct spmkit_config *config, uint8_t *memory,
                                   struct lookaside *lookaside)
{
    struct subsystem *spm = calloc(1, sizeof *spm);

    if (spm == NULL) {
        return NULL;
    }
    spm->geometry = geometry_of(config);
    spm->offchip = offchip_make(config, memory);
    spm->lookaside = lookaside;
    spm->sram = calloc(1, config->spm_size);
    spm->regs = (struct regs){
        .features = (config->dma_queue > 0 ? SPM_FEATURE_COPY : 0) |
                    (config->markov_rows > 0 ? SPM_FEATURE_MARKOV : 0) |
                    (config->dtlb_entries > 0 ? SPM_FEATURE_DTLB : 0) | config_predictors(config),
        .latency_cycles = 200,
        .read_limit = config->dma_reads - 1,
    };
    spm->sequencer.next_cycle = NEVER;
    prefetcher_start(&spm->prefetcher, config_predictors(config));
    front_start(&spm->front, config);
    copy_engine_start(&spm->copy_engine, config->dma_queue);
    lookaside->granule_bits = spm->geometry.block_bits;
    lookaside_drop_all(lookaside);
    if (!plugin_start(spm, config) || spm->sram == NULL ||
        !start_block_map(&spm->block_map, &spm->geometry) || !start_read_channel(spm) ||
        !copy_mover_start(&spm->copy_mover, &spm->geometry) ||
        !markov_start(&spm->prefetcher.markov, &spm->geometry, config->markov_rows)) {
        subsystem_destroy(spm);
        return NULL;
    }
    return spm;
}

void subsystem_destroy(struct subsystem *spm)
{
    markov_stop(&spm->prefetcher.markov);
    plugin_stop(&spm->plugin);
    copy_mover_stop(&spm->copy_mover);
    free(spm->read_channel.bursts);
    free(spm->block_map.lines);
    free(spm->sram);
    free(spm);
}

/* Booting moves no data, so only the sequencer has seen time pass. */
void subsystem_restart_time(struct subsystem *spm)
{
    subsystem_run_until(spm, NEVER);
    spm->sequencer.available_cycle = 0;
}

void subsystem_counters(const struct subsystem *spm, uint64_t values[SPM_COUNTERS])
{
    memcpy(values, spm->counters, sizeof spm->counters);
    values[SPM_COUNTER_LOADS] += spm->lookaside->loads;
    values[SPM_COUNTER_STORES] += spm->lookaside->stores;
}

uint8_t *subsystem_on_chip(const struct subsystem *spm, uint32_t address)
{
    const struct geometry *geometry = &spm->geometry;

    if (is_direct(geometry, address)) {
        return spm->sram + (address - geometry->direct_base);
    }

    const struct line *line =
        block_map_find(block_map_set(&spm->block_map, geometry, address), geometry, address);

    return line != NULL ? spm->sram + line_offset(line, geometry, address) : NULL;
}

void subsystem_drop_managed(struct subsystem *spm)
{
    const struct geometry *geometry = &spm->geometry;

    if (geometry->way_bytes >> geometry->block_bits > LOOKASIDE_ENTRIES) {
        lookaside_drop_all(spm->lookaside);
        return;
    }
    for (uint32_t offset = 0; offset < geometry->way_bytes; offset += geometry->block_bytes) {
        lookaside_drop(spm->lookaside, block_map_set(&spm->block_map, geometry, offset)->address);
    }
}
