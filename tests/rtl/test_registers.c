/* What the registers hold after a reset from random bits, and which bits they keep. The harness
 * overwrites most of them as it boots, so lockstep cannot see this. */
#include "greatest.h"
#include "tests/rtl/bench/scenarios.h"

static uint32_t if_built(const struct bench *bench, uint32_t feature, uint32_t value)
{
    return bench->features & feature ? value : 0;
}

static void reset_values(struct bench *bench)
{
    const struct geometry *geometry = &bench->geometry;
    const uint32_t values[SPM_REGISTER_WINDOW_BYTES / 4] = {
        [SPM_REG_ID / 4] = SPM_ID_VALUE,
        [SPM_REG_SIZE_BYTES / 4] = geometry->size_bytes,
        [SPM_REG_BLOCK_BYTES / 4] = geometry->block_bytes,
        [SPM_REG_WAYS / 4] = geometry->ways,
        [SPM_REG_FEATURES / 4] = geometry->features,
        [SPM_REG_DIRECT_BASE / 4] = geometry->direct_base,
        [SPM_REG_CACHEABLE_FIRST / 4] = geometry->cacheable_first,
        [SPM_REG_CACHEABLE_LAST / 4] = geometry->cacheable_last,
        [SPM_REG_LATENCY_CYCLES / 4] = 200,
        [SPM_REG_READ_LIMIT / 4] = geometry->reads - 1,
        [SPM_REG_DMA_ROWS / 4] = if_built(bench, SPM_FEATURE_COPY, 1),
        [SPM_REG_MARKOV_THRESHOLD / 4] = if_built(bench, SPM_FEATURE_MARKOV, 50),
        [SPM_REG_MARKOV_FANOUT / 4] = if_built(bench, SPM_FEATURE_MARKOV, 2),
        [SPM_REG_MARKOV_MODE / 4] =
            if_built(bench, SPM_FEATURE_MARKOV, SPM_MODE_LEARN | SPM_MODE_FOLLOW),
    };

    /* The reference checks the memo unit's as they are read. */
    for (uint32_t offset = 0; offset < SPM_REGISTER_WINDOW_BYTES; offset += 4) {
        if (bench->features & SPM_FEATURE_DTLB && offset >= SPM_REG_DTLB_SATP &&
            (offset <= SPM_REG_MEMO_STORES ||
             offset - SPM_REG_MEMO_STRUCTURE_UPDATE < 4 * SPM_WORDS_MEMO_STRUCTURE_UPDATE)) {
            drive_read(bench, offset);
        } else {
            drive_expect(bench, offset, values[offset / 4]);
        }
    }
}

static void kept_bits(struct bench *bench)
{
    const uint32_t predictors = SPM_ENABLE_REGION | SPM_ENABLE_DELTA | SPM_ENABLE_GATHER |
                                SPM_ENABLE_POINTER | SPM_ENABLE_HISTORY;
    const uint32_t masks[][2] = {
        {SPM_REG_LATENCY_CYCLES, 0xffff},
        {SPM_REG_RANGE_ADDRESS, ~0U},
        {SPM_REG_RANGE_BYTES, ~0U},
        {SPM_REG_DMA_SOURCE, ~0U},
        {SPM_REG_DMA_DESTINATION, ~0U},
        {SPM_REG_DMA_BYTES, ~0U},
        {SPM_REG_DMA_ROWS, ~0U},
        {SPM_REG_DMA_SOURCE_STRIDE, ~0U},
        {SPM_REG_DMA_DESTINATION_STRIDE, ~0U},
        {SPM_REG_PREFETCH_ENABLE, SPM_ENABLE_NEXT_LINE | (bench->features & predictors)},
        {SPM_REG_PREFETCH_ACCURACY, 0xf},
        {SPM_REG_PREFETCH_BLOCKS, 0x7f},
        {SPM_REG_HISTORY_ADDRESS, if_built(bench, SPM_FEATURE_HISTORY, 0xfffff000)},
        {SPM_REG_MARKOV_THRESHOLD, if_built(bench, SPM_FEATURE_MARKOV, 0x7f)},
        {SPM_REG_MARKOV_FANOUT, if_built(bench, SPM_FEATURE_MARKOV, 0x7)},
        {SPM_REG_MARKOV_MODE, if_built(bench, SPM_FEATURE_MARKOV, 0x3)},
        {SPM_REG_STRUCTURE_ENABLE, if_built(bench, SPM_FEATURE_MARKOV, 0xff)},
        {SPM_REG_GATHER_ENABLE, if_built(bench, SPM_FEATURE_GATHER, 0xf)},
    };

    for (unsigned bit = 0; bit < 32; bit++) {
        for (size_t i = 0; i < COUNT_OF(masks); i++) {
            drive_write(bench, masks[i][0], 1U << (bit + i) % 32);
        }
        for (size_t i = 0; i < COUNT_OF(masks); i++) {
            drive_expect(bench, masks[i][0], 1U << (bit + i) % 32 & masks[i][1]);
        }
    }
}

/* The values at the edges of those that each register takes. */
static void limited_values(struct bench *bench)
{
    uint32_t reads = bench->geometry.reads;
    const uint32_t writes[][3] = {
        {SPM_REG_READ_LIMIT, 0, 1},
        {SPM_REG_READ_LIMIT, reads + 1, reads},
        {SPM_REG_READ_LIMIT, 1, 1},
        {SPM_REG_READ_LIMIT, reads, reads},
        {SPM_REG_MARKOV_SCHEME, 4, if_built(bench, SPM_FEATURE_MARKOV, 4)},
        {SPM_REG_MARKOV_SCHEME, 5, 0},
        {SPM_REG_HISTORY_BYTES, 1 << 12, if_built(bench, SPM_FEATURE_HISTORY, 1 << 12)},
        {SPM_REG_HISTORY_BYTES, 1 << 11, 0},
        {SPM_REG_HISTORY_BYTES, 1 << 25, if_built(bench, SPM_FEATURE_HISTORY, 1 << 25)},
        {SPM_REG_HISTORY_BYTES, 1 << 26, 0},
        {SPM_REG_HISTORY_BYTES, 3 << 12, 0},
    };

    for (size_t i = 0; i < COUNT_OF(writes); i++) {
        drive_write(bench, writes[i][0], writes[i][1]);
        drive_expect(bench, writes[i][0], writes[i][2]);
    }
}

GREATEST_MAIN_DEFS();

int main(int argc, char **argv)
{
    GREATEST_MAIN_BEGIN();
    RUN_SCENARIO(reset_values);
    RUN_SCENARIO(kept_bits);
    RUN_SCENARIO(limited_values);
    GREATEST_MAIN_END();
}
