/* What a user is told when a program goes wrong. */
#include "greatest.h"
#include "tests/harness/simulation/rig.h"

/* The fault is in line 3, and the call in line 4. */
static const char *source_with(const char *body)
{
    return formatted(
        "#include <stdio.h>\n"
        "volatile int zero, large = 1 << 26; void use(volatile void *p) { zero = 0; }\n"
        "__attribute__((noipa)) int culprit(int n) { %s; return n + zero; }\n"
        "int main(void) { return culprit(zero) + 1; }\n",
        body);
}

static const struct fault {
    const char *body;
    const char *cause;
} faults[] = {
    {"n = *(volatile int *)(n + 8)", "null access: load from 0x00000008 at pc 0x8"},
    {"*(volatile char *)n = 1", "null access: store to 0x00000000"},
    {"((void (*)(void))n)()", "null access: jump to 0x00000000"},
    {"n = __builtin_strlen((char *)n)", "in strlen"},
    {"n = fgetc((FILE *)n)", "null access: load"},
    {"n = fscanf((FILE *)n, \"%d\", &n)", "null access: load"},
    {"n = printf(\"%d %s\", n, (char *)n + 4)", "in strnlen"},
    {"*(volatile int *)0x40000000 = 1", "bus error: store to 0x40000000 (past the direct ways"},
    {"__asm__(\".word 0xffffffff\")", "illegal instruction 0xffffffff"},
    {"__asm__(\".word 0x00a57553\")", "floating point"},
    {"__builtin_trap()", "ebreak"},
    {"volatile char frame[100]; frame[0] = culprit(n + 1)", "stack overflow"},
    {"volatile char frame[40 << 20]; frame[n] = 1", "stack overflow"},
    {"volatile char frame[large]; frame[n] = 1", "stack overflow"},
};

TEST fault_names_its_cause_function_and_line(const struct fault *row)
{
    const char *result = run_elf(IDEAL, compile_firmware("fault", source_with(row->body), "-w"));

    ASSERT_CONTAINS(result, "trapped: ");
    ASSERT_CONTAINS(result, row->cause);
    ASSERT_CONTAINS(result, " in culprit (");
    ASSERT_CONTAINS(result, "fault.c:3)");
    ASSERT_EQ(NULL, strchr(result, '\n'));
    PASS();
}

static const char *build_with_stock_picolibc(const char *body)
{
    const char *elf = scratch_path("stock.elf");

    shell("riscv64-unknown-elf-gcc -march=rv32imac -mabi=ilp32 -w -g --specs=picolibc.specs "
          "--oslib=semihost --crt0=semihost %s -o %s",
          scratch_file("stock.c", source_with(body)), elf);
    return elf;
}

/* Its link script sets only 2 KiB aside, but the stack may grow through the unused heap. */
TEST stock_picolibc_overflows_only_into_its_data(void)
{
    ASSERT_STR_EQ("exit 1", run_elf(IDEAL, build_with_stock_picolibc("char a[8000]; use(a)")));
    ASSERT_CONTAINS(run_elf(IDEAL, build_with_stock_picolibc("culprit(n)")), "stack overflow");
    PASS();
}

TEST switching_stacks_is_no_overflow(void)
{
    const char *text =
        ".globl __bss_end; .set __bss_end, DATA + 0x800; .set __stack, DATA + 0x10000\n"
        "li sp, __stack; addi sp, sp, -16; li a0, DATA; mv sp, a0; addi sp, sp, -16\n"
        "lui sp, %hi(DATA + 0x1000); addi sp, sp, -2048; exit 3";
    const char *below =
        ".globl __bss_end; .set __bss_end, DATA - 32; .set __stack, DATA + 0x10000\n"
        "lui sp, %hi(DATA); addi sp, sp, -32; addi sp, sp, -64; exit 3";

    ASSERT_STR_EQ("exit 3", run_assembly(IDEAL, text));
    ASSERT_STR_EQ("exit 3", run_assembly(IDEAL, below));
    PASS();
}

TEST program_without_a_handler_stops_at_the_trap(void)
{
    ASSERT_CONTAINS(run_assembly(IDEAL, "nop\nlabel: ecall"), "at pc 0x80000004 in label (");
    ASSERT_CONTAINS(run_assembly(IDEAL, "nop\nlabel: ecall"), "program.s:2)");
    ASSERT_STR_EQ("trapped: null access: load from 0x00000000 at pc 0x80000000",
                  run_elf(IDEAL, assemble_with("lw a0, (x0)", "-s")));
    PASS();
}

TEST broken_handler_reports_the_first_trap(void)
{
    const char *result = run_assembly(IDEAL, "li a0, DATA; csrw mtvec, a0; sw a0, 4(x0)");

    ASSERT_CONTAINS(result, "store to 0x00000004 at pc 0x80000008");
    ASSERT_CONTAINS(result, "mtvec points at 0x90000000");
    PASS();
}

GREATEST_MAIN_DEFS();

int main(int argc, char **argv)
{
    GREATEST_MAIN_BEGIN();
    for (size_t i = 0; i < sizeof faults / sizeof *faults; i++) {
        RUN_TEST1(fault_names_its_cause_function_and_line, &faults[i]);
    }
    RUN_TEST(stock_picolibc_overflows_only_into_its_data);
    RUN_TEST(switching_stacks_is_no_overflow);
    RUN_TEST(program_without_a_handler_stops_at_the_trap);
    RUN_TEST(broken_handler_reports_the_first_trap);
    GREATEST_MAIN_END();
}
