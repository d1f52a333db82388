#include <glob.h>

#include "greatest.h"
#include "tests/support/shell.h"

/* `compare` runs it under every preset, and checks its output against ideal memory's. */
TEST the_model_keeps_step_with_the_rtl(const char *workload)
{
    struct outcome run = shell("spmkit compare --quick --engine lockstep %s", workload);

    ASSERT_EQm(run.err, 0, run.status);
    ASSERT_CONTAINS(run.out, "All variants gave the same output");
    PASS();
}

/* A block that is still arriving, with the whole of the next read planned behind it. */
TEST the_model_follows_reads_of_many_bursts(void)
{
    struct outcome run = shell("timeout -s KILL 120 spmkit run --engine model --set spm.block=1K "
                               "--set axi.burst=2 --set prefetch.next_line=1 "
                               "--set prefetch.throttle=0 build/firmware/workloads/spmv.elf");

    ASSERT_EQm(run.err, 0, run.status);
    PASS();
}

GREATEST_MAIN_DEFS();

int main(int argc, char **argv)
{
    glob_t workloads;

    GREATEST_MAIN_BEGIN();
    if (glob("build/firmware/workloads/*.elf", 0, NULL, &workloads) != 0) {
        return EXIT_FAILURE;
    }
    for (size_t index = 0; index < workloads.gl_pathc; index++) {
        greatest_set_test_suffix(basename(workloads.gl_pathv[index]));
        RUN_TEST1(the_model_keeps_step_with_the_rtl, workloads.gl_pathv[index]);
    }
    globfree(&workloads);
    RUN_TEST(the_model_follows_reads_of_many_bursts);
    GREATEST_MAIN_END();
}
