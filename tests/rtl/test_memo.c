/* The memo unit never says "unchanged" after data or stamps were lost. */
#include "greatest.h"
#include "tests/rtl/bench/scenarios.h"

enum {
    STRUCTURE = 7
};

/* Tracks the page, in cacheable tables, and gives its first sub-page to STRUCTURE. */
static uint32_t track_structure(struct bench *bench)
{
    uint32_t page = managed_page(bench);

    tables_lay_out(bench, true);
    drive_tracking(bench, true);
    drive_track(bench, page);
    drive_instruction(bench, STORE_INDEX, page, STRUCTURE);
    return page;
}

static bool has_changed(struct bench *bench, uint32_t since)
{
    return drive_instruction(bench, CHK_UPDATES, STRUCTURE, since).data;
}

static uint32_t watch(struct bench *bench)
{
    uint32_t since = drive_instruction(bench, NUM_STORES, 0, 0).data;

    REQUIRE(bench, !has_changed(bench, since), "the structure has changed with no write");
    return since;
}

/* Stores to more pages than there are entries. */
static void evict(struct bench *bench, uint32_t page)
{
    for (uint32_t i = 1; i <= 2 * bench->geometry.dtlb_entries; i++) {
        drive_store(bench, page + i * PAGE_BYTES, 4);
    }
}

static void lost_store_is_a_change(struct bench *bench)
{
    uint32_t page = track_structure(bench);

    bench->memory.temper.r_stall_percent = 99;
    fail_bytes(bench, page + bench->geometry.block_bytes - 1, 1);
    REQUIRE(bench, drive_store(bench, page, 4), "the store waited for the whole block");

    uint32_t since = watch(bench);

    expect_errors(bench, SPM_ERROR_WRITE_BACK);
    REQUIRE(bench, has_changed(bench, since), "a store was undone, and nothing has changed");
    fail_bytes(bench, 0, 0);
}

/* The command stamps the other pages too, which evicts the first one's stamps to the managed ways.
 */
static void dropped_record_hides_no_store(struct bench *bench)
{
    uint32_t page = track_structure(bench);

    for (uint32_t i = 1; i <= bench->geometry.dtlb_entries; i++) {
        drive_track(bench, page + i * PAGE_BYTES);
    }
    drive_range(bench, 0, 0, SPM_RANGE_ALL | SPM_RANGE_INVALIDATE);

    uint32_t since = drive_instruction(bench, NUM_STORES, 0, 0).data;

    drive_store(bench, page, 4);
    REQUIRE(bench, has_changed(bench, since), "the store went unstamped");
}

/* A new start restores the unit's trust. */
static void store_while_memory_fails(struct bench *bench, uint32_t offset, uint32_t bytes)
{
    uint32_t page = track_structure(bench);

    evict(bench, page);
    drive_range(bench, bench->tables.address + offset, bytes,
                SPM_RANGE_CLEAN | SPM_RANGE_INVALIDATE);

    uint32_t since = watch(bench);

    fail_bytes(bench, bench->tables.address + offset, bytes);
    REQUIRE(bench, drive_store(bench, page, 4), "the store faults");
    REQUIRE(bench, has_changed(bench, since), "the store went unstamped");
    bench_settle(bench);
    fail_bytes(bench, 0, 0);
    drive_tracking(bench, true);
    watch(bench);
}

static void unreadable_directory_hides_no_store(struct bench *bench)
{
    store_while_memory_fails(bench, DIRECTORY_OFFSET, RECORDS_OFFSET - DIRECTORY_OFFSET);
}

static void unreadable_record_hides_no_store(struct bench *bench)
{
    store_while_memory_fails(bench, RECORDS_OFFSET, RECORDS_BYTES);
}

GREATEST_MAIN_DEFS();

int main(int argc, char **argv)
{
    GREATEST_MAIN_BEGIN();
    RUN_DTLB_SCENARIO(lost_store_is_a_change);
    RUN_DTLB_SCENARIO(dropped_record_hides_no_store);
    RUN_DTLB_SCENARIO(unreadable_directory_hides_no_store);
    RUN_DTLB_SCENARIO(unreadable_record_hides_no_store);
    GREATEST_MAIN_END();
}
