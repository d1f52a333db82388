/* The sizes of the RTL's RAMs other than the data's: see the types in spm_block_map.sv and
 * spm_markov_table.sv. */
#include "harness/config/config.h"
#include "model/plugin.h"
#include "spmkit.h"

enum {
    ADDRESS_BITS = 32,
    ENTRY_STATE_BITS = 3 + 1 + 1,           /* source, dirty, valid */
    MARKOV_ROW_BITS = 12 + 8 + 4 * (16 + 6) /* tag, total, and edges with distance and weight */
};

static uint64_t block_map_bits(const spmkit_config *config)
{
    uint32_t ways = config->spm_ways;
    uint32_t way_bytes = config->spm_size / ways;
    uint64_t entry_bits = ADDRESS_BITS - __builtin_ctz(way_bytes) + ENTRY_STATE_BITS;
    uint64_t order_bits = ways * (ways - 1) / 2;

    return way_bytes / config->spm_block * (ways * entry_bits + order_bits);
}

static uint64_t predictor_bits(const spmkit_config *config)
{
    return (uint64_t)config->markov_rows * MARKOV_ROW_BITS;
}

static uint64_t plugin_bits(const spmkit_config *config)
{
    const struct predictor *predictor = plugin_entries[config->prefetch_model].predictor;

    return predictor ? predictor->storage_bits : 0;
}

spmkit_storage spmkit_config_storage(const spmkit_config *config)
{
    if (config->spm_ideal) {
        return (spmkit_storage){0};
    }
    return (spmkit_storage){
        .tag_bytes = (block_map_bits(config) + 7) / 8,
        .predictor_bytes = (predictor_bits(config) + plugin_bits(config) + 7) / 8,
    };
}
