#include <stdbool.h>
#include <stdlib.h>

#include "greatest.h"
#include "tests/support/json.h"
#include "tests/support/shell.h"

#define PROGRAMS "tests/sw/optimize/memo/programs/"
#define CASES PROGRAMS "cases.c " PROGRAMS "other.c -lm"
#define LEDGER "firmware/workloads/memo/ledger.c firmware/workloads/support/workload.c"

static struct outcome optimize(const char *arguments, const char *name)
{
    return shell("spmkit optimize --only memo %s -o $SCRATCH/%s.elf --json $SCRATCH/%s.json",
                 arguments, name, name);
}

static double cycles_of(const char *arguments)
{
    shell("spmkit run --engine model --json $SCRATCH/run.json %s", arguments);
    return number_at(scratch_json("run.json"), "cycles");
}

TEST remarks_are_those_in_the_comments(const char *remarks)
{
    const char *line = file_contents(PROGRAMS "cases.c", NULL);
    unsigned checked = 0;

    for (unsigned number = 1; *line; number++, line = strchr(line, '\n') + 1) {
        const char *text = formatted("%.*s", (int)strcspn(line, "\n"), line);
        const char *comment = strstr(text, "/* applied");

        comment = comment ? comment : strstr(text, "/* declined");
        if (comment) {
            ASSERT_CONTAINS(remarks, formatted("cases.c:%u: memo: %.*s", number,
                                               (int)strlen(comment) - 6, comment + 3));
            checked++;
        }
    }
    ASSERT_GT(checked, 20);
    PASS();
}

TEST forced_memos_keep_the_results(const char *options)
{
    struct outcome forced = optimize(formatted("--force %s " CASES, options), "cases");

    ASSERT_EQm(forced.err, 0, forced.status);
    CHECK_CALL(remarks_are_those_in_the_comments(forced.err));
    ASSERT_EQ(0, shell("spmkit cc %s " CASES " -o $SCRATCH/plain.elf", options).status);

    struct outcome plain = shell("spmkit run --engine model $SCRATCH/plain.elf -- 120");

    ASSERT_EQ(120 * 9, strlen(plain.out));
    ASSERT_STR_EQ(plain.out, shell("spmkit run --engine model $SCRATCH/cases.elf -- 120").out);
    ASSERT_STR_EQ(plain.out,
                  shell("spmkit run --engine model --config cache $SCRATCH/cases.elf -- 120").out);
    PASS();
}

TEST never_stale(const char *system, unsigned seed, unsigned rounds)
{
    static bool is_built;

    if (!is_built) {
        ASSERT_EQ(0, optimize("--force " PROGRAMS "stale.c", "stale").status);
        is_built = true;
    }

    struct outcome run =
        shell("spmkit run %s $SCRATCH/stale.elf -- %u %u LICENSE", system, seed, rounds);

    ASSERT_EQm(formatted("%s%s", run.out, run.err), 0, run.status);
    ASSERT_GT(strtoul(run.out, NULL, 10), rounds / 2);
    PASS();
}

TEST the_ledger_is_ten_times_as_fast_on_another_input(void)
{
    ASSERT_EQ(0, optimize(LEDGER " --train tiny", "ledger").status);
    ASSERT_EQ(0, shell("spmkit cc " LEDGER " -o $SCRATCH/plain.elf").status);
    ASSERT_GT(cycles_of("$SCRATCH/plain.elf -- small"),
              10 * cycles_of("$SCRATCH/ledger.elf -- small"));
    ASSERT_EQ(0, number_at(scratch_json("run.json"), "exit_code"));
    PASS();
}

/* With an argument, no input repeats. */
static const char waves[] = "#include <math.h>\n"
                            "#include <stdio.h>\n"
                            "double wave(double phase, double x) {\n"
                            "    return sin(phase) * x;\n"
                            "}\n"
                            "int main(int argc, char **argv) {\n"
                            "    double sum = 0;\n"
                            "    for (int i = 0; i < 2000; i++)\n"
                            "        sum += wave(argc > 1 ? i * 0.001 : i % 3 + 0.5, i);\n"
                            "    printf(\"%.17g\\n\", sum);\n"
                            "}\n";

TEST the_profile_picks_the_part_that_repeats(void)
{
    const char *source = scratch_file("waves.c", waves);
    struct outcome run = optimize(formatted("%s -lm", source), "waves");
    const char *plain = compile_firmware("plain_waves", waves, "-lm");

    ASSERT_CONTAINS(run.err, "waves.c:4: memo: applied: memoize sin(phase), with a history of 4");
    ASSERT_GT(cycles_of(plain), 3 * cycles_of("$SCRATCH/waves.elf"));
    ASSERT_GT(1.03 * cycles_of(formatted("%s -- x", plain)), cycles_of("$SCRATCH/waves.elf -- x"));
    PASS();
}

GREATEST_MAIN_DEFS();

int main(int argc, char **argv)
{
    GREATEST_MAIN_BEGIN();
    RUN_TESTp(forced_memos_keep_the_results, "-O2 -std=gnu89");
    RUN_TESTp(forced_memos_keep_the_results, "-O0 -std=c99");
    RUN_TESTp(never_stale, "--engine model", 1, 500);
    RUN_TESTp(never_stale, "--engine model --set memo.counter_bits=5", 2, 300);
    RUN_TESTp(never_stale, "--engine model --set dtlb.entries=2 --set memo.sub_pages=64", 3, 100);
    RUN_TESTp(never_stale, "--engine model --set memo.sub_pages=2", 4, 100);
    RUN_TESTp(never_stale, "--engine lockstep", 5, 40);
    RUN_TEST(the_ledger_is_ten_times_as_fast_on_another_input);
    RUN_TEST(the_profile_picks_the_part_that_repeats);
    GREATEST_MAIN_END();
}
