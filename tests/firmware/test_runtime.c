#include "greatest.h"
#include "tests/support/shell.h"

#define RUN "cd \"$SCRATCH\" && spmkit run --config ideal "

static const char *build(const char *name, const char *options)
{
    return compile_firmware(name, formatted("#include <%s.c>\n", name),
                            formatted("-I tests/firmware/programs %s", options));
}

/* "endings.c:LINE", for the line with this comment. */
static const char *place_of(const char *comment)
{
    struct outcome found =
        shell("grep -nF '/* %s */' tests/firmware/programs/endings.c | cut -d: -f1 | tr -d '\\n'",
              comment);
    return formatted("endings.c:%s", found.out);
}

TEST the_c_library_works(const char *options)
{
    struct outcome run = shell(RUN "--set memory.size=1M %s", build("library", options));

    ASSERT_STR_EQ("ok\n", run.out);
    ASSERT_EQ(0, run.status);
    PASS();
}

TEST the_heap_keeps_blocks_apart_in_constant_time(void)
{
    struct outcome run = shell(RUN "--set memory.size=1M %s", build("heap", "-fno-builtin"));

    ASSERT_STR_EQ("ok\n", run.out);
    ASSERT_CONTAINS(run.err, "already free");
    ASSERT_EQ(134, run.status);
    PASS();
}

TEST a_read_of_standard_input_passes_line_ends(void)
{
    const char *program = compile_firmware(
        "raw", "#include <unistd.h>\nint main(void) { char b[50]; return read(0, b, 50); }", "");

    ASSERT_EQ(50, shell("spmkit run --config ideal %s <Makefile", program).status);
    ASSERT_EQ(50, shell("seq 100 | spmkit run --config ideal %s", program).status);
    PASS();
}

TEST files_work(void)
{
    struct outcome run =
        shell("cd \"$SCRATCH\" && spmkit run --config cache %s", build("files", ""));

    ASSERT_STR_EQ("ok\n", run.out);
    ASSERT_STR_EQ("kept", file_contents(scratch_path("unflushed.txt"), NULL));
    ASSERT_STR_EQ("moved", file_contents(scratch_path("redirected.txt"), NULL));
    PASS();
}

TEST arguments_and_streams_arrive_whole(void)
{
    struct outcome run =
        shell("cd \"$SCRATCH\" && printf 'in\\377\\nput' | spmkit run --config ideal "
              "endings.elf -- echo 'a  b' '' '--x=\"'");

    ASSERT_STR_EQ("before[a  b][][--x=\"]", run.out);
    ASSERT_EQ(run.err, strstr(run.err, "in\377\nput"));
    PASS();
}

TEST ends_with(const char *arguments, int status, const char *cause, const char *place)
{
    struct outcome run = shell(RUN "endings.elf -- %s", arguments);

    ASSERT_EQ_FMT(status, run.status, "%d");
    ASSERT_STR_EQ("before", run.out);
    ASSERT_CONTAINS(run.err, cause);
    ASSERT_CONTAINS(run.err, place);
    PASS();
}

TEST the_stack_follows_memory_unless_it_is_given(void)
{
    ASSERT_EQ(0, shell(RUN "--set memory.size=1M endings.elf -- deep 240").status);
    ASSERT_EQ(125, shell(RUN "--set memory.size=1M endings.elf -- deep 270").status);

    const char *program =
        compile_firmware("roomy", "#include \"tests/firmware/programs/endings.c\"\n",
                         "-I. -Wl,--defsym=__stack_size=32M");
    ASSERT_EQ(1, shell(RUN "%s -- huge", program).status);
    PASS();
}

TEST static_data_must_fit(void)
{
    const char *program =
        compile_firmware("wide", "volatile char a[2 << 20]; int main(void) { return a[9]; }", "");
    struct outcome run = shell(RUN "--set memory.size=1M %s", program);

    ASSERT_EQ(125, run.status);
    ASSERT_CONTAINS(run.err, "raise memory.size");
    ASSERT_EQ(0, shell(RUN "--set memory.size=4M %s", program).status);
    PASS();
}

