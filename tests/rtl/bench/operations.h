/* What the parts of the random traffic share. */
#ifndef TESTS_RTL_BENCH_OPERATIONS_H
#define TESTS_RTL_BENCH_OPERATIONS_H

#include "tests/rtl/bench/addresses.h"
#include "tests/rtl/bench/driver.h"

struct traffic {
    struct bench *bench;
    uint64_t *random;
    struct addresses addresses;
    unsigned phase, store_percent, instruction_percent;
};

typedef void operation(struct traffic *traffic);

/* traffic.c */
struct request random_request(struct traffic *traffic, uint32_t address);

/* Stamping all of memory takes many phases' cycles, so under tracking it is seldom allowed. */
bool may_stamp_all(struct traffic *traffic);

/* traffic_copies.c */
operation copy, follow_copies;

/* traffic_memo.c. All but the first need a DTLB. */
struct request random_instruction(struct traffic *traffic);
void start_dtlb_phase(struct traffic *traffic, unsigned on_percent);
operation remap, access_refused, track, use_memo_registers;

#endif
