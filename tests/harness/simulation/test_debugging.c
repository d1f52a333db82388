/* Breakpoints and steps, through the library. */
#include <stdlib.h>

#include "greatest.h"
#include "tests/harness/simulation/rig.h"

/* Misses, divisions, split jump targets, sleeps and timer interrupts. */
static const char busy[] = "la t0, handler; csrw mtvec, t0; li s2, MTIMECMP; li s3, 500\n"
                           "sw s3, 0(s2); sw zero, 4(s2); li t0, 0x80; csrw mie, t0\n"
                           "csrsi mstatus, 8; li s0, DATA; li s1, 300; .option rvc\n"
                           "loop: sw s1, 0(s0); lh a0, 3(s0); div a1, a0, s1; c.nop\n"
                           "andi a2, s1, 31; bnez a2, 1f; wfi\n"
                           "1: call step; amoadd.w a3, s1, (s0); addi s1, s1, -1; bnez s1, loop\n"
                           "exit 0; c.nop\n"
                           "step: addi s0, s0, 1000; ret\n"
                           ".balign 4; handler: addi s3, s3, 777; sw s3, 0(s2); mret";

static void count(void *retired, const spmkit_instruction *instruction)
{
    (void)instruction;
    ++*(uint64_t *)retired;
}

TEST no_way_of_debugging_changes_a_count(const char *system)
{
    const char *elf = assemble(busy);
    spmkit *plain = simulate(system, elf);
    spmkit *debugged = simulate(system, elf);
    uint64_t retired = 0;
    spmkit_statistics wanted = {0}, got = {0};
    spmkit_outcome outcome = {0};
    spmkit_error error;
    unsigned seed = 1, stops = 0;

    ASSERT_EQ(SPMKIT_EXITED, spmkit_run(plain, UINT64_MAX).stop);
    while (outcome.stop == SPMKIT_PAUSED || outcome.stop == SPMKIT_BREAKPOINT) {
        spmkit_breakpoint code = {SPMKIT_ON_EXECUTE, 0x80000030 + rand_r(&seed) % 40 * 2, 1};
        spmkit_breakpoint data = {SPMKIT_ON_LOAD, spmkit_register(debugged, 8) + 1000, 4};
        spmkit_observers observers = {.on_instruction = count, .context = &retired};

        spmkit_clear_breakpoints(debugged);
        ASSERT(spmkit_add_breakpoint(debugged, rand_r(&seed) % 4 ? code : data, &error));
        ASSERT(spmkit_observe(debugged, rand_r(&seed) % 4 ? NULL : &observers, &error));
        outcome = rand_r(&seed) % 2 ? spmkit_step(debugged)
                                    : spmkit_run(debugged, spmkit_cycle(debugged) + 200);
        if (outcome.stop == SPMKIT_BREAKPOINT && outcome.breakpoint.on == SPMKIT_ON_EXECUTE) {
            ASSERT_EQ(code.address, spmkit_register(debugged, SPMKIT_PC));
            stops++;
        }
    }
    spmkit_read_statistics(plain, &wanted);
    spmkit_read_statistics(debugged, &got);
    ASSERT_EQ(SPMKIT_EXITED, outcome.stop);
    ASSERT_GT(stops, 20);
    ASSERT_GT(retired, 100);
    ASSERT_EQ(0, memcmp(&wanted.whole, &got.whole, sizeof got.whole));
    spmkit_destroy(plain);
    spmkit_destroy(debugged);
    PASS();
}

TEST a_breakpoint_stops_each_time_and_a_watchpoint_before_the_access(void)
{
    spmkit *simulation = simulate("model cache", assemble(busy));
    spmkit_breakpoint code = {SPMKIT_ON_EXECUTE, 0, 1};
    spmkit_error error;
    uint32_t word;

    ASSERT(spmkit_symbol(simulation, "step", &code.address));
    ASSERT(spmkit_add_breakpoint(simulation, code, &error));
    for (uint32_t turn = 300; turn > 290; turn--) {
        ASSERT_EQ(SPMKIT_BREAKPOINT, spmkit_run(simulation, UINT64_MAX).stop);
        ASSERT_EQ(turn, spmkit_register(simulation, 9));
    }
    ASSERT(spmkit_remove_breakpoint(simulation, code, &error));
    ASSERT(!spmkit_remove_breakpoint(simulation, code, &error));

    uint32_t address = spmkit_register(simulation, 8) + 5000;

    ASSERT(spmkit_add_breakpoint(simulation, (spmkit_breakpoint){SPMKIT_ON_STORE, address + 3, 1},
                                 &error));
    ASSERT_EQ(address + 3, spmkit_run(simulation, UINT64_MAX).breakpoint.address);
    ASSERT(spmkit_peek(simulation, address, &word, sizeof word, &error) && word == 0);
    ASSERT_EQ(SPMKIT_PAUSED, spmkit_step(simulation).stop);
    ASSERT(spmkit_peek(simulation, address, &word, sizeof word, &error) && word == 287);
    ASSERT(!spmkit_set_register(simulation, 40, 0, &error));
    spmkit_destroy(simulation);
    PASS();
}

GREATEST_MAIN_DEFS();

int main(int argc, char **argv)
{
    GREATEST_MAIN_BEGIN();
    RUN_TEST1(no_way_of_debugging_changes_a_count, "model default");
    RUN_TEST1(no_way_of_debugging_changes_a_count, "lockstep default");
    RUN_TEST(a_breakpoint_stops_each_time_and_a_watchpoint_before_the_access);
    GREATEST_MAIN_END();
}
