/* The console, the exit register and the timer, as a program sees them. */
#include "greatest.h"
#include "tests/harness/simulation/rig.h"

TEST console_echoes_after_a_driver_sets_it_up(void)
{
    const char *elf = assemble("li s0, UART; li a0, 0x80; sb a0, 3(s0); li a0, 'X'; sb a0, (s0)\n"
                               "lbu a1, (s0); expect a1, 'X'; li a0, 3; sb a0, 3(s0)\n"
                               "sb a0, 7(s0); lbu a1, 7(s0); expect a1, 3\n"
                               "1: lbu a0, 5(s0); andi a1, a0, 0x60; expect a1, 0x60\n"
                               "andi a0, a0, 1; beqz a0, 2f\n"
                               "lbu a0, (s0); addi a0, a0, 1; sw a0, (s0); j 1b; 2:");
    spmkit_host_options host = {.input = fopen(scratch_file("input", "HAL"), "r"),
                                .output = fopen(scratch_path("output"), "w")};
    spmkit_error error;
    spmkit *simulation = try_simulate(IDEAL, elf, &host, &error);
    spmkit_outcome outcome = spmkit_run(simulation, 100000);

    ASSERT_EQ(SPMKIT_EXITED, outcome.stop);
    ASSERT_EQ(0, outcome.exit_code);
    ASSERT_STR_EQ("IBM", file_contents(scratch_path("output"), NULL));
    spmkit_destroy(simulation);
    fclose(host.input);
    fclose(host.output);
    PASS();
}

TEST exit_register_passes_fails_and_ignores(void)
{
    ASSERT_STR_EQ("exit 42", run_assembly(IDEAL, "exit 42"));
    ASSERT_STR_EQ("exit 0",
                  run_assembly(IDEAL, "li s0, 0x41003000; li a0, 0x5555; sh a0, (s0); exit 1"));
    ASSERT_STR_EQ("exit 1", run_assembly(IDEAL, "li s0, 0x41003000; sw x0, (s0); exit 1"));
    PASS();
}

TEST time_is_divided_and_can_be_set(void)
{
    ASSERT_STR_EQ("exit 0",
                  run_assembly(IDEAL " timer.divider=10",
                               "li s0, MTIME; .rept 55; nop; .endr; lw a0, (s0); rdtime a1\n"
                               "expect a0, 5; expect a1, 5\n"
                               "li a0, -1; sw a0, (s0); .rept 10; nop; .endr\n"
                               "lw a0, 4(s0); expect a0, 1; rdtimeh a0; expect a0, 1\n"));
    PASS();
}

TEST interrupt_follows_both_halves_of_the_comparison(void)
{
    ASSERT_STR_EQ("exit 0",
                  run_assembly(IDEAL, "li s0, MTIMECMP; lw a0, 4(s0); expect a0, -1\n"
                                      "sw x0, (s0); csrr a0, mip; expect a0, 0\n"
                                      "sw x0, 4(s0); csrr a0, mip; expect a0, 0x80\n"
                                      "sb a0, 5(s0); csrr a0, mip; expect a0, 0\n"
                                      "lw a1, 4(s0); expect a1, 0x8000\n"
                                      "li s1, MTIME; sw a1, 4(s1); csrr a0, mip; expect a0, 0x80"));
    PASS();
}

TEST virt_moves_the_devices(void)
{
    ASSERT_STR_EQ("exit 7", run_assembly(IDEAL " virt",
                                         "li a0, 1; li s0, 0x2000000; sw a0, (s0); csrr a0, mip\n"
                                         "li s0, 0x200bff8; lw a1, (s0); addi a0, a0, -1\n"
                                         "slli a0, a0, 16; li a1, 0x3333; or a0, a0, a1\n"
                                         "li s0, 0x100000; sw a0, (s0); j ."));
    PASS();
}

TEST tohost_ends_the_run_even_beside_hot_data(const char *ending)
{
    const char *text = formatted("la s0, tohost; sw x0, 8(s0); sw x0, 8(s0); lw a0, (s0)\n"
                                 "li a0, 5 << 1 | 1; sw a0, (s0); %s\n"
                                 ".data; .balign 16; tohost: .zero 16",
                                 ending);

    ASSERT_STR_EQ("exit 5", run_assembly(IDEAL, text));
    PASS();
}

GREATEST_MAIN_DEFS();

int main(int argc, char **argv)
{
    GREATEST_MAIN_BEGIN();
    RUN_TEST(console_echoes_after_a_driver_sets_it_up);
    RUN_TEST(exit_register_passes_fails_and_ignores);
    RUN_TEST(time_is_divided_and_can_be_set);
    RUN_TEST(interrupt_follows_both_halves_of_the_comparison);
    RUN_TEST(virt_moves_the_devices);
    RUN_TEST1(tohost_ends_the_run_even_beside_hot_data, "sw x0, 4(s0)");
    RUN_TEST1(tohost_ends_the_run_even_beside_hot_data, "j .");
    RUN_TEST1(tohost_ends_the_run_even_beside_hot_data, "1: lw a0, 8(s0); beqz a0, 1b");
    GREATEST_MAIN_END();
}
