#include "greatest.h"
#include "tests/support/json.h"
#include "tests/support/shell.h"

TEST passes(const char *name, const char *system, const char *arguments)
{
    const char *program =
        compile_firmware(name, formatted("#include <%s.c>\n", name),
                         "-I tests/firmware/programs -Wall -Wextra -Wshadow -Werror");
    struct outcome run = shell("spmkit run %s %s -- %s", system, program, arguments);

    ASSERT_EQm(formatted("%s%s", run.out, run.err), 0, run.status);
    ASSERT_STR_EQ("ok\n", run.out);
    PASS();
}

TEST a_markov_loop_costs_nothing_per_iteration_under_cache(void)
{
    const char *program = compile_firmware(
        "overhead",
        "#include <spm_markov.h>\n"
        "int a[4096]; unsigned x[4096]; volatile int out; volatile unsigned count = 4096;\n"
        "__attribute__((noipa)) uint32_t plain(uint32_t n) {\n"
        "    uint32_t start = spm_cycles_low(); int sum = 0;\n"
        "    for (uint32_t i = 0; i < n; i++) sum += a[x[i]];\n"
        "    out = sum; return spm_cycles_low() - start;\n"
        "}\n"
        "__attribute__((noipa)) uint32_t tiled(struct spm_markov_loop *loop, uint32_t n) {\n"
        "    uint32_t start = spm_cycles_low(); int sum = 0;\n"
        "    SPM_MARKOV_FOR(loop, i, 0, n, &a[x[i]]) sum += a[x[i]];\n"
        "    out = sum; return spm_cycles_low() - start;\n"
        "}\n"
        "int main(void) {\n"
        "    struct spm_markov_loop loop = SPM_MARKOV_LOOP(100);\n"
        "    plain(count); tiled(&loop, count);\n"
        "    return tiled(&loop, count) > plain(count) + 100;\n"
        "}\n",
        "");

    ASSERT_EQ(0, shell("spmkit run --config cache %s", program).status);
    PASS();
}

TEST tiles_prefetch_where_the_table_does_not_follow(void)
{
    struct outcome run =
        shell("spmkit run --engine lockstep --config a1 --set markov.follow=0 --json "
              "$SCRATCH/tiles.json build/firmware/examples/sparse.elf");
    json_t *report = scratch_json("tiles.json");

    ASSERT_EQ(0, run.status);
    ASSERT_GT(number_at(report, "counters/prefetches_useful"), 500);
    ASSERT_GT(number_at(report, "training_cycles"), 0);
    ASSERT_IN_RANGE(0.02, number_at(report, "prefetch_cycles") / number_at(report, "cycles"),
                    0.015);
    PASS();
}

GREATEST_MAIN_DEFS();

int main(int argc, char **argv)
{
    GREATEST_MAIN_BEGIN();
    RUN_TESTp(passes, "dma", "--config ideal", "no-hardware");
    RUN_TESTp(passes, "dma", "--config cache --engine lockstep", "");
    RUN_TESTp(passes, "dma", "--config a1 --engine lockstep", "");
    RUN_TESTp(passes, "dma", "--config cache --set dma.queue=0 --engine model", "");
    RUN_TESTp(passes, "markov", "--config cache --engine lockstep", "");
    RUN_TESTp(passes, "markov", "--config a1 --engine lockstep", "");
    RUN_TESTp(passes, "memo", "--engine lockstep", "");
    RUN_TESTp(passes, "memo", "--config cache --engine model", "no-hardware");
    RUN_TEST(tiles_prefetch_where_the_table_does_not_follow);
    RUN_TEST(a_markov_loop_costs_nothing_per_iteration_under_cache);
    GREATEST_MAIN_END();
}
