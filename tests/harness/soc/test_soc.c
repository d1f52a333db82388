/* The `soc` engine, and through it the C core's timing: Ibex's own RTL is the reference. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#include "greatest.h"
#include "tests/support/json.h"
#include "tests/support/shell.h"

enum {
    RANDOM_PROGRAMS = 4,
    RANDOM_STEPS = 3000
};

/* Runs the program twice, and requires the same output, status, cycles and counters. */
static enum greatest_test_res same_runs(const char *first, const char *second, const char *rest)
{
    struct outcome expected =
        shell("spmkit run -q --json $SCRATCH/expected.json %s %s", first, rest);
    struct outcome actual = shell("spmkit run -q --json $SCRATCH/actual.json %s %s", second, rest);
    json_t *expected_report = scratch_json("expected.json");
    json_t *actual_report = scratch_json("actual.json");

    ASSERT_STR_EQ(expected.out, actual.out);
    ASSERT_EQm(expected.err, 0, expected.status);
    ASSERT_EQm(actual.err, 0, actual.status);

    const char *figures[] = {"instructions", "stall_cycles", "cycles"};

    for (size_t i = 0; i < sizeof figures / sizeof *figures; i++) {
        ASSERT_EQ_FMT(number_at(expected_report, figures[i]), number_at(actual_report, figures[i]),
                      "%.0f");
    }
    ASSERT(json_equal(json_at(expected_report, "counters"), json_at(actual_report, "counters")));

    json_t *region = json_at(expected_report, "region");

    ASSERT(region == NULL || json_equal(region, json_at(actual_report, "region")));
    PASS();
}

static enum greatest_test_res same_as_rtl(const char *rest)
{
    return same_runs("--engine rtl", "--engine soc", rest);
}

static const char *interrupts_program(void)
{
    return compile_firmware("interrupts",
                            file_contents("tests/harness/soc/programs/interrupts.c", NULL), "");
}

/* Every kind of instruction after every other, in both lengths and at both alignments. `$` stands
 * for a register, `@` for any offset and `#` for an aligned one. */
static void write_random_step(FILE *file, unsigned *seed)
{
    static const char *const steps[] = {
        "add $, $, $",
        "addi $, $, @",
        "add s1, s1, $",
        "li $, 0",
        "lui $, @",
        "mul $, $, $",
        "mulhu $, $, $",
        "div $, $, $",
        "remu $, $, $",
        "lw $, #(s0)",
        "sw $, #(s0)",
        "lw $, @(s0)",
        "sw $, @(s0)",
        "lh $, @(s0)",
        "sh $, @(s0)",
        "sb $, @(s0)",
        "addi s0, s0, 1092",
        "beqz $, 1f; nop; 1:",
        "bltu $, $, 1f; xor $, $, $; 1:",
        "j 1f; nop; 1:",
        "la t0, 1f; jalr t0; 1:",
        "li t0, 2; 1: addi t0, t0, -1; bnez t0, 1b",
        "csrr $, minstret",
        "csrr $, mcycle",
        "csrw mscratch, $",
        "csrw mie, zero",
        "csrci mstatus, 8",
        "fence",
        "fence.i",
    };

    fputs(rand_r(seed) % 2 ? ".option rvc; " : ".option norvc; ", file);
    for (const char *c = steps[(size_t)rand_r(seed) % (sizeof steps / sizeof *steps)]; *c; c++) {
        if (*c == '$') {
            fprintf(file, "a%d", rand_r(seed) % 6);
        } else if (*c == '@' || *c == '#') {
            fprintf(file, "%d", rand_r(seed) % 128 & (*c == '#' ? ~3 : ~0));
        } else {
            fputc(*c, file);
        }
    }
    fputc('\n', file);
}

