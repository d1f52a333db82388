/* The history log writes to memory by itself, so it must keep to what it was lent. */
#include "greatest.h"
#include "tests/rtl/bench/scenarios.h"

/* Returns the bytes that were written meanwhile. */
static uint32_t miss_many_times(struct bench *bench)
{
    uint32_t before = counter(bench, SPM_COUNTER_WRITE_BYTES);

    drive_range(bench, 0, 0, SPM_RANGE_ALL | SPM_RANGE_INVALIDATE);
    for (uint32_t i = 0; i < 64; i++) {
        drive_load(bench, managed_page(bench) + i * bench->geometry.block_bytes, 4);
    }
    bench_settle(bench);
    return counter(bench, SPM_COUNTER_WRITE_BYTES) - before;
}

static void start_log(struct bench *bench)
{
    drive_write(bench, SPM_REG_PREFETCH_ENABLE, SPM_ENABLE_HISTORY);
    REQUIRE(bench, miss_many_times(bench) == 0, "the log writes before it has memory");
    drive_lend(bench, 4096);
    REQUIRE(bench, miss_many_times(bench) > 0, "the log writes nothing");
}

/* The ring wraps. In a tiny SRAM, a replay then finds a lap of it that needs no fetch. */
static void log_stays_in_its_memory_and_comes_to_rest(struct bench *bench)
{
    start_log(bench);
    for (uint32_t bytes = 0, rounds = 0; bytes < 2 * 4096; bytes += miss_many_times(bench)) {
        REQUIRE(bench, rounds++ < 200, "the log has stopped");
    }
}

static void failing_memory_raises_no_error(struct bench *bench)
{
    fail_bytes(bench, lendable_address(bench), 4096);
    start_log(bench);
    miss_many_times(bench);
    expect_errors(bench, 0);
}

static void a_store_takes_the_memory_back(struct bench *bench)
{
    start_log(bench);
    drive_store(bench, lendable_address(bench) + 100, 4);
    drive_expect(bench, SPM_REG_HISTORY_BYTES, 0);
    bench_settle(bench);
    bench->reference.lent_bytes = 0;
    drive_range(bench, lendable_address(bench), 4096, SPM_RANGE_CLEAN);
    REQUIRE(bench, miss_many_times(bench) == 0, "the log goes on");
}

static void a_copy_takes_the_memory_back(struct bench *bench)
{
    drive_split(bench, 1);
    start_log(bench);
    drive_wait(bench, drive_copy(bench, (struct copy){bench->geometry.direct_base,
                                                      lendable_address(bench) + 4096, 4, 1, 0, 0}));
    drive_expect(bench, SPM_REG_HISTORY_BYTES, 4096);
    drive_wait(bench, drive_copy(bench, (struct copy){bench->geometry.direct_base,
                                                      lendable_address(bench) + 4092, 4, 1, 0, 0}));
    drive_expect(bench, SPM_REG_HISTORY_BYTES, 0);
    REQUIRE(bench, miss_many_times(bench) == 0, "the log goes on");
}

GREATEST_MAIN_DEFS();

int main(int argc, char **argv)
{
    GREATEST_MAIN_BEGIN();
    RUN_SCENARIO(log_stays_in_its_memory_and_comes_to_rest);
    RUN_SCENARIO(failing_memory_raises_no_error);
    RUN_SCENARIO(a_store_takes_the_memory_back);
    RUN_SCENARIO(a_copy_takes_the_memory_back);
    GREATEST_MAIN_END();
}
