#include <math.h>

#include "greatest.h"
#include "tests/support/json.h"
#include "tests/support/shell.h"

/* Sweeps twice the SRAM. With TELLTALE, its output betrays the block size. */
static const char source[] =
    "#include <stdio.h>\n"
    "#include <time.h>\n"
    "volatile int data[32768];\n"
    "int main(int argc, char **argv) {\n"
    "    int start = 0;\n"
    "    scanf(\"%d\", &start);\n"
    "    for (int pass = 0; pass < 2; pass++)\n"
    "        for (int i = 0; i < 32768; i += STEP) data[i] += start + pass;\n"
    "    printf(\"sum %d\\n\", data[0]);\n"
    "    fprintf(stderr, \"took %ld\\n\", (long)clock());\n"
    "#ifdef TELLTALE\n"
    "    printf(\"%d\\n\", *(volatile unsigned *)0x41000008 == TELLTALE);\n"
    "#endif\n"
    "    return argc - 1;\n"
    "}\n";

static const char *dense, *sparse;
static struct outcome last;

static json_t *compare(const char *arguments)
{
    last = shell("rm -f $SCRATCH/c.json; echo 20 | spmkit compare --json $SCRATCH/c.json %s",
                 arguments);
    return scratch_json("c.json");
}

static json_t *variants(const char *arguments)
{
    return json_at(compare(arguments), "programs/0/variants");
}

static double run_cycles(const char *options, const char *program)
{
    shell("echo 20 | spmkit run --engine model --json $SCRATCH/r.json %s %s", options, program);
    return number_at(scratch_json("r.json"), "cycles");
}

/* A run prints its own clock reading, which may have more digits than the replayed one. */
#define ASSERT_SAME_RUN(expected, got) ASSERT_IN_RANGE(expected, got, 1500)

TEST replays_input_and_clocks_and_prints_the_output_once(void)
{
    json_t *document = compare(dense);

    ASSERT_EQm(last.err, 0, last.status);
    ASSERT(json_is_true(json_at(document, "programs/0/same_output")));
    ASSERT_EQ(last.out, strstr(last.out, "sum 41\n"));
    ASSERT_EQ(NULL, strstr(last.out + 1, "sum 41"));
    ASSERT_CONTAINS(last.out, "All variants gave the same output");
    PASS();
}

TEST gives_the_figures_of_separate_runs(void)
{
    json_t *all = variants(formatted("--config ddr --set spm.size=32K %s", dense));
    double cache = number_at(all, "cache/cycles");
    double a2 = number_at(all, "a2/cycles");

    ASSERT_SAME_RUN(run_cycles("--config cache --config ddr --set spm.size=32K", dense), cache);
    ASSERT_SAME_RUN(run_cycles("--config a2 --config ddr --set spm.size=32K", dense), a2);
    ASSERT_IN_RANGE(cache / a2, number_at(all, "a2/speedup"), 1e-9);
    ASSERT_IN_RANGE(number_at(all, "demand 1 KiB/cycles") / a2,
                    number_at(all, "a2/speedup_over_control"), 1e-9);
    ASSERT_EQ(0, number_at(all, "demand 1 KiB/counters/prefetches_issued"));
    ASSERT_EQ(0, number_at(all, "ideal/stall_cycles"));
    ASSERT_GT(number_at(all, "cache/tag_bytes"), 16 * number_at(all, "a2/tag_bytes"));
    ASSERT_GT(number_at(all, "a2/predictor_bytes"), 0);
    ASSERT_EQ(0, number_at(all, "cache/predictor_bytes"));
    PASS();
}

TEST no_cache_is_faster_than_the_best(const char *program)
{
    static const char *const prefetchers[] = {"next_line=0", "next_line=1", "model=stride"};
    json_t *best = json_at(variants(program), "best cache");

    for (int block = 32; block <= 1024; block *= 2) {
        for (size_t kind = 0; kind < sizeof prefetchers / sizeof *prefetchers; kind++) {
            const char *options = formatted("--config cache --set spm.block=%d --set prefetch.%s",
                                            block, prefetchers[kind]);

            ASSERT_LTE(number_at(best, "cycles"), run_cycles(options, program) + 1500);
        }
    }
    ASSERT_EQ(0, number_at(best, "config/markov.scheme"));
    PASS();
}

