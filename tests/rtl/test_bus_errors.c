/* What becomes of each kind of transfer that memory fails. */
#include "greatest.h"
#include "tests/rtl/bench/scenarios.h"

static void failed_demand_fill_faults_and_leaves_nothing(struct bench *bench)
{
    uint32_t block = managed_page(bench);

    fail_bytes(bench, block, bench->geometry.block_bytes);
    REQUIRE(bench, !drive_load(bench, block + 8, 4), "the load did not fault");
    REQUIRE(bench, !drive_store(bench, block, 4), "the store did not fault");
    expect_errors(bench, 0);
    fail_bytes(bench, 0, 0);
    REQUIRE(bench, drive_load(bench, block, bench->geometry.block_bytes), "the fault stayed");
}

/* The core's load comes at every moment from before the prefetch's first beat to after its last. */
static void failed_prefetch_is_dropped(struct bench *bench)
{
    uint32_t block_bytes = bench->geometry.block_bytes;

    bench_settle(bench);
    for (uint32_t wait = 0; wait < 16 + block_bytes / bench->geometry.beat_bytes; wait++) {
        uint32_t block = managed_page(bench) + wait * block_bytes;
        uint64_t failures = bench->coverage->cases[CASE_PREFETCH_FAILED];
        uint32_t misses = counter(bench, SPM_COUNTER_MISSES);

        fail_bytes(bench, block, 1);
        drive_write(bench, SPM_REG_PREFETCH, block);
        while (bench->coverage->cases[CASE_PREFETCH_FAILED] == failures) {
            REQUIRE(bench, bench->cycle < bench->patience_cycles, "the prefetch was never issued");
            bench_tick(bench);
        }
        fail_bytes(bench, 0, 0);
        bench_idle(bench, wait);
        REQUIRE(bench, drive_load(bench, block + block_bytes - 4, 4), "a prefetch raised a fault");
        drive_expect(bench, SPM_REG_COUNTER + 8 * SPM_COUNTER_MISSES, misses + 1);
    }
    expect_errors(bench, 0);
}

static void failed_uncached_access_faults(struct bench *bench)
{
    uint32_t address = uncached_page(bench);

    fail_bytes(bench, address + 1, 1);
    REQUIRE(bench, !drive_load(bench, address, 4), "the load did not fault");
    REQUIRE(bench, !drive_store(bench, address + 1, 1), "the store did not fault");
    REQUIRE(bench, drive_store(bench, address, 1) && drive_load(bench, address + 2, 2),
            "the bytes beside the bad one fault");
    expect_errors(bench, 0);
}

static void expect_lost_block(struct bench *bench, uint32_t block)
{
    expect_errors(bench, SPM_ERROR_WRITE_BACK);
    drive_expect(bench, SPM_REG_ERROR_ADDRESS, block);
    fail_bytes(bench, 0, 0);
}

/* Only the first burst of the block fails. */
static void store_to_failing_block(struct bench *bench, uint32_t block)
{
    drive_store(bench, block, 4);
    bench_settle(bench);
    fail_bytes(bench, block, 1);
}

static void failed_write_back_is_reported(struct bench *bench)
{
    const struct geometry *geometry = &bench->geometry;
    uint32_t block = managed_page(bench);

    store_to_failing_block(bench, block);
    drive_split(bench, geometry->ways - 1);
    expect_lost_block(bench, block);

    store_to_failing_block(bench, block);
    drive_load(bench, block + geometry->way_bytes, 4);
    expect_lost_block(bench, block);

    store_to_failing_block(bench, block);
    drive_range(bench, block, 1, SPM_RANGE_CLEAN);
    REQUIRE(bench, bench->pins.error_o, "the clean was answered before its failure showed");
    expect_lost_block(bench, block);

    store_to_failing_block(bench, block);
    drive_copy(bench,
               (struct copy){block + geometry->block_bytes - 1, geometry->direct_base, 1, 1, 0, 0});
    expect_lost_block(bench, block);
}

/* The store is answered when its word arrives. A later beat of the block then fails. */
static void store_lost_with_its_fill_is_reported(struct bench *bench)
{
    uint32_t block = managed_page(bench);

    bench->memory.temper.r_stall_percent = 95;
    fail_bytes(bench, block + bench->geometry.block_bytes - 1, 1);
    REQUIRE(bench, drive_store(bench, block, 4), "the store waited for the whole block");
    expect_lost_block(bench, block);
}

static void error_address_keeps_the_first(struct bench *bench)
{
    uint32_t first = managed_page(bench), second = first + bench->geometry.block_bytes;

    drive_store(bench, second - 4, 8);
    bench->memory.temper.write_failures = 10000;
    drive_range(bench, first, 2 * bench->geometry.block_bytes, SPM_RANGE_CLEAN);
    expect_lost_block(bench, first);
}

GREATEST_MAIN_DEFS();

int main(int argc, char **argv)
{
    GREATEST_MAIN_BEGIN();
    RUN_SCENARIO(failed_demand_fill_faults_and_leaves_nothing);
    RUN_SCENARIO(failed_prefetch_is_dropped);
    RUN_SCENARIO(failed_uncached_access_faults);
    RUN_SCENARIO(failed_write_back_is_reported);
    RUN_SCENARIO(store_lost_with_its_fill_is_reported);
    RUN_SCENARIO(error_address_keeps_the_first);
    GREATEST_MAIN_END();
}
