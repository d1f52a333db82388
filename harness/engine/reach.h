/* The addresses that peek and poke can reach. */
#ifndef HARNESS_ENGINE_REACH_H
#define HARNESS_ENGINE_REACH_H

#include <stdbool.h>
#include <stddef.h>

#include "harness/config/config.h"
#include "rtl/regs/spm_regs.h"

static inline bool ranges_overlap(uint64_t start, uint64_t end, uint64_t other_start,
                                  uint64_t other_end)
{
    return start < other_end && other_start < end;
}

/* False if the range touches the register window, passes the direct ways' end or wraps around. */
static inline bool reaches_memory(const struct spmkit_config *config, uint32_t direct_ways,
                                  uint32_t address, size_t count)
{
    uint64_t direct = config->map_direct;
    uint64_t direct_bytes = (uint64_t)direct_ways * (config->spm_size / config->spm_ways);
    uint64_t registers = config->map_registers;
    uint64_t end = (uint64_t)address + count;

    return count <= (UINT64_C(1) << 32) - address &&
           !ranges_overlap(address, end, registers, registers + SPM_REGISTER_WINDOW_BYTES) &&
           !ranges_overlap(address, end, direct + direct_bytes, direct + config->spm_size);
}

#endif
