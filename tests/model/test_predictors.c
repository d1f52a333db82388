/* What each predictor gains on the access pattern that it is for, and what they cost on none. */
#include "greatest.h"
#include "tests/support/json.h"
#include "tests/support/shell.h"

#define KERNELS "build/kernels/"

static json_t *run(const char *options, const char *program)
{
    struct outcome outcome =
        shell("spmkit run -q --engine model %s --json $SCRATCH/run.json %s", options, program);

    return outcome.status == 0 ? scratch_json("run.json") : NULL;
}

static double cycles(const char *options, const char *program)
{
    return number_at(run(options, program), "cycles");
}

struct pattern {
    const char *predictor;
    const char *program;
};

static const struct pattern patterns[] = {
    {"region", "build/firmware/workloads/filter.elf"},
    {"delta", KERNELS "stride.elf -- 4000 24"},
    {"gather", KERNELS "gather.elf -- 30000 2"},
    {"pointer", "build/firmware/workloads/anneal.elf"},
    {"history", KERNELS "walk.elf -- 8000 10"},
};

TEST a_predictor_alone_speeds_its_pattern_up(const struct pattern *pattern)
{
    const char *alone = formatted("--config cache --set prefetch.throttle=1 --set history.size=1M "
                                  "--set predictor.%s=1",
                                  pattern->predictor);
    json_t *report = run(alone, pattern->program);

    ASSERT_LT(number_at(report, "cycles"), 0.8 * cycles("--config cache", pattern->program));
    ASSERT_EQ(number_at(report, "counters/prefetches_issued"),
              number_at(report, formatted("counters/%s_issued", pattern->predictor)));
    ASSERT_EQ(number_at(report, "counters/prefetches_useful"),
              number_at(report, formatted("counters/%s_useful", pattern->predictor)));
    PASS();
}

TEST the_rtl_agrees_on_that_pattern(const struct pattern *pattern)
{
    struct outcome outcome = shell("spmkit run -q --engine lockstep %s", pattern->program);

    ASSERT_STR_EQ("", outcome.err);
    ASSERT_EQ(0, outcome.status);
    PASS();
}

/* Some of these stores fall in the very cycle of a peek, while another predictor steps too. */
TEST the_rtl_agrees_on_pointers_that_change_under_a_peek(void)
{
    const char *program =
        compile_firmware("relink",
                         "void *volatile nodes[8192][8] __attribute__((aligned(32)));\n"
                         "int main(void) {\n"
                         "    for (unsigned i = 0, r = 1; i < 20000; i++) {\n"
                         "        r = r * 1664525 + 1013904223;\n"
                         "        void *volatile *node = nodes[r >> 19];\n"
                         "        void *other = r & 1024 ? (void *)nodes[r % 8192] : 0;\n"
                         "        node[r >> 11 & 7] = other;\n"
                         "        (void)nodes[i * 3 % 8192][0];\n"
                         "#pragma GCC unroll 8\n"
                         "        for (int k = 0; k < 8; k++) node[k] = other;\n"
                         "    }\n"
                         "}\n",
                         "");

    return the_rtl_agrees_on_that_pattern(
        &(struct pattern){"pointer", formatted("--config ddr %s", program)});
}

TEST random_accesses_lose_under_five_percent(const char *memory)
{
    static const char *const programs[] = {KERNELS "random.elf -- 50000 20000",
                                           KERNELS "random.elf -- 50000 1000000"};

    for (size_t i = 0; i < sizeof programs / sizeof *programs; i++) {
        ASSERT_LT(cycles(formatted("--config default %s", memory), programs[i]),
                  1.05 * cycles(formatted("--config cache %s", memory), programs[i]));
    }
    PASS();
}

TEST the_throttles_save_traffic(void)
{
    const char *program = KERNELS "random.elf -- 50000 1000000";
    double cache_bytes = number_at(run("--config cache", program), "offchip_bytes");

    ASSERT_LT(number_at(run("", program), "offchip_bytes"), 1.7 * cache_bytes);
    ASSERT_GT(number_at(run("--set prefetch.throttle=0", program), "offchip_bytes"),
              4 * cache_bytes);
    PASS();
}

