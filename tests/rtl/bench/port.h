/* The core's end of OBI and of the instruction port. Between requests it drives noise. */
#ifndef TESTS_RTL_BENCH_PORT_H
#define TESTS_RTL_BENCH_PORT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct bench;

struct request {
    uint32_t address; /* physical; its low two bits mean nothing */
    uint8_t byte_enable;
    bool write;
    bool error;
    uint32_t data; /* a load's arrives here */

    uint32_t virtual_address; /* or 0, for any that leads to `address` */
    unsigned fault;           /* that the DTLB must refuse it with, or 0 */

    /* An instruction has only these, and its result arrives in `data`. */
    uint32_t rs1, rs2;
    uint8_t funct3;
    bool is_instruction;

    uint64_t grant_cycle;
    unsigned transfers; /* uncached ones that memory has seen for it */
    bool may_fail;      /* memory failed a transfer for it */
    bool saw_failure;   /* or any fill of its block */
    bool walk_may_fail; /* or a read of the page table */
};

struct port {
    struct request *next, *end;
    struct request *outstanding;
    bool offers;
    uint32_t last_address;
};

/* Serves the requests in order. One may be offered before the one ahead of it is answered. */
void port_serve(struct bench *bench, struct request *requests, size_t count);

void port_tick(struct bench *bench);

#endif
