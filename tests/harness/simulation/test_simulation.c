/* The library's promises: pausing, inspecting and observing change no count. */
#include "greatest.h"
#include "tests/harness/simulation/rig.h"

#include <stdlib.h>

static const char *const systems[] = {IDEAL, "model default", "model a3", "rtl default"};

/* Scattered accesses, calls, markers and divisions, under a timer interrupt whose handler folds
 * each interrupted address into s11. */
static const char busy[] =
    ".option rvc; la t0, handler; csrw mtvec, t0; li s10, MTIMECMP; sw x0, (s10); sw x0, 4(s10)\n"
    "li t0, 0x80; csrs mie, t0; csrsi mstatus, 8; li s0, DATA; li s1, 3000; li s2, 1\n"
    "slti x0, x0, 1\n"
    "1: li t0, 1664525; mul s2, s2, t0; addi s2, s2, 7; srli a0, s2, 15; add a0, a0, s0\n"
    "slti x0, x0, 5; lbu a1, (a0); slti x0, x0, 6; call update; andi a2, s2, 0x30; bnez a2, 2f\n"
    "divu a3, s2, a1; lw a1, 1(a0); wfi; 2: addi s1, s1, -1; bnez s1, 1b\n"
    "slti x0, x0, 2; exit 0\n"
    "update: add a1, a1, s1; sb a1, (a0); .rept 20; lw a4, 64(s0); .endr; ret\n"
    ".balign 4; handler: csrr s9, mepc; slli s8, s11, 1; add s11, s8, s9\n"
    "rdtime s9; addi s9, s9, 733; sw s9, (s10); mret";

struct ending {
    spmkit_totals whole;
    spmkit_totals region;
    uint64_t interrupted;
};

static struct ending finish(spmkit *simulation)
{
    spmkit_statistics statistics;

    spmkit_run(simulation, UINT64_MAX);
    spmkit_read_statistics(simulation, &statistics);

    struct ending ending = {statistics.whole, statistics.region, spmkit_register(simulation, 27)};

    spmkit_destroy(simulation);
    return ending;
}

TEST pausing_changes_no_count(const char *system, unsigned longest_slice_cycles)
{
    const char *elf = assemble(busy);
    struct ending expected = finish(simulate(system, elf));
    spmkit *simulation = simulate(system, elf);
    spmkit_statistics statistics = {0};
    unsigned seed = 1;
    spmkit_error error;
    uint32_t word;

    for (;;) {
        uint64_t until =
            statistics.whole.cycles + 1 + (unsigned)rand_r(&seed) % longest_slice_cycles;

        if (spmkit_run(simulation, until).stop != SPMKIT_PAUSED) {
            break;
        }
        spmkit_read_statistics(simulation, &statistics);
        ASSERT_GTE(statistics.whole.cycles, until);
        ASSERT(spmkit_peek(simulation, 0x90000000 + seed % 0x20000, &word, sizeof word, &error));
    }

    struct ending ending = finish(simulation);

    ASSERT_MEM_EQ(&expected, &ending, sizeof ending);
    PASS();
}

TEST pause_comes_at_the_first_instruction_past_the_limit(void)
{
    spmkit *simulation = simulate(IDEAL, assemble(".rept 300; mul a0, a0, a0; .endr"));

    for (uint32_t until = 0; until < 900; until += 50) {
        ASSERT_EQ(SPMKIT_PAUSED, spmkit_run(simulation, until).stop);
        ASSERT_EQ_FMT(0x80000000 + (until + 2) / 3 * 4, spmkit_register(simulation, SPMKIT_PC),
                      "%x");
    }
    ASSERT_EQ(SPMKIT_EXITED, spmkit_run(simulation, UINT64_MAX).stop);
    ASSERT_EQ(SPMKIT_EXITED, spmkit_run(simulation, UINT64_MAX).stop);
    spmkit_destroy(simulation);
    PASS();
}

struct seen {
    uint64_t loads, stores, stall_cycles, calls, returns, markers;
    uint32_t callee;
};

static void on_access(void *context, const spmkit_access *access)
{
    struct seen *seen = context;
    unsigned words = access->address % 4 + access->size_bytes > 4 ? 2 : 1;

    if (access->address >= 0x90000000) {
        *(access->write ? &seen->stores : &seen->loads) += words;
    }
    seen->stall_cycles += access->stall_cycles;
}

static void on_call(void *context, const spmkit_jump *jump)
{
    ((struct seen *)context)->calls++;
    ((struct seen *)context)->callee = jump->target;
}

static void on_return(void *context, const spmkit_jump *jump)
{
    ((struct seen *)context)->returns += jump->target < jump->pc;
}

static void on_marker(void *context, uint64_t cycle, uint32_t pc, int marker)
{
    ((struct seen *)context)->markers += cycle > 0 && pc > 0x80000000 && marker == 5;
}