TEST a_program_can_handle_interrupts(void)
{
    const char *program = compile_firmware(
        "timer",
        "#include <spm.h>\n"
        "#define MTIMECMP ((volatile uint32_t *)0x41014000)\n"
        "static volatile int ticks;\n"
        "__attribute__((interrupt)) void spm_timer_interrupt(void) { MTIMECMP[1] = -1; ticks = 9; "
        "}\n"
        "int main(void) {\n"
        "    MTIMECMP[0] = 50000; MTIMECMP[1] = 0;\n"
        "    __asm__ volatile(\"csrs mie, %0; csrsi mstatus, 8; wfi\" : : \"r\"(0x80));\n"
        "    return ticks;\n"
        "}\n",
        "");

    ASSERT_EQ(9, shell(RUN "%s", program).status);
    PASS();
}

/* With the mailbox moved away from a stripped program, the runtime finds zeros in its place, as on
 * a board. */
TEST without_a_host_it_uses_the_uart(void)
{
    const char *program = compile_firmware(
        "board",
        "#include <stdio.h>\n#include <stdlib.h>\n"
        "int main(int argc, char **argv) {\n"
        "    void *volatile large = malloc(1 << 17), *volatile small = malloc(1 << 15);\n"
        "    int byte = getchar();\n"
        "    printf(\"%d %c %d %d %d\\n\", argc, byte, !large, !small, !fopen(\"x\", \"w\"));\n"
        "    return byte == 't' ? *(int *volatile)large : 3;\n"
        "}\n",
        "");
    const char *run = "spmkit run --config ideal --set map.mailbox=0x41005000";

    ASSERT_CONTAINS(shell("%s %s", run, program).err, "-Wl,--defsym=__spm_mailbox=0x41005000");
    ASSERT_EQ(0, shell("riscv64-unknown-elf-strip %s", program).status);

    struct outcome normal = shell("echo q | %s %s", run, program);
    ASSERT_STR_EQ("1 q 1 0 1\n", normal.out);
    ASSERT_EQ(3, normal.status);

    struct outcome trapped = shell("echo t | %s %s", run, program);
    ASSERT_CONTAINS(trapped.out, "unhandled trap: mcause 0x00000005, mepc 0x8000");
    ASSERT_EQ(125, trapped.status);
    PASS();
}

GREATEST_MAIN_DEFS();

int main(int argc, char **argv)
{
    GREATEST_MAIN_BEGIN();
    build("endings", "");
    RUN_TEST1(the_c_library_works, "");
    RUN_TEST1(the_c_library_works, "-march=rv32i -Os -flto");
    RUN_TEST(the_heap_keeps_blocks_apart_in_constant_time);
    RUN_TEST(a_read_of_standard_input_passes_line_ends);
    RUN_TEST(files_work);
    RUN_TEST(arguments_and_streams_arrive_whole);
    RUN_TESTp(ends_with, "7", 7, "", "");
    RUN_TESTp(ends_with, "-1", 255, "", "");
    RUN_TESTp(ends_with, "abort", 134, "", "");
    RUN_TESTp(ends_with, "assert", 134, "argc == 99", "endings.c");
    RUN_TESTp(ends_with, "null", 125, "read_null", place_of("null"));
    RUN_TESTp(ends_with, "illegal", 125, "illegal instruction", place_of("illegal"));
    RUN_TESTp(ends_with, "deep 8000", 0, "", "");
    RUN_TESTp(ends_with, "deep 9000", 125, "stack overflow", "recurse");
    RUN_TESTp(ends_with, "huge", 125, "stack overflow", "huge_frame");
    RUN_TEST(the_stack_follows_memory_unless_it_is_given);
    RUN_TEST(static_data_must_fit);
    RUN_TEST(a_program_can_handle_interrupts);
    RUN_TEST(without_a_host_it_uses_the_uart);
    GREATEST_MAIN_END();
}
