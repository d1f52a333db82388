/* A bench around one spm_subsystem. docs/verification.md says what it checks.
 *
 *   traffic, or a directed test ─▶ driver ─▶ port ─OBI─▶ device ─AXI─▶ hostile memory
 *                                     └────────┴────▶ reference ◀──────────┘
 *
 * A scenario is straight-line code: each call runs the clock until it is done. The first failed
 * check ends the scenario. */
#ifndef TESTS_RTL_BENCH_BENCH_H
#define TESTS_RTL_BENCH_BENCH_H

#include <setjmp.h>

#include "rtl/regs/spm_regs.h"
#include "tests/rtl/bench/device.h"
#include "tests/rtl/bench/hostile.h"
#include "tests/rtl/bench/memo.h"
#include "tests/rtl/bench/port.h"
#include "tests/rtl/bench/random.h"
#include "tests/rtl/bench/reference.h"
#include "tests/rtl/bench/tables.h"

enum bench_case {
#define CASE(name, needs, meaning) CASE_##name,
#include "tests/rtl/bench/cases.def"
#undef CASE
    CASES
};

struct coverage {
    uint64_t cycles, busy_cycles; /* busy: with `quiet_o` low */
    uint64_t cases[CASES];
    uint64_t counters[SPM_COUNTERS]; /* summed over the times that they were read */
    uint32_t features;
};

struct bench {
    struct geometry geometry;
    uint32_t features;
    const struct device_ops *ops;
    struct device *device;
    struct pins pins; /* the outputs are this cycle's, and the inputs the last one's */
    uint64_t cycle;
    uint64_t random;
    uint32_t patience_cycles; /* a longer wait is a hang */
    bool logs;

    struct port port;
    struct hostile memory;
    struct reference reference;
    struct tables tables;
    struct memo memo;
    struct coverage *coverage;

    /* In this cycle, unless it is 0, the bench resets everything and jumps to `after_reset`. */
    uint64_t reset_cycle;
    jmp_buf after_reset;

    jmp_buf after_failure;
    const char *failure;
};

typedef void bench_scenario(struct bench *bench);

/* Runs a scenario on a device that was just reset, with a prompt and sound memory. Then cleans the
 * managed ways, and compares all of memory. Returns NULL, or the failure. `coverage` may be NULL.
 */
const char *bench_run(const char *geometry, uint32_t seed, bench_scenario *scenario,
                      struct coverage *coverage);

void bench_tick(struct bench *bench);
void bench_idle(struct bench *bench, unsigned cycles);

/* Runs until the subsystem is quiet and memory owes it nothing. */
void bench_settle(struct bench *bench);

_Noreturn void bench_fail(struct bench *bench, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
void bench_print(const struct bench *bench, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

#define REQUIRE(bench, condition, ...) ((condition) ? (void)0 : bench_fail(bench, __VA_ARGS__))
#define LOG(bench, ...) ((bench)->logs ? bench_print(bench, __VA_ARGS__) : (void)0)
#define COVER(bench, name, condition) ((bench)->coverage->cases[CASE_##name] += !!(condition))

#endif
