/* The example platform, and sockets.cpp, on the system's SystemC. */
#include <stdlib.h>

#include "greatest.h"
#include "tests/support/json.h"
#include "tests/support/shell.h"

#define PLATFORM "SC_COPYRIGHT_MESSAGE=DISABLE timeout 100 build/examples/platform "

static const char *program;

static double cycles_of(struct outcome platform)
{
    return strtod(platform.err, NULL);
}

TEST gives_the_output_and_cycles_of_rtl(const char *resolution, const char *preset)
{
    struct outcome rtl =
        shell("printf hello | spmkit run --config %s --json $SCRATCH/rtl.json %s", preset, program);
    struct outcome platform = shell("printf hello | " PLATFORM "--resolution %s --config %s %s",
                                    resolution, preset, program);

    ASSERT_CONTAINS(rtl.out, "hello 1 16777216 1 0 ");
    ASSERT_EQm(platform.err, 5, platform.status);
    ASSERT_CONTAINS(platform.out, rtl.out);
    ASSERT_EQm(platform.err, number_at(scratch_json("rtl.json"), "cycles"), cycles_of(platform));
    PASS();
}

TEST a_second_initiator_shares_the_memory(void)
{
    struct outcome alone = shell(PLATFORM "%s </dev/null", program);
    struct outcome shared = shell(PLATFORM "--camera %s </dev/null", program);

    ASSERT_EQ(5, shared.status);
    ASSERT_GT(cycles_of(shared), cycles_of(alone));
    ASSERT_STR_EQ("frame 2\n", shell(PLATFORM "--camera %s camera", program).out);
    PASS();
}

TEST faults_reach_the_user(void)
{
    ASSERT_CONTAINS(shell(PLATFORM "%s fault </dev/null", program).err,
                    "bus error: load from 0x4000");
    ASSERT_CONTAINS(shell(PLATFORM "missing.elf").err, "missing.elf");
    PASS();
}

TEST the_sockets_keep_to_the_protocol(const char *mode)
{
    struct outcome run = shell("timeout 100 build/tests/harness/systemc/sockets %s", mode);

    ASSERT_EQm(run.out, 0, run.status);
    PASS();
}

TEST a_period_that_the_resolution_loses_is_refused(void)
{
    ASSERT_CONTAINS(shell("build/tests/harness/systemc/sockets coarse").out,
                    "less than the time resolution");
    PASS();
}

GREATEST_MAIN_DEFS();

int main(int argc, char **argv)
{
    GREATEST_MAIN_BEGIN();
    program = compile_firmware("everything",
                               file_contents("tests/harness/systemc/programs/everything.c", NULL),
                               "-DSPM_CUSTOM_INSTRUCTIONS");
    RUN_TESTp(gives_the_output_and_cycles_of_rtl, "fs", "default");
    RUN_TESTp(gives_the_output_and_cycles_of_rtl, "ps", "ddr");
    RUN_TESTp(gives_the_output_and_cycles_of_rtl, "ns", "sdram");
    RUN_TESTp(gives_the_output_and_cycles_of_rtl, "us", "default");
    RUN_TEST(a_second_initiator_shares_the_memory);
    RUN_TEST(faults_reach_the_user);
    RUN_TEST1(the_sockets_keep_to_the_protocol, "delays");
    RUN_TEST1(the_sockets_keep_to_the_protocol, "waits");
    RUN_TEST(a_period_that_the_resolution_loses_is_refused);
    GREATEST_MAIN_END();
}
