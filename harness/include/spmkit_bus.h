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

/* The functions return false for a bus error. Of the simulation that calls them, they may use only
 * spmkit_peek and spmkit_poke. */
typedef struct spmkit_bus {
    bool (*transfer)(void *context, spmkit_transfer *transfer);

    /* An access in no simulated time, with no side effects and no `enables`. */
    bool (*debug)(void *context, spmkit_transfer *transfer);

    /* The core has come to this cycle, and may now use `debug`. May be NULL. */
    void (*advance)(void *context, uint64_t cycle);
    void *context;
} spmkit_bus;

#ifdef __cplusplus
}
#endif

#endif
