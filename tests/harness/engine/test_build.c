/* Building an engine on first use, in a copy of the sources. */
#include "greatest.h"
#include "tests/harness/simulation/rig.h"

TEST two_runs_build_at_once_after_one_was_killed(void)
{
    const char *run = formatted("SPMKIT_DATA=\"$SCRATCH\" spmkit run -q --config cache "
                                "--set dma.queue=0 --set spm.ways=1 %s",
                                assemble("li s0, DATA; sw s0, (s0); lw a0, (s0); expect a0, DATA"));

    ASSERT_EQ(0, shell("mkdir -p \"$SCRATCH/build/engines\" && cp -r harness mk model rtl sim "
                       "\"$SCRATCH\" && cp build/engines/runtime-*.a \"$SCRATCH/build/engines\"")
                     .status);

    /* The session holds the run and all of its build. */
    struct outcome killed =
        shell("setsid env %s & for try in $(seq 1000); do "
              "[ -e \"$SCRATCH\"/build/engines/*/Vtop.h ] && break; sleep 0.1; done; "
              "kill -KILL -$!; wait $!; echo $?; ls \"$SCRATCH\"/build/engines/*.so",
              run);

    ASSERT_STR_EQ("137\n", killed.out);

    struct outcome both = shell("%s & %s; echo $?; wait $!; echo $?", run, run);

    ASSERT_STR_EQ("0\n0\n", both.out);
    ASSERT_CONTAINS(strstr(both.err, "Verilating") + 1, "Verilating");
    PASS();
}

GREATEST_MAIN_DEFS();

int main(int argc, char **argv)
{
    GREATEST_MAIN_BEGIN();
    RUN_TEST(two_runs_build_at_once_after_one_was_killed);
    GREATEST_MAIN_END();
}
