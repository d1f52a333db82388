/* Good, foreign and damaged ELF files. */
#include "greatest.h"
#include "tests/harness/simulation/rig.h"

#include <stdlib.h>

static const char *refusal(const char *system, const char *elf)
{
    spmkit_error error = {"accepted"};

    spmkit_destroy(try_simulate(system, elf, NULL, &error));
    return formatted("%s", error.message);
}

static const char *write_bytes(const char *bytes, size_t count)
{
    static const char *path;

    path = path != NULL ? path : scratch_path("changed.elf");

    FILE *file = fopen(path, "w");

    fwrite(bytes, 1, count, file);
    fclose(file);
    return path;
}

TEST other_files_are_named_for_what_they_are(void)
{
    ASSERT_CONTAINS(refusal(IDEAL, scratch_path("absent")), "No such file");
    ASSERT_CONTAINS(refusal(IDEAL, "tests"), "not a regular file");
    ASSERT_CONTAINS(refusal(IDEAL, scratch_file("empty", "")), "is empty");
    ASSERT_CONTAINS(refusal(IDEAL, scratch_file("main.c", "int main;")), "not an ELF file");
    ASSERT_CONTAINS(refusal(IDEAL, "build/spmkit"), "not a RISC-V program");
    PASS();
}

TEST wrong_build_is_refused(const char *gcc_options, const char *cause)
{
    ASSERT_CONTAINS(refusal(IDEAL, assemble_with("nop", gcc_options)), cause);
    PASS();
}

TEST every_truncation_is_refused(void)
{
    size_t size;
    const char *bytes = file_contents(assemble("nop"), &size);

    for (size_t length = 1; length < size; length++) {
        ASSERT_CONTAINS(refusal(IDEAL, write_bytes(bytes, length)), "truncated");
    }
    PASS();
}

TEST damage_is_refused_or_harmless(void)
{
    size_t size;
    const char *bytes = file_contents(assemble("lw a0, (x0)"), &size);
    char *changed = malloc(size);
    unsigned seed = 1;
    unsigned accepted = 0;

    for (int round = 0; round < 2000; round++) {
        spmkit_error error;

        memcpy(changed, bytes, size);
        for (int i = 0; i < 4; i++) {
            changed[(size_t)rand_r(&seed) % (round % 2 ? size : 128)] = (char)rand_r(&seed);
        }

        spmkit *simulation = try_simulate(IDEAL, write_bytes(changed, size), NULL, &error);

        if (simulation != NULL) {
            accepted++;
            spmkit_run(simulation, 1000);
            spmkit_destroy(simulation);
        }
    }
    free(changed);
    ASSERT(accepted > 100 && accepted < 1900);
    PASS();
}

TEST data_is_loaded_at_its_load_address(void)
{
    const char *script = scratch_file("rom.ld", "SECTIONS { .text : { *(.text) }"
                                                ".data 0x20000000 : AT(0x80001000) { *(.data) } }");
    const char *elf = assemble_with("li s0, 0x80001000; lw a0, (s0); expect a0, 77\n"
                                    "la s0, word; lw a0, (s0); expect a0, 0\n"
                                    ".data; word: .word 77",
                                    formatted("-T %s", script));

    ASSERT_STR_EQ("exit 0", run_elf(IDEAL, elf));
    PASS();
}

TEST program_may_use_the_first_page_or_the_direct_ways(void)
{
    const char *text = "la s0, word; lw a0, (s0); expect a0, 77; .data; word: .word 77";

    ASSERT_STR_EQ("exit 0", run_elf(IDEAL, assemble_with(text, "-Wl,-Ttext=0")));
    ASSERT_STR_EQ("exit 0",
                  run_elf(IDEAL " spm.direct=16K", assemble_with(text, "-Wl,-Ttext=0x40000000")));
    PASS();
}

GREATEST_MAIN_DEFS();

int main(int argc, char **argv)
{
    GREATEST_MAIN_BEGIN();
    RUN_TEST(other_files_are_named_for_what_they_are);
    RUN_TESTp(wrong_build_is_refused, "-march=rv64imac -mabi=lp64", "64-bit");
    RUN_TESTp(wrong_build_is_refused, "-march=rv32imafc -mabi=ilp32f", "hard-float");
    RUN_TESTp(wrong_build_is_refused, "-c", "object file");
    RUN_TESTp(wrong_build_is_refused, "-Wl,-e,0x1000", "no code at its entry point");
    RUN_TESTp(wrong_build_is_refused, "-Wl,-Ttext=0x41002100", "map.uart");
    RUN_TESTp(wrong_build_is_refused, "-Wl,-Ttext=0x40000000", "spm.direct");
    RUN_TEST(every_truncation_is_refused);
    RUN_TEST(damage_is_refused_or_harmless);
    RUN_TEST(data_is_loaded_at_its_load_address);
    RUN_TEST(program_may_use_the_first_page_or_the_direct_ways);
    GREATEST_MAIN_END();
}
