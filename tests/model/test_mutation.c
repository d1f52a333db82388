/* Lockstep must notice when the RTL alone changes. */
#include "greatest.h"
#include "tests/support/shell.h"

/* In a copy of the project, the sequencer waits one cycle more before it takes a miss. */
TEST one_cycle_more_in_the_rtl_is_a_difference(void)
{
    const char *program = compile_firmware("empty", "int main(void) { return 0; }", "");

    ASSERT_EQ(0, shell("spmkit run --engine lockstep --config cache %s", program).status);
    ASSERT_EQ(0, shell("mkdir -p $SCRATCH/build/engines && cp -r harness mk model rtl sim $SCRATCH"
                       " && cp build/engines/runtime-*.a $SCRATCH/build/engines")
                     .status);
    ASSERT_EQ(0, shell("cd $SCRATCH && sed -i -E 's/(\\.demand_i +)\\(demand\\)/\\1(demand \\&\\& "
                       "late_q)/; s/^  address_t address, ram_address;/&\\nlogic late_q;\\n"
                       "always_ff @(posedge clk_i) late_q <= demand;/; "
                       "s/if \\(port_quiet/& \\&\\& late_q == demand/' rtl/spm_subsystem.sv"
                       " && test $(grep -c late_q rtl/spm_subsystem.sv) = 4")
                     .status);

    struct outcome outcome =
        shell("SPMKIT_DATA=$SCRATCH spmkit run --engine lockstep --config cache %s", program);

    ASSERT_EQ(125, outcome.status);
    ASSERT_CONTAINS(outcome.err, "lockstep differs in cycle ");
    ASSERT_CONTAINS(outcome.err, "obi_rvalid is 0x0 in the RTL and 0x1 in the model at pc 0x8");
    PASS();
}

GREATEST_MAIN_DEFS();

int main(int argc, char **argv)
{
    GREATEST_MAIN_BEGIN();
    RUN_TEST(one_cycle_more_in_the_rtl_is_a_difference);
    GREATEST_MAIN_END();
}
