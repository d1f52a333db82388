/* Where random traffic goes: few enough places that transfers keep meeting, chosen so that they
 * compete for sets and lie across the edges of pages, windows and the cacheable range. */
#ifndef TESTS_RTL_BENCH_ADDRESSES_H
#define TESTS_RTL_BENCH_ADDRESSES_H

#include "tests/rtl/bench/bench.h"

struct addresses {
    uint32_t anchors[4];
    uint32_t spread_bytes; /* around an anchor */
    uint32_t aliases;      /* places a way apart, which share a set */
    uint32_t recent[8];
};

void addresses_choose(struct bench *bench, struct addresses *addresses);

/* Makes later addresses likely to be at or beside this one. */
void addresses_note(struct bench *bench, struct addresses *addresses, uint32_t address);

uint32_t memory_address(struct bench *bench, struct addresses *addresses);

/* Seldom past the direct ways. */
uint32_t direct_address(struct bench *bench, const struct addresses *addresses);

/* Not a register, nor the history log's or the DTLB's. */
bool is_for_data(const struct bench *bench, uint32_t address);

/* A memory or direct address, or a neighbour of a recent one. */
uint32_t any_address(struct bench *bench, struct addresses *addresses);

#endif
