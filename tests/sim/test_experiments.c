/* `make experiments`, on one tiny program of each kind and a user's ELF. */
#include <stdlib.h>

#include "greatest.h"
#include "tests/support/json.h"
#include "tests/support/shell.h"

static struct outcome run;

/* A cell of a figure's CSV file, with the name of the row in column 1. */
static double cell(const char *figure, const char *row, int column)
{
    return atof(shell("grep '^%s,' $SCRATCH/%s.csv | cut -d, -f%d", row, figure, column).out);
}

static double cycles_under(const char *preset)
{
    shell("cd $SCRATCH && spmkit run --engine model --config %s --json run.json "
          "\"$SCRATCH/my own.elf\" -- 300",
          preset);
    return number_at(scratch_json("run.json"), "cycles");
}

TEST every_figure_is_made(void)
{
    ASSERT_EQm(run.err, 0, run.status);
    ASSERT_STR_EQ("22\n", shell("ls $SCRATCH/*.csv | wc -l").out);
    ASSERT_STR_EQ("20\n", shell("grep -c '<svg' $SCRATCH/index.html").out);
    PASS();
}

TEST a_saving_is_that_of_run(void)
{
    ASSERT_CONTAINS(run.out, "my own.elf");
    ASSERT_IN_RANGE(1 - cycles_under("default") / cycles_under("cache"),
                    cell("markov-6", "default", 3), 1e-5);
    PASS();
}

TEST known_values_come_out(void)
{
    ASSERT_EQ(1, cell("markov-2", "visits", 7));
    ASSERT_EQ(200, cell("estimation-3", "figure1_a.c", 6));
    ASSERT_EQ(100, cell("estimation-3", "figure1_b.c", 4));
    ASSERT(cell("memo-6", "history of 1", 2) > 0.5);
    PASS();
}

GREATEST_MAIN_DEFS();

int main(int argc, char **argv)
{
    GREATEST_MAIN_BEGIN();
    const char *elf = compile_firmware("visits", file_contents("sim/examples/visits.c", NULL), "");
    const char *programs =
        scratch_file("programs.ini",
                     formatted("[visits]\npapers = markov heap\nelf = %s\ntrain = 100\ntest = 200\n"
                               "sources = sim/examples/visits.c --effort 0.1\n"
                               "[ledger]\npapers = memo\ntest = tiny\n"
                               "sources = firmware/workloads/memo/ledger.c\n"
                               "    firmware/workloads/support/workload.c\n",
                               elf));

    run = shell("mkdir $SCRATCH/builds && cp %s \"$SCRATCH/my own.elf\" && PAPERS= TRAIN= ARGS=300 "
                "build/run-experiments build/spmkit $SCRATCH %s \"$SCRATCH/my own.elf\"",
                elf, programs);
    RUN_TEST(every_figure_is_made);
    RUN_TEST(a_saving_is_that_of_run);
    RUN_TEST(known_values_come_out);
    GREATEST_MAIN_END();
}
