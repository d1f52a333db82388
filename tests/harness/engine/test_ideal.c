/* The bypass's registers and direct window. */
#include "greatest.h"
#include "tests/harness/simulation/rig.h"

TEST registers_describe_a_subsystem_without_features(void)
{
    ASSERT_STR_EQ("exit 0", run_assembly(IDEAL, "li s0, REGISTERS; lw a0, (s0)\n"
                                                "expect a0, 0x53504d31\n"
                                                "lw a0, 0x10(s0); expect a0, 0; sw a0, 0xc0(s0)\n"
                                                "li s1, DATA; .rept 5; lw a0, (s1); .endr\n"
                                                "lw a0, 0x400(s0); expect a0, 5\n"));
    ASSERT_CONTAINS(run_assembly(IDEAL, "li s0, REGISTERS; lb a0, (s0)"), "registers refused");
    PASS();
}

TEST direct_window_ends_with_its_ways(void)
{
    const char *result = run_assembly(IDEAL " spm.size=4K spm.direct=1K",
                                      "li s0, DIRECT; sw s0, 1020(s0); lw a0, 1020(s0)\n"
                                      "expect a0, DIRECT; lw a0, 1024(s0)");

    ASSERT_CONTAINS(result, "load from 0x40000400 (past the direct ways");
    result = run_assembly(IDEAL, "li s0, DIRECT; li s1, REGISTERS; li a0, 1; sw a0, 0x18(s1)\n"
                                 "sw a0, (s0); sw x0, 0x18(s1); sw a0, 4(s0)");
    ASSERT_CONTAINS(result, "store to 0x40000004");
    PASS();
}

GREATEST_MAIN_DEFS();

int main(int argc, char **argv)
{
    GREATEST_MAIN_BEGIN();
    RUN_TEST(registers_describe_a_subsystem_without_features);
    RUN_TEST(direct_window_ends_with_its_ways);
    GREATEST_MAIN_END();
}
