/* The messages that tell why a program stopped, and where in its source. */
#ifndef HARNESS_SIMULATION_FAULT_H
#define HARNESS_SIMULATION_FAULT_H

#include "harness/elf/program.h"
#include "harness/host/host.h"

/* Values of mcause. */
enum trap_cause {
    TRAP_FETCH_MISALIGNED = 0,
    TRAP_FETCH_FAULT = 1,
    TRAP_ILLEGAL = 2,
    TRAP_BREAKPOINT = 3,
    TRAP_LOAD_MISALIGNED = 4,
    TRAP_LOAD_FAULT = 5,
    TRAP_STORE_MISALIGNED = 6,
    TRAP_STORE_FAULT = 7,
    TRAP_ECALL = 11
};

#define TRAP_INTERRUPT 0x80000000U

/* Numbers of bits in mip and mie, and the low part of mcause. */
enum interrupt {
    INTERRUPT_SOFTWARE = 3,
    INTERRUPT_TIMER = 7,
    INTERRUPT_EXTERNAL = 11
};

/* Where a program stood. The return address names the caller when `pc` has no source line. */
struct site {
    uint32_t pc;
    uint32_t return_address;
};

struct trap {
    uint32_t cause;
    uint32_t value; /* mtval */
    struct site site;
};

struct machine;

/* The return address of the innermost call from the user's own source, found on the stack of a
 * machine that has stopped in library code. The site's own if there is none. */
uint32_t fault_users_call(struct program *program, struct site site, struct machine *machine);

/* "WHAT at pc 0x80000104 in main (main.c:12)". `what` may lie in `message`. */
void fault_at(struct program *program, struct site site, const char *what, spmkit_error *message);

/* A trap that the program does not handle. */
void fault_trap(struct program *program, const struct spmkit_config *config,
                const struct trap *trap, spmkit_error *message);

/* The stack pointer, or an access, has reached `address`, below the stack [limit, top). */
void fault_stack_overflow(struct program *program, struct site site, uint32_t address,
                          uint32_t limit, uint32_t top, spmkit_error *message);

#endif
