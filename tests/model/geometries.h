/* The hardware that the lockstep tests share, so that each is built once. */
#ifndef TESTS_MODEL_GEOMETRIES_H
#define TESTS_MODEL_GEOMETRIES_H

#include <stdint.h>
#include <stdlib.h>

static const char *const geometries[] = {
    "cache",
    "a1",
    "default",
    "default spm.size=1K spm.block=16 spm.ways=2 dma.reads=2 dma.writes=2 dma.queue=2 axi.width=4 "
    "axi.burst=2 memory.width=4 markov.rows=16 map.cacheable_first=0x100000 dtlb.entries=2 "
    "memo.sub_pages=2 memo.counter_bits=7",
    "default spm.size=8K spm.block=128 spm.ways=8 dma.reads=16 dma.writes=4 axi.width=16 "
    "axi.burst=16 markov.rows=64 map.cacheable_first=0x100000 dtlb.entries=4 memo.sub_pages=32 "
    "memo.counter_bits=16",
};

/* Each costs a build, so only a soak has them. */
static const char *const extremes[] = {
    "default spm.size=2K spm.block=32 spm.ways=1 dma.queue=0 axi.burst=1 markov.rows=16 "
    "memo.sub_pages=1 memo.counter_bits=4",
    "default spm.size=32K spm.block=64 spm.ways=16 dma.reads=32 dma.writes=32 dma.queue=16 "
    "axi.width=32 map.cacheable_first=0x100000 dtlb.entries=32 memo.sub_pages=128",
    "default spm.size=16K spm.block=4K spm.ways=2 axi.width=4 memory.width=4 markov.rows=16",
    "default spm.size=1K spm.block=32 spm.ways=16 dma.reads=4 predictor.gather=0 predictor.delta=0",
};

enum {
    USUAL_SEEDS = 24
};

static inline uint64_t seeds(void)
{
    const char *chosen = getenv("SEEDS");

    return chosen != NULL ? strtoull(chosen, NULL, 10) : USUAL_SEEDS;
}

#endif
