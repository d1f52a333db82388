/* Exceptions, interrupts, sleep, and programs that wait for ever. */
#include "greatest.h"
#include "tests/harness/simulation/rig.h"

#define TIMER_AT(ticks)                                                                            \
    "li t0, MTIMECMP; li t1, " #ticks "; sw t1, (t0); sw x0, 4(t0); li t1, 0x80; csrs mie, t1\n"

static const struct exception {
    const char *code; /* traps at `here` */
    unsigned cause;
    const char *value;
} exceptions[] = {
    {"here: .word 0xffffffff", 2, "0xffffffff"},
    {"here: .half 0x8002, 1", 2, "0x8002"},
    {"here: csrr a0, satp", 2, "0x18002573"},
    {"here: csrw mhartid, a0", 2, "0xf1451073"},
    {"here: ebreak", 3, "0"},
    {"here: ecall", 11, "0"},
    {"here: lw a0, 8(x0)", 5, "8"},
    {"li a1, 4095; here: sb a0, (a1)", 7, "4095"},
    {"li a1, DIRECT - 2; here: lw a0, (a1)", 5, "DIRECT"},
    {"li a1, UART + 8; here: lw a0, (a1)", 5, "UART + 8"},
    {"li a1, DATA + 2; here: lr.w a0, (a1)", 4, "DATA + 2"},
    {"li a1, DATA + 1; here: amoor.w a0, a0, (a1)", 6, "DATA + 1"},
    {"here: amoor.w a0, a0, (x0)", 7, "0"},
    {".set here, 16; jr 16(x0)", 1, "16"},
};

/* In vectored mode, exceptions still go to the base. */
TEST exception_reaches_the_handler(const struct exception *row)
{
    const char *text = formatted("la t0, handler + 1; csrw mtvec, t0; csrsi mstatus, 8; li a0, 5\n"
                                 "%s; exit 1\n"
                                 "handler: csrr t0, mcause; expect t0, %u\n"
                                 "csrr t0, mtval; expect t0, %s\n"
                                 "csrr t0, mepc; expect t0, here\n"
                                 "csrr t0, mstatus; expect t0, 0x1880; expect a0, 5\n",
                                 row->code, row->cause, row->value);

    ASSERT_STR_EQ("exit 0", run_assembly(IDEAL, text));
    PASS();
}

TEST program_passes(const char *text)
{
    ASSERT_STR_EQ("exit 0", run_assembly(IDEAL, text));
    PASS();
}

static const char csr_operations[] =
    "li a1, 0xf0; csrw mscratch, a1; csrrsi a0, mscratch, 3; expect a0, 0xf0\n"
    "csrrc a1, mscratch, a1; expect a1, 0xf3; csrrwi a0, mscratch, 9; expect a0, 3\n"
    "li a1, -1; csrw mie, a1; csrr a0, mie; expect a0, 0x888\n"
    "csrw mepc, a1; csrr a0, mepc; expect a0, -2; csrr a0, misa; expect a0, 0x40001105\n"
    "csrw pmpaddr0, a1; csrr a0, pmpaddr0; expect a0, 0; csrr a0, mhartid; expect a0, 0\n"
    "la a0, 1f; csrw mepc, a0; li a0, 0x80; csrw mstatus, a0; mret; exit 1\n"
    "1: csrr a0, mstatus; expect a0, 0x1888\n";

/* The additions start in cycle 16, so the one in cycle 1000 is the 985th. */
static const char interrupt_comes_between_two_instructions[] =
    "la t0, handler; csrw mtvec, t0\n" TIMER_AT(1000) "csrsi mstatus, 8\n"
                                                      ".rept 2000; addi a0, a0, 1; .endr; exit 1\n"
                                                      "handler: csrr t0, mcycle; expect t0, 1004\n"
                                                      "expect a0, 985\n"
                                                      "csrr t0, mcause; expect t0, 0x80000007\n";

static const char software_interrupt_is_vectored_and_first[] =
    "la t0, table + 1; csrw mtvec, t0; csrsi mie, 8\n" TIMER_AT(0) /* both are pending */
    "li s0, MSIP; li t0, 1; sw t0, (s0); csrr t0, mip; expect t0, 0x88\n"
    "csrsi mstatus, 8; after: exit 1\n"
    "table: .rept 3; j unmet; .endr; j 1f; .rept 3; j unmet; .endr; j 2f\n"
    "1: li a0, 1; sw x0, (s0); mret\n"
    "2: expect a0, 1; csrr t0, mepc; expect t0, after\n";

static const char wfi_wakes_without_a_trap[] =
    TIMER_AT(150000000) "wfi; csrr t0, mcycle; expect t0, 150000002\n";

static const char jump_to_itself_waits_for_the_timer[] =
    "la t0, handler; csrw mtvec, t0\n" TIMER_AT(100000017) /* 11 instructions, to cycle 17 */
    "csrsi mstatus, 8; j .\n"
    "handler: csrr t0, minstret; expect t0, 50000012\n";

static const char polling_the_timer_is_not_stuck[] =
    TIMER_AT(5000000) "1: csrr t0, mip; beqz t0, 1b\n";

static const char long_computation_is_not_stuck[] =
    "li a0, 2000000; 1: addi a0, a0, -1; bnez a0, 1b\n";

TEST is_stuck(const char *text, const char *cause)
{
    const char *result = run_assembly(IDEAL, text);

    ASSERT_CONTAINS(result, "stuck: the program waits forever");
    ASSERT_CONTAINS(result, cause);
    ASSERT_CONTAINS(result, " in _start (");
    PASS();
}

GREATEST_MAIN_DEFS();

int main(int argc, char **argv)
{
    GREATEST_MAIN_BEGIN();
    for (size_t i = 0; i < sizeof exceptions / sizeof *exceptions; i++) {
        RUN_TEST1(exception_reaches_the_handler, &exceptions[i]);
    }
    RUN_TEST1(program_passes, csr_operations);
    RUN_TEST1(program_passes, interrupt_comes_between_two_instructions);
    RUN_TEST1(program_passes, software_interrupt_is_vectored_and_first);
    RUN_TEST1(program_passes, wfi_wakes_without_a_trap);
    RUN_TEST1(program_passes, jump_to_itself_waits_for_the_timer);
    RUN_TEST1(program_passes, polling_the_timer_is_not_stuck);
    RUN_TEST1(program_passes, long_computation_is_not_stuck);
    RUN_TESTp(is_stuck, "wfi", "mie does not enable");
    RUN_TESTp(is_stuck, "li t0, 0x80; csrs mie, t0; wfi", "never reach mtimecmp");
    RUN_TESTp(is_stuck, TIMER_AT(500) "j .", "mstatus.MIE");
    RUN_TESTp(is_stuck, TIMER_AT(500) "1: wfi; j 1b", "mstatus.MIE");
    RUN_TESTp(is_stuck, "li s0, DATA; 1: lw a0, (s0); beqz a0, 1b", "a loop that changes nothing");
    GREATEST_MAIN_END();
}
