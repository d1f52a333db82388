#include "greatest.h"
#include "tests/support/shell.h"

#define CC "cd \"$SCRATCH\" && spmkit cc "
#define THEN_RUN " -o a.elf && spmkit run --config ideal a.elf"

TEST builds_and_runs(const char *command)
{
    struct outcome run = shell(CC "%s" THEN_RUN, command);

    ASSERT_EQm(run.err, 6, run.status);
    ASSERT_STR_EQ("6.0\n", run.out);
    PASS();
}

TEST stops_early_when_asked(void)
{
    struct outcome defaults = shell(CC "-E -dM 'my main.c'");
    ASSERT_CONTAINS(defaults.out, "__OPTIMIZE__");
    ASSERT_CONTAINS(defaults.out, "__riscv_compressed");
    ASSERT_FALSE(strstr(defaults.out, "__riscv_atomic"));
    ASSERT_STR_EQ("", defaults.err);

    ASSERT_FALSE(strstr(shell(CC "-O0 -E -dM 'my main.c'").out, "__OPTIMIZE__"));
    ASSERT_CONTAINS(shell(CC "-march=rv32imafc -mabi=ilp32f -S twice.c -o -").out, "fadd.s");
    PASS();
}

TEST rv32i_holds_no_other_instruction(void)
{
    struct outcome listing = shell(CC "-march=rv32i 'my main.c' twice.c -o a.elf && "
                                      "riscv64-unknown-elf-objdump -d -M no-aliases a.elf | "
                                      "grep -cE '\t(c\\.|mul|div|rem)'");

    ASSERT_STR_EQ("0\n", listing.out);
    PASS();
}

TEST takes_a_program_with_its_own_start_and_script(void)
{
    scratch_file("own.ld", "SECTIONS { .text 0x20000000 : { *(.text) } }\n");
    scratch_file("own.S",
                 ".globl _start\n_start: li a0, 0x53333\nli a1, 0x41003000\nsw a0, (a1)\n");

    ASSERT_EQ(5, shell(CC "-nostdlib -T own.ld own.S" THEN_RUN).status);
    ASSERT_EQ(5, shell(CC "-nostartfiles -Wl,-T,own.ld own.S" THEN_RUN).status);
    ASSERT_EQ(5, shell(CC "-nostartfiles own.S" THEN_RUN).status);
    PASS();
}

/* picolibc's script, for 64 KiB of RAM of which the stack has 4. */
TEST keeps_to_the_memory_of_a_script(void)
{
    scratch_file("board.ld", "__flash = 0x80000000; __flash_size = 0x20000;\n"
                             "__ram = 0x80100000; __ram_size = 0x10000; __stack_size = 0x1000;\n"
                             "INCLUDE picolibc.ld\n");
    scratch_file(
        "room.c",
        "#include <stdio.h>\n#include <stdlib.h>\n"
        "int deep(int n) { volatile char a[99]; a[0] = 0; return n ? deep(n - 1) + a[0] : 0; }\n"
        "int main(int argc, char **argv) {\n"
        "    char *last = 0;\n"
        "    for (char *next; (next = malloc(100));) last = next;\n"
        "    printf(\"%x %x %s\\n\", (unsigned)&argc >> 12, (unsigned)last >> 12, argv[1]);\n"
        "    return deep(atoi(argv[1]));\n"
        "}\n");

    struct outcome fits = shell(CC "-T board.ld room.c" THEN_RUN " -- 20");
    struct outcome overflows = shell(CC "-T board.ld room.c" THEN_RUN " -- 40");

    ASSERT_STR_EQ("8010f 8010e 20\n", fits.out);
    ASSERT_EQm(fits.err, 0, fits.status);
    ASSERT_CONTAINS(overflows.err, "stack overflow");
    PASS();
}

TEST fails_with(const char *arguments, const char *cause)
{
    struct outcome run = shell(CC "%s", arguments);

    ASSERT_EQ(1, run.status);
    ASSERT_CONTAINS(run.err, cause);
    PASS();
}

GREATEST_MAIN_DEFS();

int main(int argc, char **argv)
{
    GREATEST_MAIN_BEGIN();
    scratch_file("my main.c", "#include <stdio.h>\nfloat twice(float);\n"
                              "int main(void) { printf(\"%.1f\\n\", twice(3)); return 6; }\n");
    scratch_file("twice.c", "#include <spm_dma.h>\n#include <spm_markov.h>\n#include <time.h>\n"
                            "float twice(float x) { return spm_cycles() ? x + x : 0; }\n");
    scratch_file("bad.c", "int main(void) { return missing; }\n");
    RUN_TEST1(builds_and_runs, "'my main.c' twice.c -lm");
    RUN_TEST1(builds_and_runs, "-c twice.c && spmkit cc -O0 'my main.c' twice.o");
    RUN_TEST1(builds_and_runs, "-std=c99 -pedantic -Wall -Werror -flto 'my main.c' twice.c");
    RUN_TEST1(builds_and_runs, "-march=rv32imac_zicsr_zifencei 'my main.c' twice.c");
    RUN_TEST1(builds_and_runs, "-march=rv32ic --specs=picolibc.specs 'my main.c' twice.c");
    RUN_TEST1(builds_and_runs, "--oslib=semihost --crt0=semihost 'my main.c' twice.c");
    RUN_TEST(stops_early_when_asked);
    RUN_TEST(rv32i_holds_no_other_instruction);
    RUN_TEST(takes_a_program_with_its_own_start_and_script);
    RUN_TEST(keeps_to_the_memory_of_a_script);
    RUN_TESTp(fails_with, "--config=ddr -c twice.c", "unrecognized command-line option");
    RUN_TESTp(fails_with, "--engine rtl 'my main.c' twice.c", "--engine");
    RUN_TESTp(fails_with, "bad.c", "bad.c:1:");
    RUN_TESTp(fails_with, "twice.c", "undefined reference to `main'");
    RUN_TESTp(fails_with, "-march=rv32gc twice.c", "RV32IMAC");
    RUN_TESTp(fails_with, "", "Usage: spmkit cc");
    GREATEST_MAIN_END();
}
