/* `spmkit upload` against the simulated top level, from the serial pins inward. */
#include <stdint.h>

#include "greatest.h"
#include "tests/support/shell.h"

#define ON_BOARD "timeout 120 build/fpga/board "
#define UPLOAD "spmkit upload --timeout 60 --config fpga "

static const char *hello(void)
{
    static const char *elf;

    if (!elf) {
        elf = compile_firmware("hello",
                               "#include <stdio.h>\n"
                               "#include <stdlib.h>\n"
                               "int main(void) {\n"
                               "    int *numbers = malloc(100000), sum = 0, c;\n"
                               "    for (int i = 0; i < 25000; i++) numbers[i] = i;\n"
                               "    __asm__ volatile(\"\" : : \"r\"(numbers) : \"memory\");\n"
                               "    for (int i = 0; i < 25000; i++) sum += numbers[i];\n"
                               "    puts(sum == 312487500 ? \"sum ok\" : \"sum wrong\");\n"
                               "    while ((c = getchar()) != '\\n') putchar(c);\n"
                               "    return malloc(300000) ? 1 : 42;\n"
                               "}\n",
                               "");
    }
    return elf;
}

static const char *short_program(void)
{
    return "build/fpga/short.elf";
}

static const char *short_result(void)
{
    uint32_t sum = 0;

    for (uint32_t i = 0; i < 12; i++) {
        sum = sum * 0x01000193U + 0x9e3779b9U * (i + 1);
    }
    return formatted("%08x\n", sum);
}

TEST runs_a_program_with_input_output_and_status(void)
{
    /* More input than the board holds, with the protocol's escape and commands in it. */
    const char *text = "0123456789 \xffR \xff\xff \xffX abcdefghijklmnopqrstuvwxyz \xff";
    const char *input = scratch_file("input", formatted("%s\n", text));
    struct outcome outcome = shell(ON_BOARD UPLOAD "%s <%s", hello(), input);

    ASSERT_STR_EQ("", outcome.err);
    ASSERT_STR_EQ(formatted("sum ok\n%s", text), outcome.out);
    ASSERT_EQ(42, outcome.status);
    PASS();
}

TEST takes_the_board_back_from_a_program_that_prints_for_ever(void)
{
    const char *chatter = compile_firmware("chatter",
                                           "void _start(void) {\n"
                                           "    for (;;) *(volatile char *)0x41002000 = 0xff;\n"
                                           "}\n",
                                           "-nostartfiles");
    struct outcome outcome =
        shell(ON_BOARD "sh -c '" UPLOAD
                       "%s | head -c 9 >/dev/null; printf \"\\377\" >$SPMKIT_PORT; " UPLOAD "%s'",
              chatter, short_program());

    ASSERT_STR_EQ(short_result(), outcome.out);
    ASSERT_EQ(0, outcome.status);
    PASS();
}

TEST memory_has_the_configured_latency(void)
{
    const char *elf =
        compile_firmware("miss",
                         "void _start(void) {\n"
                         "    volatile unsigned *mtime = (void *)0x4101bff8;\n"
                         "    unsigned before = *mtime;\n"
                         "    (void)*(volatile unsigned *)0x80030000;\n"
                         "    unsigned cycles = *mtime - before;\n"
                         "    *(volatile unsigned *)0x41003000 = cycles << 16 | 0x3333;\n"
                         "    for (;;) {}\n"
                         "}\n",
                         "-nostartfiles");

    for (int latency = 2; latency < 200; latency *= 7) {
        int simulated =
            shell("spmkit run --config fpga --set memory.latency=%d %s", latency, elf).status;

        ASSERT(simulated > latency && simulated < latency + 20);
        ASSERT_EQ(simulated,
                  shell(ON_BOARD UPLOAD "--set memory.latency=%d %s", latency, elf).status);
    }
    PASS();
}

TEST names_what_is_wrong(void)
{
    const char *large = compile_firmware(
        "large", "char bytes[300000] = {1};\nint main(int n) { return bytes[n]; }\n", "");
    const struct {
        const char *command;
        const char *cause;
    } cases[] = {
        {formatted(ON_BOARD UPLOAD "%s", large), "do not fit the board, which has 256 KiB"},
        {formatted(ON_BOARD UPLOAD "--set spm.ways=2 %s", hello()), "spm.ways = 4, not 2"},
        {formatted(ON_BOARD UPLOAD "--config ideal %s", hello()), "spm.ideal has no hardware"},
        {ON_BOARD UPLOAD "LICENSE", "ELF"},
        {formatted(UPLOAD "--port LICENSE %s", hello()), "not a serial device"},
        {formatted(UPLOAD "--port $SCRATCH/none %s", hello()), "No such file"},
        {formatted("unset SPMKIT_PORT; " UPLOAD "%s", hello()), "--port"},
        {formatted(UPLOAD "%s -- x", hello()), "takes no arguments"},
    };

    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        struct outcome outcome = shell("%s", cases[i].command);

        ASSERT_CONTAINS(outcome.err, cases[i].cause);
        ASSERT_EQ(125, outcome.status);
    }
    PASS();
}

GREATEST_MAIN_DEFS();

int main(int argc, char **argv)
{
    GREATEST_MAIN_BEGIN();
    RUN_TEST(runs_a_program_with_input_output_and_status);
    RUN_TEST(takes_the_board_back_from_a_program_that_prints_for_ever);
    RUN_TEST(memory_has_the_configured_latency);
    RUN_TEST(names_what_is_wrong);
    GREATEST_MAIN_END();
}
