/* Puts parts of your own test bench in place of the library's: a memory behind the subsystem, or a
 * subsystem behind the core. spmkit.h includes this file. */
#ifndef SPMKIT_BUS_H
#define SPMKIT_BUS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct spmkit_transfer {
    uint64_t cycle; /* in which it starts */
    uint32_t address;
    uint32_t size_bytes;
    uint8_t *bytes;
    const uint8_t *enables; /* 0xff or 0 for each byte, or NULL for all */
    bool write;
    uint32_t pc; /* of the instruction, or 0 */

    /* The result: from the start to the answer. A hit takes 1, and 0 counts as 1. */
    uint64_t latency_cycles;
} spmkit_transfer;

/* A custom instruction of the memo unit. */
typedef struct spmkit_custom {
    uint64_t cycle; /* in which it starts */
    unsigned funct3;
    uint32_t rs1;
    uint32_t rs2; /* or the immediate */

    uint32_t result;
    uint64_t latency_cycles;
} spmkit_custom;

/* The functions return false for a bus error. Of the simulation that calls them, they may use only
 * spmkit_peek and spmkit_poke. */
typedef struct spmkit_bus {
    bool (*transfer)(void *context, spmkit_transfer *transfer);

    /* An access in no simulated time, with no side effects and no `enables`. */
    bool (*debug)(void *context, spmkit_transfer *transfer);

    /* For a subsystem alone, and either may be NULL. `advance` says that the core has come to this
     * cycle, and may now use `debug`. */
    void (*advance)(void *context, uint64_t cycle);
    bool (*execute)(void *context, spmkit_custom *custom);

    void *context;
} spmkit_bus;

#ifdef __cplusplus
}
#endif

#endif
