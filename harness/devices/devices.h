/* What sits on the bus in front of the subsystem: the host mailbox, a 16550-style console, the
 * exit register, the timer with its software interrupt, and the null page.
 *
 * Each claims the whole 4 KiB page around it, where any other address is a bus error, so that no
 * block of the subsystem ever overlaps a device. All answer in the cycle after the request. */
#ifndef HARNESS_DEVICES_DEVICES_H
#define HARNESS_DEVICES_DEVICES_H

#include "harness/config/config.h"
#include "harness/devices/timer.h"
#include "harness/devices/uart.h"
#include "harness/host/host.h"
#include "model/access.h"

enum {
    DEVICE_PAGE_BITS = 12,
    DEVICE_PAGE_BYTES = 1 << DEVICE_PAGE_BITS,
    DEVICE_PAGES = 1 << (32 - DEVICE_PAGE_BITS)
};

struct devices {
    const struct spmkit_config *config;
    struct host *host;
    struct timer timer;
    struct uart uart;
    uint8_t claimed[DEVICE_PAGES / 8]; /* a bit for each page */
};

struct devices *devices_create(const struct spmkit_config *config, struct host *host,
                               bool null_page_faults, spmkit_error *error);
void devices_destroy(struct devices *devices);

static inline bool devices_claim(const struct devices *devices, uint32_t address)
{
    uint32_t page = address >> DEVICE_PAGE_BITS;

    return (devices->claimed[page / 8] >> (page % 8)) & 1;
}

/* Whether they claim any of the bytes. True for a range that wraps around. */
bool devices_claim_range(const struct devices *devices, uint32_t address, size_t count);

/* mtime as the program reads it. A replay repeats the first run's readings until mtimecmp is set,
 * after which they must agree with the interrupt. */
uint64_t devices_time(struct devices *devices, uint64_t cycle);

/* For a claimed address. It may change host_status() and the timer's interrupts. */
struct response devices_access(struct devices *devices, const struct access *access);

#endif
