/* What the directed tests share. Include it after greatest.h. */
#ifndef TESTS_RTL_BENCH_SCENARIOS_H
#define TESTS_RTL_BENCH_SCENARIOS_H

#include "tests/rtl/bench/driver.h"

/* Each of the geometries of `make test` has several ways, copies and an uncached page. */
static inline greatest_test_res scenario(bench_scenario *steps, bool needs_dtlb)
{
    static const char *const geometries[] = {"tiny", "short_bursts", "standard"};

    for (size_t i = 0; i < COUNT_OF(geometries); i++) {
        if (!needs_dtlb || geometry_load(geometries[i]).dtlb_entries > 0) {
            const char *failure = bench_run(geometries[i], 1, steps, NULL);

            ASSERT_FALSEm(failure, failure);
        }
    }
    PASS();
}

#define RUN_STEPS(steps, needs_dtlb)                                                               \
    do {                                                                                           \
        greatest_set_test_suffix(#steps);                                                          \
        RUN_TESTp(scenario, steps, needs_dtlb);                                                    \
    } while (0)

#define RUN_SCENARIO(steps) RUN_STEPS(steps, false)
#define RUN_DTLB_SCENARIO(steps) RUN_STEPS(steps, true)

/* It has managed memory on both sides. */
static inline uint32_t managed_page(const struct bench *bench)
{
    return bench->geometry.cacheable_first + 2 * PAGE_BYTES;
}

static inline uint32_t uncached_page(const struct bench *bench)
{
    return bench->geometry.cacheable_last + 1 + PAGE_BYTES;
}

static inline void fail_bytes(struct bench *bench, uint32_t address, uint32_t bytes)
{
    bench->memory.temper.bad_address = address;
    bench->memory.temper.bad_bytes = bytes;
}

static inline void expect_errors(struct bench *bench, uint32_t expected)
{
    uint32_t errors = drive_audit(bench);

    REQUIRE(bench, errors == expected, "ERROR is %#x, not %#x", errors, expected);
}

static inline uint32_t counter(struct bench *bench, enum spm_counter index)
{
    return drive_read(bench, SPM_REG_COUNTER + 8 * index);
}

#endif