TEST a_long_stride_goes_to_the_stride_prefetcher(void)
{
    json_t *best = json_at(variants(formatted("--set spm.size=4K %s", sparse)), "best cache");

    ASSERT_STR_EQ("stride", string_at(best, "config/prefetch.model"));
    ASSERT(json_is_true(json_at(best, "model_only")));
    ASSERT_GT(number_at(best, "predictor_bytes"), 0);
    ASSERT_CONTAINS(last.out, "a stride prefetcher (model only)");
    compare(formatted("--set spm.size=4K %s %s", sparse, sparse));
    ASSERT_CONTAINS(last.out, "a stride prefetcher (model only)");
    PASS();
}

TEST a_chosen_block_moves_the_schemes_and_their_control(void)
{
    json_t *all = variants(formatted(
        "--quick --set spm.block=256 --set markov.fanout=3 --set markov.threshold=70 %s", dense));

    ASSERT_EQ(32, number_at(all, "cache/config/spm.block"));
    ASSERT_EQ(256, number_at(all, "a3/config/spm.block"));
    ASSERT_EQ(3, number_at(all, "a3/config/markov.fanout"));
    ASSERT_EQ(70, number_at(all, "a4/config/markov.threshold"));
    ASSERT_STR_EQ("demand 256 B", string_at(all, "a3/control"));
    ASSERT_EQ(NULL, json_at(all, "yours"));
    ASSERT_EQ(NULL, json_at(all, "best cache"));
    PASS();
}

TEST a_scheme_of_the_users_own_joins_the_others(void)
{
    json_t *all = variants(formatted("--quick --config a2 --set prefetch.next_line=1 %s", dense));

    ASSERT_EQ(1, number_at(all, "yours/config/prefetch.next_line"));
    ASSERT_EQ(0, number_at(all, "a2/config/prefetch.next_line"));
    ASSERT_EQ(1, number_at(all, "a1/config/markov.scheme"));
    ASSERT_EQ(32, number_at(all, "default/config/spm.block"));
    ASSERT_EQ(30, number_at(all, "a4/config/markov.threshold"));
    PASS();
}

TEST a_board_without_a_history_log_gets_none(void)
{
    json_t *all = variants(formatted("--quick --set history.size=0 %s", sparse));

    ASSERT_EQ(0, number_at(all, "default/config/history.size"));
    ASSERT_EQ(NULL, json_at(all, "yours"));
    all = variants(formatted("--quick --config a2 %s", sparse));
    ASSERT_GT(number_at(all, "default/config/history.size"), 0);
    PASS();
}

TEST blocks_shrink_to_fit_a_small_sram(void)
{
    json_t *all = variants(formatted("--set spm.size=2K %s", sparse));

    ASSERT_EQm(last.err, 0, last.status);
    ASSERT_EQ(256, number_at(all, "a1/config/spm.block"));
    PASS();
}

TEST the_caches_run_the_baseline(void)
{
    json_t *all = variants(formatted("--baseline %s %s", dense, sparse));

    ASSERT_EQm(last.err, 0, last.status);
    ASSERT_STR_EQ(dense, string_at(all, "cache/program"));
    ASSERT_STR_EQ(dense, string_at(all, "best cache/program"));
    ASSERT_STR_EQ(sparse, string_at(all, "default/program"));
    PASS();
}

TEST the_baseline_gets_the_same_name(void)
{
    const char *text = "#include <stdio.h>\nint main(int argc, char **argv) { puts(argv[0]); }";

    compare(formatted("--quick --baseline %s %s", compile_firmware("plain", text, ""),
                      compile_firmware("tuned", text, "")));
    ASSERT_EQm(last.err, 0, last.status);
    PASS();
}

