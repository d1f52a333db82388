#include "greatest.h"
#include "tests/support/shell.h"

enum {
    SEEDS = 4,
    ABORTED = 134
};

static const char *build(const char *options)
{
    return compile_firmware(
        "hot", "#include <hot.c>\n",
        formatted("-I tests/firmware/programs -Wall -Wextra -Werror %s", options));
}

TEST random_sequences_keep_contents_and_invariants(const char *options)
{
    const char *program = build(options);

    for (int seed = 1; seed <= SEEDS; seed++) {
        struct outcome run = shell("spmkit run -q --engine model %s -- %d", program, seed);

        ASSERT_STR_EQ("ok\n", formatted("%s%s", run.out, run.err));
    }
    PASS();
}

TEST a_second_free_aborts(void)
{
    const char *program = build("");

    ASSERT_EQ(ABORTED, shell("spmkit run -q --engine model %s -- 1 24", program).status);
    ASSERT_EQ(ABORTED, shell("spmkit run -q --engine model %s -- 1 2000", program).status);
    PASS();
}

GREATEST_MAIN_DEFS();

int main(int argc, char **argv)
{
    GREATEST_MAIN_BEGIN();
    RUN_TESTp(random_sequences_keep_contents_and_invariants, "");
    RUN_TESTp(random_sequences_keep_contents_and_invariants, "-DDIRECT -DLOCKED");
    RUN_TESTp(random_sequences_keep_contents_and_invariants, "-DALIGNMENT=32 -march=rv32i");
    RUN_TEST(a_second_free_aborts);
    GREATEST_MAIN_END();
}
