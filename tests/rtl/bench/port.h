/* The core's end of OBI. Between requests it drives noise. */
#ifndef TESTS_RTL_BENCH_PORT_H
#define TESTS_RTL_BENCH_PORT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct bench;

enum {
    MOST_WAIT_CYCLES = 20000000
};

struct request {
    uint32_t address; /* its low two bits mean nothing */
    uint8_t byte_enable;
    bool write;
    uint32_t data; /* a load's arrives here */
    bool error;

    uint64_t grant_cycle;
    unsigned transfers; /* uncached ones that memory has seen for it */
    bool may_fail;      /* memory failed a transfer for it */
    bool saw_failure;   /* or any fill of its block */
};

struct port {
    struct request *next, *end;
    struct request *outstanding;
    bool offers;
};

/* Serves the requests in order. One may be offered before the one ahead of it is answered. */
void port_serve(struct bench *bench, struct request *requests, size_t count);

void port_tick(struct bench *bench);

#endif
