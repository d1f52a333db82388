/* What a profile counts, for an instruction, a function or a piece of data. */
#ifndef SW_PROFILE_COSTS_H
#define SW_PROFILE_COSTS_H

#include "spmkit.h"

struct costs {
    uint64_t accesses[2]; /* loads, and stores */
    uint64_t misses;
    uint64_t stall_cycles;
};

static inline uint64_t costs_references(const struct costs *costs)
{
    return costs->accesses[0] + costs->accesses[1];
}

static inline void costs_add(struct costs *sum, const struct costs *part)
{
    sum->accesses[0] += part->accesses[0];
    sum->accesses[1] += part->accesses[1];
    sum->misses += part->misses;
    sum->stall_cycles += part->stall_cycles;
}

static inline void costs_subtract(struct costs *sum, const struct costs *part)
{
    sum->accesses[0] -= part->accesses[0];
    sum->accesses[1] -= part->accesses[1];
    sum->misses -= part->misses;
    sum->stall_cycles -= part->stall_cycles;
}

#endif
