/* Small assembly programs, and simulations of them. These helpers end the test program if a build
 * or a simulation cannot be made. */
#ifndef TESTS_HARNESS_SIMULATION_RIG_H
#define TESTS_HARNESS_SIMULATION_RIG_H

#include "spmkit.h"
#include "tests/support/shell.h"

/* Builds a program that starts with `text` at 0x80000000, without compression unless it says
 * `.option rvc`. It may use these:
 *
 *   exit STATUS           ends the run
 *   expect REG, VALUE     ends it as failed unless the register holds the number or the address
 *   MTIME, MTIMECMP, MSIP, UART, REGISTERS, DIRECT, and DATA, which is free memory
 *
 * After its last line, it exits with 0. A failed expectation leaves its place in x31. */
const char *assemble(const char *text);
const char *assemble_with(const char *text, const char *gcc_options);

/* `system` holds an engine, a preset and any settings: "model cache spm.direct=16K". */
spmkit *try_simulate(const char *system, const char *elf, const spmkit_host_options *host,
                     spmkit_error *error);
spmkit *simulate(const char *system, const char *elf);

#define IDEAL "model ideal"

/* Runs a program to its end, and says how it went: "exit 0", "trapped: MESSAGE" and so on. */
const char *run_elf(const char *system, const char *elf);
const char *run_assembly(const char *system, const char *text);

#endif