TEST the_log_is_off_without_memory(void)
{
    json_t *report = run("--set history.size=0", KERNELS "walk.elf -- 8000 4");

    ASSERT_EQ(0, number_at(report, "counters/history_issued"));
    ASSERT_EQ(32 * number_at(report, "counters/write_backs"),
              number_at(report, "counters/write_bytes"));
    PASS();
}

/* The program fills the log's memory with garbage, gives it to the log, and later uses it again. */
TEST garbage_is_harmless_and_the_log_yields_its_memory(void)
{
    const char *program = compile_firmware(
        "garbage",
        "#include <spm.h>\n"
        "static uint32_t log[1 << 14] __attribute__((aligned(1 << 16)));\n"
        "static volatile uint32_t data[1 << 17];\n"
        "static uint32_t walk(void) {\n"
        "    uint32_t sum = 0;\n"
        "    for (uint32_t i = 1; i < 4000; i++) sum += data[i * 0x9e3779b1u >> 15] += i;\n"
        "    return sum;\n"
        "}\n"
        "int main(void) {\n"
        "    for (uint32_t i = 0; i < 1 << 14; i++) log[i] = i * 0x85ebca6bu;\n"
        "    spm_barrier();\n"
        "    spm_write(SPM_REG_RANGE_COMMAND, SPM_RANGE_ALL | SPM_RANGE_CLEAN | "
        "SPM_RANGE_INVALIDATE);\n"
        "    spm_write(SPM_REG_HISTORY_ADDRESS, (uint32_t)log);\n"
        "    spm_write(SPM_REG_HISTORY_BYTES, sizeof log);\n"
        "    uint32_t first = walk();\n"
        "    if (walk() != 2 * first || walk() != 3 * first) return 1;\n"
        "    if (spm_read(SPM_REG_HISTORY_BYTES) != sizeof log) return 2;\n"
        "    if (spm_counter(SPM_COUNTER_HISTORY_USEFUL) < 1000) return 3;\n"
        "    for (uint32_t i = 0; i < 1 << 14; i++) ((volatile uint32_t *)log)[i] = i;\n"
        "    if (spm_read(SPM_REG_HISTORY_BYTES) != 0 || walk() != 4 * first) return 4;\n"
        "    for (uint32_t i = 0; i < 1 << 14; i++) if (((volatile uint32_t *)log)[i] != i) return "
        "5;\n"
        "    return 0;\n"
        "}\n",
        "");

    ASSERT_EQ_FMT(0, shell("spmkit run -q --engine lockstep %s", program).status, "%d");
    PASS();
}

/* Exits with 0 if what it put in the log's memory, without the core, survived or was refused. */
TEST the_log_overwrites_no_copy_and_no_file(void)
{
    const char *program = compile_firmware(
        "bypass",
        "#include <spm.h>\n"
        "#include <unistd.h>\n"
        "static volatile uint32_t data[1 << 18];\n"
        "int main(void) {\n"
        "    volatile uint32_t *log = (uint32_t *)spm_read(SPM_REG_HISTORY_ADDRESS);\n"
        "    volatile uint32_t *direct = (uint32_t *)spm_read(SPM_REG_DIRECT_BASE);\n"
        "    extern int open(const char *, int, ...);\n"
        "    if (read(open(\"README.md\", 0), (void *)log, 64) > 0) return 1;\n"
        "    for (uint32_t i = 0; i < 4096; i++) direct[i] = i;\n"
        "    spm_write(SPM_REG_DMA_SOURCE, (uint32_t)direct);\n"
        "    spm_write(SPM_REG_DMA_DESTINATION, (uint32_t)log);\n"
        "    spm_write(SPM_REG_DMA_BYTES, 16384);\n"
        "    spm_write(SPM_REG_DMA_START, 1);\n"
        "    spm_write(SPM_REG_DMA_WAIT, 1);\n"
        "    for (uint32_t i = 0; i < 3000; i++) data[i * 0x9e3779b1u >> 14]++;\n"
        "    for (uint32_t i = 0; i < 4096; i++) if (log[i] != i) return 2;\n"
        "    return 0;\n"
        "}\n",
        "");

    ASSERT_EQ_FMT(
        0, shell("spmkit run -q --engine lockstep --set spm.direct=16K %s", program).status, "%d");
    PASS();
}

