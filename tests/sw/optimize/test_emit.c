/* What --emit writes goes into a build that knows nothing of spmkit: plain gcc, picolibc's own
 * start-up code and system calls, and a linker script with memory regions. */
#include <stdlib.h>

#include "greatest.h"
#include "tests/support/json.h"
#include "tests/support/shell.h"
#include "tests/sw/optimize/random_loops.h"

#define IN_SCRATCH "cd $SCRATCH && "

static const char script[] =
    "MEMORY { flash (rx) : ORIGIN = 0x10000000, LENGTH = 1M\n"
    "         ram (rw) : ORIGIN = 0x20000000, LENGTH = 16M }\n"
    "ENTRY(_start)\n"
    "SECTIONS {\n"
    "  .text : { KEEP(*(.text.init.enter)) *(.text .text.* .rodata .rodata.* .srodata*) } > flash\n"
    "  .data : ALIGN(8) { __data_start = .; *(.data .data.* .sdata .sdata.*) } > ram AT> flash\n"
    "  __data_source = LOADADDR(.data); __data_size = SIZEOF(.data); __global_pointer$ = .;\n"
    "  .bss (NOLOAD) : { __bss_start = .; . = ALIGN(16); __tls_base = .; . += 64;\n"
    "                    *(.sbss .sbss.* .bss .bss.* COMMON) . = ALIGN(16); } > ram\n"
    "  __bss_size = SIZEOF(.bss); __heap_start = .; __stack = ORIGIN(ram) + LENGTH(ram);\n"
    "  __heap_end = __stack - 1M;\n"
    "  __spm_memory_start = ORIGIN(ram); __spm_memory_end = __stack;\n"
    "  /DISCARD/ : { *(.init_array*) }\n"
    "}\n";

static const char makefile[] =
    "SOURCES := start.c $(PROGRAM)\n"
    "ifdef FIT\n"
    "include $(FIT)/spm_fit.mk\n"
    "SOURCES := $(filter-out $(SPM_FIT_REPLACED),$(SOURCES)) $(SPM_FIT_SOURCES)\n"
    "endif\n"
    "%.elf:\n"
    "\triscv64-unknown-elf-gcc --specs=picolibc.specs --oslib=semihost --crt0=semihost -O2 -w "
    "-march=rv32imc -mabi=ilp32 -Dmain=work $(if $(FIT),-DFIT) $(SPM_FIT_CFLAGS) $(SOURCES) "
    "$(SPM_FIT_LDFLAGS) -T board.ld -o $@\n";

static const char start[] = "#undef main\n"
                            "void spm_fit_start(void);\n"
                            "int work(int, char **);\n"
                            "int main(int argc, char **argv) {\n"
                            "#ifdef FIT\n    spm_fit_start();\n#endif\n"
                            "    return work(argc, argv);\n}\n";

static const char updates[] = "#include <stdio.h>\n#include <stdlib.h>\n"
                              "static unsigned table[1 << 18], seed = 1;\n"
                              "int main(int argc, char **argv) {\n"
                              "    unsigned sum = 0;\n"
                              "    for (int left = atoi(argv[1]); left; left--)\n"
                              "        sum += table[(seed = seed * 69069 + 1) >> 14] += left;\n"
                              "    printf(\"%u %s:%d\\n\", sum, __FILE__, __LINE__);\n"
                              "    return 0;\n}\n";

/* Leaves plain.json and fit.json. */
TEST builds_elsewhere(const char *program, const char *options, const char *input)
{
    struct outcome run =
        shell(IN_SCRATCH "rm -f *.elf && spmkit optimize -w %s %s -o own.elf --emit "
                         "out/%s.d && make -s PROGRAM=%s plain.elf && "
                         "make -s PROGRAM=%s FIT=out/%s.d fit.elf",
              program, options, program, program, program, program);
    const char *outputs[2];

    ASSERT_EQm(run.err, 0, run.status);
    for (int is_fit = 0; is_fit < 2; is_fit++) {
        const char *name = is_fit ? "fit" : "plain";

        run = shell(IN_SCRATCH "spmkit run -q --engine model --json %s.json %s.elf -- %s", name,
                    name, input);
        ASSERT_EQm(run.err, 0, run.status);
        outputs[is_fit] = run.out;
    }
    ASSERT(strlen(outputs[0]) > 0);
    ASSERT_STR_EQ(outputs[0], outputs[1]);
    PASS();
}

TEST the_foreign_build_is_faster_too(void)
{
    scratch_file("updates.c", updates);
    CHECK_CALL(builds_elsewhere("updates.c", "--only ahead --effort 0.1 --train 9000", "200000"));
    ASSERT_CONTAINS(file_contents(scratch_path("out/updates.c.d/updates.c"), NULL),
                    "#line 7 \"updates.c\"\n");
    ASSERT_LT(2 * number_at(scratch_json("fit.json"), "cycles"),
              number_at(scratch_json("plain.json"), "cycles"));
    PASS();
}

TEST every_pass_brings_its_runtime(void)
{
    char *source = random_loop_program(3, 12);

    scratch_file("loops.c", source);
    free(source);
    CHECK_CALL(builds_elsewhere("loops.c", "--force --train '300 1 0'", "1201 2 0"));
    PASS();
}

TEST the_sources_bring_no_warnings(void)
{
    scratch_file("clean.c",
                 "int table[9000], order[900], sum(unsigned);\n"
                 "int sum(unsigned count) {\n"
                 "    int total = 0;\n"
                 "    for (unsigned i = 0; i < count; i++) total += table[order[i] / 2];\n"
                 "    return total;\n}\n"
                 "int main(void) { order[7] = 5; return sum(900); }\n");

    struct outcome run =
        shell(IN_SCRATCH
              "spmkit optimize --force --only ahead,memo clean.c -o own.elf --emit clean && "
              "spmkit cc -std=c99 -fsyntax-only -Werror -Wall -Wextra -Wpedantic -Wshadow "
              "-Wconversion -Wcast-qual -Wnested-externs -Wredundant-decls -Wbad-function-cast "
              "-Wdeclaration-after-statement -Iclean clean.c clean/*.c");

    ASSERT_EQm(run.err, 0, run.status);
    ASSERT_CONTAINS(run.err, "ahead: applied");
    ASSERT_CONTAINS(run.err, "memo: applied");
    PASS();
}

TEST a_folder_of_other_files_is_spared(void)
{
    struct outcome run =
        shell(IN_SCRATCH "mkdir mine && echo mine > mine/spm.h && spmkit optimize "
                         "--only policy updates.c -o own.elf --train 1 --emit mine");

    ASSERT_EQ(125, run.status);
    ASSERT_STR_EQ("mine\n", shell(IN_SCRATCH "cat mine/*").out);
    PASS();
}

GREATEST_MAIN_DEFS();

int main(int argc, char **argv)
{
    GREATEST_MAIN_BEGIN();
    scratch_file("board.ld", script);
    scratch_file("Makefile", makefile);
    scratch_file("start.c", start);
    RUN_TEST(the_foreign_build_is_faster_too);
    RUN_TEST(every_pass_brings_its_runtime);
    RUN_TEST(the_sources_bring_no_warnings);
    RUN_TEST(a_folder_of_other_files_is_spared);
    GREATEST_MAIN_END();
}
