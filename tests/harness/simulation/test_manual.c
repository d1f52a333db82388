/* The example in docs/library.md builds and runs as it is printed there. */
#include "greatest.h"
#include "tests/support/shell.h"

TEST example_runs(void)
{
    struct outcome run = shell("cd $SCRATCH && for kind in c sh; do"
                               "  sed -n '/^```'$kind'$/,/^```$/{/^```/!p}' $ROOT/docs/library.md"
                               "    >example.$kind; done && SPMKIT=$ROOT sh -e example.sh");

    ASSERT_EQm(run.err, 0, run.status);
    ASSERT_CONTAINS(run.out, "correct\n");
    ASSERT_CONTAINS(run.out, " slow stores\n");
    ASSERT_EQ(NULL, strstr(run.out, " 0 slow"));
    PASS();
}

GREATEST_MAIN_DEFS();

int main(int argc, char **argv)
{
    GREATEST_MAIN_BEGIN();
    RUN_TEST(example_runs);
    GREATEST_MAIN_END();
}
