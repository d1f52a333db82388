/* With every pass forced on, random programs print what they did before, on other inputs too.
 * SEEDS=N tries more of them. */
#include <stdlib.h>

#include "greatest.h"
#include "tests/support/shell.h"
#include "tests/sw/optimize/random_loops.h"

enum {
    FUNCTIONS = 16
};

/* Passes whose edits exclude each other get their turn apart. */
static const char *const selections[][2] = {
    {"", ""},
    {"--only gather,ahead,markov", "--config a3 --set markov.follow=0 --set predictor.gather=1"},
    {"--only alt-1", ""},
    {"--only alt-2", ""},
};

/* Size, seed and overlap: no trips, one, ragged tiles, and arrays that are one or nearly so. */
static const char *const inputs[] = {"0 1 0", "1 2 0", "67 3 1", "1033 4 2", "2409 5 0"};

static const char *results(const char *system, const char *elf)
{
    const char *all = "";

    for (size_t index = 0; index < sizeof inputs / sizeof *inputs; index++) {
        struct outcome run = shell("spmkit run -q --engine model --max-cycles 500M %s %s -- %s",
                                   system, elf, inputs[index]);

        all = formatted("%s%s: %s%sstatus %d\n", all, inputs[index], run.out, run.err, run.status);
    }
    return all;
}

TEST forced_passes_keep_the_results(int seed)
{
    char *source = random_loop_program((uint64_t)seed, FUNCTIONS);
    const char *expected = results("--config ideal", compile_firmware("loops", source, "-w"));
    const char *path = scratch_file("random.c", source);

    free(source);
    ASSERT_CONTAINS(expected, "status 0");
    for (size_t index = 0; index < sizeof selections / sizeof *selections; index++) {
        const char *system = selections[index][1];
        struct outcome run = shell("spmkit optimize -w --force %s %s %s -o $SCRATCH/forced.elf "
                                   "--train '300 9 0'",
                                   selections[index][0], system, path);

        ASSERT_EQm(run.err, 0, run.status);
        ASSERT_CONTAINS(run.err, ": applied: ");
        ASSERT_STR_EQ(expected, results(system, "$SCRATCH/forced.elf"));
    }
    PASS();
}

GREATEST_MAIN_DEFS();

int main(int argc, char **argv)
{
    const char *seeds = getenv("SEEDS");

    GREATEST_MAIN_BEGIN();
    for (int seed = 1; seed <= (seeds ? atoi(seeds) : 2); seed++) {
        greatest_set_test_suffix(formatted("%d", seed));
        RUN_TEST1(forced_passes_keep_the_results, seed);
    }
    GREATEST_MAIN_END();
}
