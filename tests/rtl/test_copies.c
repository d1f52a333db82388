/* The edges of copies. The bench compares all of memory at the end, so every other byte is a guard.
 */
#include "greatest.h"
#include "tests/rtl/bench/scenarios.h"

static uint32_t direct_bytes(const struct bench *bench)
{
    return bench->reference.direct_ways * bench->geometry.way_bytes;
}

/* Returns the window's address. Its first and last bytes are known, and so are guards too. */
static uint32_t open_direct_way(struct bench *bench)
{
    drive_split(bench, 1);
    drive_store(bench, bench->geometry.direct_base, 256);
    drive_store(bench, bench->geometry.direct_base + direct_bytes(bench) - 256, 256);
    return bench->geometry.direct_base;
}

static uint32_t copy_row(struct bench *bench, uint32_t destination, uint32_t source, uint32_t bytes)
{
    return drive_copy(bench, (struct copy){source, destination, bytes, 1, 0, 0});
}

static void every_alignment_and_length(struct bench *bench)
{
    uint32_t beat = bench->geometry.beat_bytes;
    uint32_t direct = open_direct_way(bench) + beat, memory = managed_page(bench) - 2 * beat;

    for (uint32_t shifts = 0; shifts < beat * beat; shifts++) {
        for (uint32_t bytes = 0; bytes <= 2 * beat + 1; bytes++) {
            drive_store(bench, memory - 4, 3 * beat + 8);
            copy_row(bench, direct + shifts / beat, memory + shifts % beat, bytes);
            drive_load(bench, direct - beat, 5 * beat);
            drive_store(bench, direct, 3 * beat);
            copy_row(bench, memory + shifts % beat, direct + shifts / beat, bytes);
            drive_load(bench, memory - beat, 5 * beat);
        }
    }
    expect_errors(bench, 0);
}

static void whole_window_across_pages(struct bench *bench)
{
    uint32_t direct = bench->geometry.direct_base, memory = managed_page(bench) - 3;

    drive_split(bench, bench->geometry.ways - 1);
    copy_row(bench, direct, memory, direct_bytes(bench));
    copy_row(bench, memory - 258, direct, direct_bytes(bench));
    expect_errors(bench, 0);
}

/* Each sees what the earlier ones wrote, and of two rows that overlap the later wins. */
static void overlapping_copies_keep_their_order(struct bench *bench)
{
    uint32_t direct = open_direct_way(bench), memory = managed_page(bench);

    bench->memory.temper.write_delay_cycles = 300;
    copy_row(bench, memory, direct, 100);
    copy_row(bench, direct + 3, memory + 10, 100);
    copy_row(bench, direct + 50, memory + 1, 100);
    drive_copy(bench, (struct copy){direct, memory + 20, 30, 4, 33, 7});
    drive_copy(bench, (struct copy){memory, direct + 90, 30, 4, 31, -11});
    expect_errors(bench, 0);
}

static void expect_refusal(struct bench *bench, struct copy copy, uint32_t source_row)
{
    drive_copy(bench, copy);
    expect_errors(bench, SPM_ERROR_COPY_REFUSED);
    drive_expect(bench, SPM_REG_ERROR_ADDRESS, source_row);
}

static void rows_out_of_bounds_are_refused(struct bench *bench)
{
    uint32_t direct = open_direct_way(bench), end = direct + direct_bytes(bench);
    uint32_t memory = managed_page(bench), registers = bench->geometry.register_base;
    const struct copy refused[] = {
        {memory, end - 15, 16, 1, 0, 0},
        {end - 15, memory, 16, 1, 0, 0},
        {memory, direct - 1, 16, 1, 0, 0},
        {direct - 1, memory, 16, 1, 0, 0},
        {direct, direct + 8, 16, 1, 0, 0},
        {memory, memory + 64, 16, 1, 0, 0},
        {direct, registers - 15, 16, 1, 0, 0},
        {registers + 4095, direct, 16, 1, 0, 0},
        {direct, -15, 16, 1, 0, 0},
        {memory, direct, ~0U, 1, 0, 0},
        {memory, direct, 4 * bench->geometry.size_bytes + 1, 1, 0, 0},
    };

    for (size_t i = 0; i < COUNT_OF(refused); i++) {
        expect_refusal(bench, refused[i], refused[i].source);
    }
    expect_refusal(bench, (struct copy){memory, end - 47, 16, 5, 100, 16}, memory + 200);
    expect_refusal(bench, (struct copy){direct + 31, memory, 16, ~0U, -16, 16}, direct - 1);

    copy_row(bench, end - 16, memory, 16);
    copy_row(bench, registers - 16, direct, 16);
    copy_row(bench, -16, direct, 16);
    drive_copy(bench, (struct copy){memory, memory, 0, ~0U, 0, 0});
    drive_copy(bench, (struct copy){memory, memory, ~0U, 0, 0, 0});
    expect_errors(bench, 0);
}

