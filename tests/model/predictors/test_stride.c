/* The best cache is only as fair as this prefetcher is strong, so these tests hold it to that. */
#include "greatest.h"
#include "harness/memory/backing.h"
#include "model/subsystem.h"
#include "tests/support/shell.h"

enum {
    ACCESSES = 8000
};

#define START 0x88000000U

struct walk {
    uint64_t stall_cycles;
    uint64_t counters[SPM_COUNTERS];
};

static uint32_t scramble(uint32_t index)
{
    index = (index + 1) * 0x9e3779b1U;
    index = (index ^ index >> 15) * 0x2c1b3c6dU;
    return index ^ index >> 13;
}

static uint32_t upwards(uint32_t index)
{
    return START + 4 * index;
}

static uint32_t downwards(uint32_t index)
{
    return START - 4 * index;
}

static uint32_t columns(uint32_t index)
{
    return START + index * 1208;
}

static uint32_t uneven_records(uint32_t index)
{
    return START + 24 * index + scramble(index) % 6 * 4;
}

static uint32_t anywhere(uint32_t index)
{
    return scramble(index) << 2 | 0x80000000U;
}

/* One instruction loads a word, and then works for `gap_cycles`. */
static struct walk walk(uint32_t (*address_of)(uint32_t), uint32_t block_bytes, uint32_t gap_cycles,
                        const char *predictor)
{
    static struct lookaside lookaside;
    spmkit_error error;
    spmkit_config *config = spmkit_config_create(&error);
    uint8_t *memory = backing_create(&error);
    struct access access = {.pc = 0x80000100, .byte_enable = 0xf};
    struct walk result = {0};

    config->spm_block = block_bytes;
    spmkit_config_set(config, "prefetch.model", predictor, &error);

    struct subsystem *spm = subsystem_create(config, memory, &lookaside);

    for (uint32_t index = 0; index < ACCESSES; index++) {
        access.address = address_of(index);

        uint64_t cycle = subsystem_access(spm, &access).cycle;

        result.stall_cycles += cycle - access.cycle - 1;
        access.cycle = cycle + gap_cycles;
    }
    subsystem_counters(spm, result.counters);
    subsystem_destroy(spm);
    backing_destroy(memory);
    spmkit_config_destroy(config);
    return result;
}

/* The gap leaves the bus and the DMA enough time at every block size. */
TEST hides_the_latency(uint32_t (*address_of)(uint32_t), uint32_t gap_cycles)
{
    for (uint32_t block_bytes = 32; block_bytes <= 1024; block_bytes *= 2) {
        struct walk plain = walk(address_of, block_bytes, gap_cycles, "none");
        struct walk stride = walk(address_of, block_bytes, gap_cycles, "stride");
        const char *where = formatted("%u B blocks", block_bytes);

        ASSERTm(where, stride.stall_cycles < plain.stall_cycles / 12);
        ASSERTm(where, stride.counters[SPM_COUNTER_READ_BYTES] <
                           1.1 * plain.counters[SPM_COUNTER_READ_BYTES]);
        ASSERT_EQm(where, 0, stride.counters[SPM_COUNTER_PREFETCHES_DROPPED]);
    }
    PASS();
}

TEST keeps_ahead_of_a_tight_loop_up(void)
{
    return hides_the_latency(upwards, 5);
}

TEST keeps_ahead_of_a_tight_loop_down(void)
{
    return hides_the_latency(downwards, 5);
}

TEST follows_a_stride_longer_than_any_block(void)
{
    return hides_the_latency(columns, 200);
}

TEST follows_uneven_steps(void)
{
    return hides_the_latency(uneven_records, 12);
}

TEST leaves_random_accesses_alone(void)
{
    ASSERT_EQ(0, walk(anywhere, 32, 5, "stride").counters[SPM_COUNTER_PREFETCHES_ISSUED]);
    PASS();
}

GREATEST_MAIN_DEFS();

int main(int argc, char **argv)
{
    GREATEST_MAIN_BEGIN();
    RUN_TEST(keeps_ahead_of_a_tight_loop_up);
    RUN_TEST(keeps_ahead_of_a_tight_loop_down);
    RUN_TEST(follows_a_stride_longer_than_any_block);
    RUN_TEST(follows_uneven_steps);
    RUN_TEST(leaves_random_accesses_alone);
    GREATEST_MAIN_END();
}
