/* The benchmark's ELFs bring their own mailbox, and must still run. */
#include "greatest.h"
#include "tests/support/shell.h"

TEST a_portable_workload_runs_and_prints_nothing(void)
{
    struct outcome run = shell("spmkit run --engine model --quiet build/bench/filter-small.elf");

    ASSERT_EQm(run.err, 0, run.status);
    ASSERT_STR_EQ("", run.out);
    PASS();
}

GREATEST_MAIN_DEFS();

int main(int argc, char **argv)
{
    GREATEST_MAIN_BEGIN();
    RUN_TEST(a_portable_workload_runs_and_prints_nothing);
    GREATEST_MAIN_END();
}
