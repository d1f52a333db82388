/* The sizes of the RTL's RAMs, other than the data's. */
#include "harness/config/config.h"
#include "spmkit.h"

enum {
    ADDRESS_BITS = 32,
    BLOCK_STATE_BITS = 3, /* valid, dirty, prefetched */
    MARKOV_EDGES = 4,
    MARKOV_WEIGHT_BITS = 8
};

static unsigned log2_of(uint32_t power_of_two)
{
    return __builtin_ctz(power_of_two);
}

static uint64_t tag_bits(const spmkit_config *config)
{
    uint64_t per_block = ADDRESS_BITS - log2_of(config->spm_size / config->spm_ways) +
                         BLOCK_STATE_BITS + log2_of(config->spm_ways);

    return config->spm_size / config->spm_block * per_block;
}

static uint64_t markov_bits(const spmkit_config *config)
{
    if (!config->markov_rows) {
        return 0;
    }
    uint64_t block_bits = ADDRESS_BITS - log2_of(config->spm_block);
    uint64_t per_row = 1 + block_bits - log2_of(config->markov_rows) +
                       MARKOV_EDGES * (block_bits + MARKOV_WEIGHT_BITS);

    return config->markov_rows * per_row;
}

spmkit_storage spmkit_config_storage(const spmkit_config *config)
{
    if (config->spm_ideal) {
        return (spmkit_storage){0};
    }
    return (spmkit_storage){
        .tag_bytes = (tag_bits(config) + 7) / 8,
        .predictor_bytes = (markov_bits(config) + 7) / 8,
    };
}
