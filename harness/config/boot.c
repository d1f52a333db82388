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

size_t boot_writes(const struct spmkit_config *config, struct boot_write writes[BOOT_MAX_WRITES])
{
    const struct boot_write list[] = {
        {REGISTER(DIRECT_WAYS), config->spm_direct / (config->spm_size / config->spm_ways)},
        {REGISTER(LATENCY_CYCLES), config->memory_latency},
        {REGISTER(READ_LIMIT), read_limit(config)},
        {REGISTER(PREFETCH_ENABLE), config->prefetch_next_line ? SPM_ENABLE_NEXT_LINE : 0},
        {REGISTER(MARKOV_THRESHOLD), config->markov_threshold},
        {REGISTER(MARKOV_FANOUT), config->markov_fanout},
        {REGISTER(MARKOV_MODE), SPM_MODE_LEARN | (config->markov_follow ? SPM_MODE_FOLLOW : 0)},
        {REGISTER(MARKOV_SCHEME), config->markov_scheme},
    };
    static_assert(sizeof list / sizeof *list <= BOOT_MAX_WRITES, "raise BOOT_MAX_WRITES");
    size_t count = 0;

    for (size_t index = 0; index < sizeof list / sizeof *list; index++) {
        if (config->markov_rows || strncmp(list[index].name, "MARKOV_", strlen("MARKOV_")) != 0) {
            writes[count++] = list[index];
        }
    }
    return count;
}
