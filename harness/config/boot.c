#include "harness/config/boot.h"

#include <assert.h>
#include <string.h>

#include "rtl/regs/spm_regs.h"

#define REGISTER(name) #name, SPM_REG_##name

/* Background reads leave one slot free, so that a miss never queues behind them. */
static uint32_t read_limit(const struct spmkit_config *config)
{
    uint32_t slots = config->dma_reads < config->memory_outstanding ? config->dma_reads
                                                                    : config->memory_outstanding;
    return slots > 1 ? slots - 1 : 1;
}

/* A wrong prefetch costs little while a block's time on the bus is short beside the latency. */
static uint32_t block_cycles(const struct spmkit_config *config)
{
    return config->spm_block / config->memory_width;
}

/* From a quarter to three quarters. */
static uint32_t accuracy_sixteenths(const struct spmkit_config *config)
{
    uint32_t extra = 8 * block_cycles(config) / config->memory_latency;

    return 4 + (extra < 8 ? extra : 8);
}

/* Enough blocks to keep the bus busy, and so few that a miss hardly waits behind them. */
static uint32_t block_limit(const struct spmkit_config *config)
{
    uint32_t blocks = config->memory_latency / block_cycles(config) + 2;

    return blocks < 127 ? blocks : 127;
}

/* Where the bus is the limit and not the latency, the history log's traffic buys nothing. */
static uint32_t enables(const struct spmkit_config *config)
{
    bool is_bus_bound =
        config->prefetch_throttle && config->memory_latency < 4 * block_cycles(config);

    return (config->prefetch_next_line ? SPM_ENABLE_NEXT_LINE : 0) |
           (config_predictors(config) & ~(is_bus_bound ? SPM_ENABLE_HISTORY : 0));
}

static bool is_built_in(const struct spmkit_config *config, const char *name)
{
    return (config->markov_rows || strncmp(name, "MARKOV_", strlen("MARKOV_")) != 0) &&
           (config->predictor_history || !boot_write_gives_memory(name));
}

bool boot_write_gives_memory(const char *name)
{
    return strncmp(name, "HISTORY_", strlen("HISTORY_")) == 0;
}

size_t boot_writes(const struct spmkit_config *config, struct boot_write writes[BOOT_MAX_WRITES])
{
    const struct boot_write list[] = {
        {REGISTER(DIRECT_WAYS), config->spm_direct / (config->spm_size / config->spm_ways)},
        {REGISTER(LATENCY_CYCLES), config->memory_latency},
        {REGISTER(READ_LIMIT), read_limit(config)},
        {REGISTER(PREFETCH_ENABLE), enables(config)},
        {REGISTER(PREFETCH_ACCURACY), config->prefetch_throttle ? accuracy_sixteenths(config) : 0},
        {REGISTER(PREFETCH_BLOCKS), config->prefetch_throttle ? block_limit(config) : 0},
        {REGISTER(HISTORY_ADDRESS), config->history_address},
        {REGISTER(HISTORY_BYTES), config->history_size},
        {REGISTER(MARKOV_THRESHOLD), config->markov_threshold},
        {REGISTER(MARKOV_FANOUT), config->markov_fanout},
        {REGISTER(MARKOV_MODE), SPM_MODE_LEARN | (config->markov_follow ? SPM_MODE_FOLLOW : 0)},
        {REGISTER(MARKOV_SCHEME), config->markov_scheme},
    };
    static_assert(sizeof list / sizeof *list <= BOOT_MAX_WRITES, "raise BOOT_MAX_WRITES");
    size_t count = 0;

    for (size_t index = 0; index < sizeof list / sizeof *list; index++) {
        if (is_built_in(config, list[index].name)) {
            writes[count++] = list[index];
        }
    }
    return count;
}
