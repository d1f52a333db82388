#include "tests/harness/simulation/rig.h"

#include <stdlib.h>

enum {
    MOST_CYCLES = 200000000,
    EXPECTATION_FAILED = 99
};

static const char prelude[] =
    ".option norvc; .option norelax;"
    ".set REGISTERS, 0x41000000; .set UART, 0x41002000;"
    ".set MSIP, 0x41010000; .set MTIMECMP, 0x41014000;"
    ".set MTIME, 0x4101bff8; .set DIRECT, 0x40000000;"
    ".set DATA, 0x90000000;"
    ".macro exit status;"
    "  li x30, 0x41003000; li x29, \\status << 16 | 0x3333; sw x29, (x30);"
    ".endm;"
    ".macro expect register, value;"
    "  lui x31, %hi(\\value); addi x31, x31, %lo(\\value);"
    "  beq \\register, x31, .Lmet\\@; jal x31, unmet; .Lmet\\@:;"
    ".endm;"
    ".globl _start; _start:;";

static _Noreturn void give_up(const char *why)
{
    fprintf(stderr, "%s\n", why);
    exit(EXIT_FAILURE);
}

const char *assemble_with(const char *text, const char *gcc_options)
{
    static unsigned programs;
    const char *elf = scratch_path(formatted("program%u.elf", programs++));
    const char *source =
        scratch_file("program.s", formatted("%s%s\n.text; exit 0; unmet: exit %d\n", prelude, text,
                                            EXPECTATION_FAILED));
    struct outcome built = shell("riscv64-unknown-elf-gcc -misa-spec=2.2 -march=rv32imac "
                                 "-mabi=ilp32 -g -nostdlib -Wl,-N,-Ttext=0x80000000 %s %s -o %s",
                                 gcc_options, source, elf);

    if (built.status != 0) {
        give_up(built.err);
    }
    return elf;
}

const char *assemble(const char *text)
{
    return assemble_with(text, "");
}

spmkit *try_simulate(const char *system, const char *elf, const spmkit_host_options *host,
                     spmkit_error *error)
{
    char *words = strdup(system);
    spmkit_config *config = spmkit_config_create(error);
    spmkit_options options = {.engine = strtok(words, " "), .program = elf};

    for (char *word; (word = strtok(NULL, " ")) != NULL;) {
        char *value = strchr(word, '=');

        if (value != NULL) {
            *value++ = '\0';
        }
        if (value != NULL ? !spmkit_config_set(config, word, value, error)
                          : !spmkit_config_load(config, word, error)) {
            give_up(error->message);
        }
    }
    if (host != NULL) {
        options.host = *host;
    }

    spmkit *simulation = spmkit_create(config, &options, error);

    spmkit_config_destroy(config);
    free(words);
    return simulation;
}

spmkit *simulate(const char *system, const char *elf)
{
    spmkit_error error;
    spmkit *simulation = try_simulate(system, elf, NULL, &error);

    if (simulation == NULL) {
        give_up(error.message);
    }
    return simulation;
}

const char *run_elf(const char *system, const char *elf)
{
    static const char *const stops[] = {"paused", "exit", "trapped", "stuck", "failed"};
    spmkit *simulation = simulate(system, elf);
    spmkit_outcome outcome = spmkit_run(simulation, MOST_CYCLES);
    const char *result;

    if (outcome.stop != SPMKIT_EXITED) {
        result = formatted("%s: %s", stops[outcome.stop], outcome.message);
    } else if (outcome.exit_code == EXPECTATION_FAILED) {
        result = formatted("unmet expectation in line %u",
                           spmkit_locate(simulation, spmkit_register(simulation, 31) - 4).line);
    } else {
        result = formatted("exit %d", outcome.exit_code);
    }
    spmkit_destroy(simulation);
    return result;
}

const char *run_assembly(const char *system, const char *text)
{
    return run_elf(system, assemble(text));
}