TEST observers_see_everything_and_change_no_count(const char *system)
{
    const char *elf = assemble(busy);
    struct ending expected = finish(simulate(system, elf));
    spmkit *simulation = simulate(system, elf);
    struct seen seen = {0};
    spmkit_observers observers = {.on_access = on_access,
                                  .on_call = on_call,
                                  .on_return = on_return,
                                  .on_marker = on_marker,
                                  .context = &seen};
    spmkit_error error;

    ASSERT(spmkit_observe(simulation, &observers, &error));
    spmkit_run(simulation, UINT64_MAX);
    ASSERT_STR_EQ("update", spmkit_locate(simulation, seen.callee).function);

    struct ending ending = finish(simulation);

    ASSERT_MEM_EQ(&expected, &ending, sizeof ending);
    ASSERT_EQ(spmkit_counter(&ending.whole, "loads"), seen.loads);
    ASSERT_EQ(spmkit_counter(&ending.whole, "stores"), seen.stores);
    ASSERT_EQ(ending.whole.stall_cycles, seen.stall_cycles);
    ASSERT(seen.stores == 3000 && seen.calls == 3000 && seen.returns == 3000);
    ASSERT_EQ(3000, seen.markers);
    PASS();
}

TEST markers_sum_nest_and_may_stay_open(void)
{
    spmkit *simulation = simulate(
        IDEAL, assemble(".macro mark number; slti x0, x0, \\number; .endm; li s0, DATA\n"
                        "mark 2; mark 3; nop; mark 4; lw a0, (s0)\n"
                        "mark 1; mark 1; lw a0, (s0); mark 2; mark 5; nop; nop; mark 6; mark 2\n"
                        "lw a0, (s0); mark 1; mark 3; sw a0, (s0); j ."));
    spmkit_statistics statistics;

    ASSERT_EQ(SPMKIT_STUCK, spmkit_run(simulation, UINT64_MAX).stop);
    spmkit_read_statistics(simulation, &statistics);
    ASSERT(statistics.has_region);
    ASSERT_EQ(9 + 4, statistics.region.cycles);
    ASSERT_EQ(2 + 3, statistics.whole.training_cycles);
    ASSERT_EQ(3, statistics.region.training_cycles);
    ASSERT_EQ(3, statistics.region.prefetch_cycles);
    ASSERT_EQ(3, spmkit_counter(&statistics.whole, "loads"));
    ASSERT_EQ(1, spmkit_counter(&statistics.region, "loads"));
    ASSERT_EQ(1, spmkit_counter(&statistics.region, "stores"));
    spmkit_destroy(simulation);
    PASS();
}

TEST poke_reaches_data_and_running_code(const char *system)
{
    spmkit *simulation =
        simulate(system, assemble("li s0, DATA; 1: sw a0, 4(s0); addi a0, a0, 1; lw a1, (s0)\n"
                                  "loop: j 1b; expect a1, 9"));
    const uint32_t nine = 9;
    const uint32_t nop = 0x13;
    uint32_t address;
    uint32_t word;
    spmkit_error error;

    spmkit_run(simulation, 5000);
    ASSERT(spmkit_peek(simulation, 0x90000004, &word, 4, &error));
    ASSERT(word > 100 && spmkit_register(simulation, 10) - word <= 1);
    ASSERT(spmkit_poke(simulation, 0x90000000, &nine, 4, &error));
    spmkit_run(simulation, 6000);
    ASSERT(spmkit_symbol(simulation, "loop", &address));
    ASSERT(spmkit_poke(simulation, address, &nop, 4, &error));

    spmkit_outcome outcome = spmkit_run(simulation, 10000);

    ASSERT(outcome.stop == SPMKIT_EXITED && outcome.exit_code == 0);
    ASSERT_FALSE(spmkit_peek(simulation, 0x41001ffe, &word, 4, &error));
    ASSERT_FALSE(spmkit_peek(simulation, 0xfffffffe, &word, 4, &error));
    ASSERT_CONTAINS(error.message, "0xfffffffe");
    spmkit_destroy(simulation);
    PASS();
}

GREATEST_MAIN_DEFS();

int main(int argc, char **argv)
{
    GREATEST_MAIN_BEGIN();
    for (size_t i = 0; i < sizeof systems / sizeof *systems; i++) {
        RUN_TESTp(pausing_changes_no_count, systems[i], 1);
        RUN_TESTp(pausing_changes_no_count, systems[i], 400);
        RUN_TEST1(observers_see_everything_and_change_no_count, systems[i]);
        RUN_TEST1(poke_reaches_data_and_running_code, systems[i]);
    }
    RUN_TEST(pause_comes_at_the_first_instruction_past_the_limit);
    RUN_TEST(markers_sum_nest_and_may_stay_open);
    GREATEST_MAIN_END();
}