TEST random_instructions_take_the_same_cycles(void)
{
    for (unsigned program = 1; program <= RANDOM_PROGRAMS; program++) {
        FILE *file = fopen(scratch_path("random.S"), "w");
        unsigned seed = program;

        ASSERT(file);
        fputs(".globl _start\n_start: li s0, 0x80100000\n", file);
        for (int step = 0; step < RANDOM_STEPS; step++) {
            write_random_step(file, &seed);
        }
        fputs("li t0, 0x41002000; 1: ori t1, s1, 0x40; sb t1, 0(t0); srli s1, s1, 6; bnez s1, 1b\n"
              "li t0, 0x41003000; li t1, 0x5555; sw t1, 0(t0); 1: j 1b\n",
              file);
        fclose(file);
        ASSERT_STR_EQ(
            "", shell("spmkit cc -nostartfiles $SCRATCH/random.S -o $SCRATCH/random.elf").err);
        CHECK_CALL(same_as_rtl("$SCRATCH/random.elf"));
    }
    PASS();
}

TEST traps_interrupts_and_devices_agree(void)
{
    const char *input = scratch_file("input", "typed");

    CHECK_CALL(same_as_rtl(formatted("%s <%s", interrupts_program(), input)));
    PASS();
}

TEST a_workload_takes_the_same_cycles(void)
{
    CHECK_CALL(same_as_rtl("build/firmware/workloads/store.elf"));
    PASS();
}

TEST leaping_changes_no_count(void)
{
    CHECK_CALL(same_runs("--engine soc --every-cycle", "--engine soc", interrupts_program()));
    PASS();
}

TEST runs_code_that_it_wrote(void)
{
    const char *elf = compile_firmware("patch",
                                       "static unsigned code[2] = {0, 0x00008067};\n"
                                       "int main(void) {\n"
                                       "    for (unsigned i = 1; i < 4; i++) {\n"
                                       "        code[0] = i << 20 | 0x513; /* li a0, i */\n"
                                       "        __asm__ volatile(\"fence.i\" : : : \"memory\");\n"
                                       "        if (((unsigned (*)(void))code)() != i) return 1;\n"
                                       "    }\n"
                                       "}\n",
                                       "");

    CHECK_CALL(same_as_rtl(elf));
    PASS();
}

TEST tells_why_a_program_stops(void)
{
    const struct {
        const char *source;
        const char *options;
        int status;
        const char *message;
    } cases[] = {
        {"int main(void) { return 7; }", "", 7, ""},
        {"int main(void) { return *(volatile int *)8; }", "", 125, "null"},
        {"void _start(void) { __asm__(\".word -1\"); }", "-nostartfiles", 125, "illegal"},
        {"int main(int n) { volatile char a[9 << 20]; return a[n]; }", "", 125, "stack overflow"},
        {"int main(void) { for (;;) {} }", "", 125, "waits forever"},
        {"int main(void) { __asm__(\"wfi\"); }", "", 125, "waits forever"},
        {"int main(void) { for (volatile int i = 0;; i++) {} }", "", 124, "cycle"},
        {"int main(void) { __asm__(\".option norvc; slli x0, x0, 31; ebreak; srai x0, x0, 7\"); }",
         "", 125, "no semihosting"},
        {"int main(void) { __asm__(\"csrw mtvec, %0; ecall\" : : \"r\"(0x80000004)); }", "", 125,
         "256-byte boundary"},
        {"volatile long long tohost; void _start(void) { tohost = 9 << 1 | 1; for (;;) {} }",
         "-nostartfiles -mno-relax", 9, ""},
    };

    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        struct outcome outcome = shell("spmkit run -q --engine soc --max-cycles 100000 %s",
                                       compile_firmware("stop", cases[i].source, cases[i].options));

        ASSERT_CONTAINS(outcome.err, cases[i].message);
        ASSERT_EQm(cases[i].source, cases[i].status, outcome.status);
    }
    PASS();
}

GREATEST_MAIN_DEFS();

int main(int argc, char **argv)
{
    GREATEST_MAIN_BEGIN();
    RUN_TEST(random_instructions_take_the_same_cycles);
    RUN_TEST(traps_interrupts_and_devices_agree);
    RUN_TEST(a_workload_takes_the_same_cycles);
    RUN_TEST(leaping_changes_no_count);
    RUN_TEST(runs_code_that_it_wrote);
    RUN_TEST(tells_why_a_program_stops);
    GREATEST_MAIN_END();
}