TEST the_log_never_overlaps_the_program(void)
{
    const char *program = compile_firmware("empty", "int main(void) { return 0; }", "");

    ASSERT_CONTAINS(shell("spmkit run --set history.address=0x80000000 %s", program).err,
                    "history.address 0x80000000 overlaps the memory of memory.size");
    ASSERT_EQ(
        0, shell("riscv64-unknown-elf-objcopy --change-addresses -0x3e000000 %s $SCRATCH/low.elf",
                 program)
               .status);
    ASSERT_CONTAINS(shell("spmkit run $SCRATCH/low.elf").err, "overlaps the history log's memory");
    PASS();
}

TEST exported_start_up_code_gives_the_log_no_memory_unasked(void)
{
    ASSERT_EQ(0, shell("spmkit export --format c > $SCRATCH/boot.c").status);
    ASSERT_EQ(1, shell("cc -E $SCRATCH/boot.c | grep -q 0x0d4").status);
    ASSERT_EQ(
        0, shell("cc -E -DSPM_HISTORY_ADDRESS=0x1000000 $SCRATCH/boot.c | grep -q 0x0d4").status);
    PASS();
}

TEST gather_takes_halfword_indices_and_counts_its_descriptors(void)
{
    const char *program = compile_firmware(
        "halfwords",
        "#include <spm_gather.h>\n"
        "static volatile uint16_t indices[8000];\n"
        "static volatile struct { uint32_t word[5]; } cells[1 << 16];\n"
        "int main(void) {\n"
        "    for (uint32_t i = 0; i < 8000; i++) indices[i] = i * 0x9e3779b1u >> 16;\n"
        "    spm_write(SPM_REG_RANGE_COMMAND, SPM_RANGE_ALL | SPM_RANGE_CLEAN | "
        "SPM_RANGE_INVALIDATE);\n"
        "    if (spm_gather_start(indices, 8000, 1, cells, 20, 20) != -1) return 1;\n"
        "    for (int i = 0; i < 5; i++) if (SPM_GATHER(cells, indices, 8000) != (i < 4 ? i : -1)) "
        "return 2;\n"
        "    for (int i = -1; i < 4; i++) spm_gather_stop(i);\n"
        "    if (SPM_GATHER(cells, indices, 8000) != 0) return 3;\n"
        "    uint64_t misses = spm_counter(SPM_COUNTER_MISSES);\n"
        "    for (uint32_t i = 0; i < 8000; i++) cells[indices[i]].word[0] += "
        "cells[indices[i]].word[4];\n"
        "    return spm_counter(SPM_COUNTER_MISSES) - misses < 400 ? 0 : 4;\n"
        "}\n",
        "");

    ASSERT_EQ_FMT(0, shell("spmkit run -q --engine lockstep %s", program).status, "%d");
    PASS();
}

GREATEST_MAIN_DEFS();

int main(int argc, char **argv)
{
    GREATEST_MAIN_BEGIN();
    for (size_t i = 0; i < sizeof patterns / sizeof *patterns; i++) {
        greatest_set_test_suffix(patterns[i].predictor);
        RUN_TEST1(a_predictor_alone_speeds_its_pattern_up, &patterns[i]);
        if (strncmp(patterns[i].program, KERNELS, strlen(KERNELS)) == 0) {
            greatest_set_test_suffix(patterns[i].predictor);
            RUN_TEST1(the_rtl_agrees_on_that_pattern, &patterns[i]);
        }
    }
    RUN_TEST(the_rtl_agrees_on_pointers_that_change_under_a_peek);
    RUN_TEST1(random_accesses_lose_under_five_percent, "");
    RUN_TEST1(random_accesses_lose_under_five_percent, "--config ddr");
    RUN_TEST1(random_accesses_lose_under_five_percent, "--config sdram");
    RUN_TEST(the_throttles_save_traffic);
    RUN_TEST(the_log_is_off_without_memory);
    RUN_TEST(garbage_is_harmless_and_the_log_yields_its_memory);
    RUN_TEST(the_log_overwrites_no_copy_and_no_file);
    RUN_TEST(the_log_never_overlaps_the_program);
    RUN_TEST(exported_start_up_code_gives_the_log_no_memory_unasked);
    RUN_TEST(gather_takes_halfword_indices_and_counts_its_descriptors);
    GREATEST_MAIN_END();
}
