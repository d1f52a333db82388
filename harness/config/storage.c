/* The sizes of the RTL's RAMs other than the data's: see the types in spm_block_map.sv,
 * spm_markov_table.sv and rtl/prefetch. */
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
    uint64_t block = ADDRESS_BITS - __builtin_ctz(config->spm_block);
    uint64_t triggers = 8 * (block + 3);
    uint64_t spans_and_debts = 32 * 20 + 64 * 9;
    uint64_t streams_and_rows = 8 * (block + 20) + UINT64_C(256) * 12;
    uint64_t descriptors = 4 * (2 * block + 32 + 24);
    uint64_t chunk = 256;
    uint64_t log_buffers = 32 * (block + 32);

    return (uint64_t)config->markov_rows * MARKOV_ROW_BITS +
           config->predictor_region * spans_and_debts +
           config->predictor_delta * (triggers + streams_and_rows) +
           config->predictor_gather * descriptors +
           (config->predictor_gather | config->predictor_pointer) * (triggers + chunk) +
           config->predictor_history * log_buffers;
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
