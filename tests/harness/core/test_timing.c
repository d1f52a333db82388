/* The cycles of each kind of instruction, as Ibex's RTL takes them. */
#include "greatest.h"
#include "tests/harness/simulation/rig.h"

static const struct timed {
    const char *code;
    unsigned cycles;
    unsigned instructions;
} table[] = {
    {"add a0, a0, a1; lui a0, 1; fence; csrr a0, mscratch", 4, 4},
    {"lw a0, (s0); lw a0, (s0); sb a0, (s0)", 6, 3},
    {"lh a0, 1(s0)", 2, 1},
    {"lw a0, 2(s0)", 4, 1},
    {"amoadd.w a0, a0, (s0)", 4, 1},
    {"mul a0, a0, a0", 3, 1},
    {"mulhu a0, a0, a0", 4, 1},
    {"div a0, a0, s0", 37, 1},
    {"remu a0, a0, x0", 2, 1},
    {"bnez x0, unmet", 1, 1},
    {"beqz x0, 1f; 1:", 3, 1},
    {"j 1f; 1:", 2, 1},
    {"la a0, 1f; jr a0; 1:", 4, 3},
    {"fence.i", 2, 1},
    {"j 1f; .half 0; 1: nop", 4, 2},
    {"j 1f; .half 0; 1: .half 1; nop", 4, 3},
    {"la a0, 1f; jr a0; .half 0; 1: nop", 6, 4},
    {"li a0, 100; .half 1; 1: addi a0, a0, -1; bnez a0, 1b", 2 + 99 * 5 + 2, 202},
    {".half 1; .rept 1000; nop; .endr", 1001, 1001},
    {"li a0, 50000; 1: addi a0, a0, -1; bnez a0, 1b", 2 + 49999 * 4 + 2, 100002},
    {"csrw mie, x0", 3, 1},
    {"csrci mstatus, 8", 1, 1},
    {"la a0, 1f; csrw mtvec, a0; ecall; 1:", 6, 3},
    {"la a0, 1f; csrw mepc, a0; mret; 1:", 6, 4},
};

/* The second pass runs on linked blocks and a warm lookaside. */
TEST takes_its_cycles(const struct timed *row)
{
    spmkit *simulation =
        simulate(IDEAL, assemble(formatted("li s0, DATA; li s1, 2; 9: slti x0, x0, 1; %s;"
                                           "slti x0, x0, 2; addi s1, s1, -1; beqz s1, 8f; j 9b; 8:",
                                           row->code)));
    spmkit_statistics statistics;

    ASSERT_EQ(SPMKIT_EXITED, spmkit_run(simulation, UINT64_MAX).stop);
    spmkit_read_statistics(simulation, &statistics);
    ASSERT_EQ_FMTm(row->code, 2 * (row->cycles + 1), (unsigned)statistics.region.cycles, "%u");
    ASSERT_EQ_FMTm(row->code, 2 * (row->instructions + 1), (unsigned)statistics.region.instructions,
                   "%u");
    ASSERT_EQ(0, statistics.whole.stall_cycles);
    spmkit_destroy(simulation);
    PASS();
}

TEST counters_count(void)
{
    ASSERT_STR_EQ("exit 0",
                  run_assembly(IDEAL, "csrr a0, mcycle; mul a1, a1, a1; rdcycle a1; rdinstret a2\n"
                                      "expect a0, 0; expect a1, 4; expect a2, 3\n"
                                      "li a0, -2; csrw mcycle, a0; csrr a0, mcycle; nop\n"
                                      "csrr a1, mcycleh; expect a0, -2; expect a1, 1\n"
                                      "csrwi minstret, 5; csrr a0, minstret; expect a0, 5\n"
                                      "csrwi mcountinhibit, 5; rdcycle a0; rdcycle a1\n"
                                      "sub a0, a0, a1; expect a0, 0\n"
                                      "rdinstret a0; csrwi mcountinhibit, 0; nop; rdinstret a1\n"
                                      "sub a0, a1, a0; expect a0, 1\n"));
    PASS();
}

GREATEST_MAIN_DEFS();

int main(int argc, char **argv)
{
    GREATEST_MAIN_BEGIN();
    for (size_t i = 0; i < sizeof table / sizeof *table; i++) {
        RUN_TEST1(takes_its_cycles, &table[i]);
    }
    RUN_TEST(counters_count);
    GREATEST_MAIN_END();
}