TEST a_different_output_fails(int block_bytes)
{
    const char *program =
        compile_firmware("telltale", source, formatted("-DSTEP=4096 -DTELLTALE=%d", block_bytes));
    json_t *document = compare(program);

    ASSERT_EQ(125, last.status);
    ASSERT_CONTAINS(last.err, "gave another result");
    ASSERT_CONTAINS(last.out, "differs");
    ASSERT_EQ(NULL, strstr(last.out, "fastest"));
    ASSERT(json_is_false(json_at(document, "programs/0/same_output")));
    PASS();
}

TEST passes_on_the_status_and_the_cycle_limit(void)
{
    double ideal = number_at(variants(formatted("--quick %s -- a b", dense)), "ideal/cycles");

    ASSERT_EQ(2, last.status);
    json_t *all = variants(formatted("--max-cycles %.0f %s", 2 * ideal, dense));
    ASSERT_EQ(124, last.status);
    ASSERT_STR_EQ("cycle_limit", string_at(all, "cache/stop"));
    ASSERT(json_is_null(json_at(all, "ideal/speedup")));
    PASS();
}

TEST several_programs_get_geometric_means(void)
{
    json_t *document = compare(formatted("--quick %s %s", dense, sparse));
    double mean = sqrt(number_at(document, "programs/0/variants/a1/speedup") *
                       number_at(document, "programs/1/variants/a1/speedup"));

    ASSERT_IN_RANGE(mean, number_at(document, "geometric_means/a1/speedup"), 1e-9);
    ASSERT_CONTAINS(last.out, "\nsparse ");
    ASSERT_CONTAINS(strstr(last.out, "geometric mean"), formatted("%.2fx", mean));
    PASS();
}

TEST a_name_stays_text_in_the_page(void)
{
    struct outcome run = shell("cd $SCRATCH && cp %s '<i>&.elf' && "
                               "spmkit compare --quick --html page.html '<i>&.elf' %s",
                               sparse, sparse);
    ASSERT_EQm(run.err, 0, run.status);
    const char *page = file_contents(scratch_path("page.html"), NULL);

    ASSERT_CONTAINS(page, "The fastest scheme is");
    ASSERT_CONTAINS(page, "&lt;i&gt;&amp;.elf");
    ASSERT_CONTAINS(page, "Accesses under default, from 0x");
    ASSERT_CONTAINS(page, "The Markov chain that a1 learned");
    ASSERT_EQ(NULL, strstr(page, "needs gnuplot"));
    ASSERT_EQ(NULL, strstr(page, "<i>&"));
    PASS();
}

GREATEST_MAIN_DEFS();

int main(int argc, char **argv)
{
    GREATEST_MAIN_BEGIN();
    dense = compile_firmware("dense", source, "-DSTEP=2");
    sparse = compile_firmware("sparse", source, "-DSTEP=136");
    RUN_TEST(replays_input_and_clocks_and_prints_the_output_once);
    RUN_TEST(gives_the_figures_of_separate_runs);
    RUN_TEST1(no_cache_is_faster_than_the_best, dense);
    RUN_TEST1(no_cache_is_faster_than_the_best, sparse);
    RUN_TEST(a_long_stride_goes_to_the_stride_prefetcher);
    RUN_TEST(a_chosen_block_moves_the_schemes_and_their_control);
    RUN_TEST(a_scheme_of_the_users_own_joins_the_others);
    RUN_TEST(a_board_without_a_history_log_gets_none);
    RUN_TEST(blocks_shrink_to_fit_a_small_sram);
    RUN_TEST(the_caches_run_the_baseline);
    RUN_TEST(the_baseline_gets_the_same_name);
    RUN_TEST1(a_different_output_fails, 1024);
    RUN_TEST1(a_different_output_fails, 256);
    RUN_TEST(passes_on_the_status_and_the_cycle_limit);
    RUN_TEST(several_programs_get_geometric_means);
    RUN_TEST(a_name_stays_text_in_the_page);
    GREATEST_MAIN_END();
}