static void full_queue_holds_the_core(struct bench *bench)
{
    uint32_t direct = open_direct_way(bench), memory = managed_page(bench);

    bench->memory.temper.write_delay_cycles = bench->memory.temper.read_delay_cycles = 1000;
    for (uint32_t i = 0; i < 2 * bench->geometry.copy_queue + 2; i++) {
        copy_row(bench, memory + 5 * i, direct + i, 9);
        copy_row(bench, direct + 3 * i, memory + i, 9);
    }
    REQUIRE(bench, bench->coverage->cases[CASE_COPY_QUEUE_FULL] > 0, "the queue was never full");
    expect_errors(bench, 0);
}

static void failures_are_reported(struct bench *bench)
{
    uint32_t direct = open_direct_way(bench), memory = managed_page(bench);

    fail_bytes(bench, memory + 40, 1);
    copy_row(bench, direct, memory, 64);
    expect_errors(bench, SPM_ERROR_COPY_READ);
    copy_row(bench, memory, direct, 64);
    expect_errors(bench, SPM_ERROR_COPY_WRITE);
}

/* A loop that polls for the end of a copy, and keeps counts beside the bytes that it moves. */
static void stores_beside_a_copy_cannot_starve_it(struct bench *bench)
{
    uint32_t direct = open_direct_way(bench), memory = managed_page(bench) + 4;
    uint64_t *random = &bench->random;

    for (unsigned round = 0; round < 200; round++) {
        uint32_t bytes = bench->geometry.block_bytes * (1 + below(random, 4)) - 8;
        unsigned sides = 1 + below(random, 3), gap_cycles = below(random, 6), polls = 0;

        bench->memory.temper.read_delay_cycles = ONE_OF(random, 0, 30);
        bench->memory.temper.write_delay_cycles = ONE_OF(random, 0, 30);
        drive_write(bench, SPM_REG_READ_LIMIT, ONE_OF(random, 1, 32));
        drive_write(bench, SPM_REG_PREFETCH_ENABLE, ONE_OF(random, 0, SPM_ENABLE_NEXT_LINE));
        if (chance(random, 50)) {
            copy_row(bench, direct, memory, bytes);
        } else {
            copy_row(bench, memory, direct, bytes);
        }
        while (!drive_poll(bench)) {
            REQUIRE(bench, polls++ < 300, "the copy of round %u never ends", round);
            drive_store(bench, memory - 4, sides & 1 ? 4 : 0);
            drive_store(bench, memory + bytes, sides & 2 ? 4 : 0);
            bench_idle(bench, gap_cycles);
        }
    }
}

GREATEST_MAIN_DEFS();

int main(int argc, char **argv)
{
    GREATEST_MAIN_BEGIN();
    RUN_SCENARIO(every_alignment_and_length);
    RUN_SCENARIO(whole_window_across_pages);
    RUN_SCENARIO(overlapping_copies_keep_their_order);
    RUN_SCENARIO(rows_out_of_bounds_are_refused);
    RUN_SCENARIO(full_queue_holds_the_core);
    RUN_SCENARIO(failures_are_reported);
    RUN_SCENARIO(stores_beside_a_copy_cannot_starve_it);
    GREATEST_MAIN_END();
}
