#include "harness/devices/devices.h"

#include "harness/error.h"

#include <stdlib.h>

/* The low half of a store to SiFive's test finisher. A failure's code is in the high half. */
enum {
    EXIT_FAIL = 0x3333,
    EXIT_PASS = 0x5555
};

enum {
    ALL_BYTES = 0xf
};

static void claim(struct devices *devices, uint32_t address)
{
    uint32_t page = address >> DEVICE_PAGE_BITS;

    devices->claimed[page / 8] |= (uint8_t)(1U << page % 8);
}

struct devices *devices_create(const struct spmkit_config *config, struct host *host,
                               bool null_page_faults, spmkit_error *error)
{
    struct devices *devices = calloc(1, sizeof *devices);

    if (devices == NULL) {
        fail(error, "out of memory");
        return NULL;
    }
    devices->config = config;
    devices->host = host;
    timer_reset(&devices->timer, config->timer_divider);
    claim(devices, config->map_mailbox);
    claim(devices, config->map_uart);
    claim(devices, config->map_exit);
    claim(devices, config->map_msip);
    claim(devices, config->map_mtimecmp);
    claim(devices, config->map_mtime);
    if (null_page_faults) {
        claim(devices, 0);
    }
    return devices;
}

void devices_destroy(struct devices *devices)
{
    free(devices);
}

bool devices_claim_range(const struct devices *devices, uint32_t address, size_t count)
{
    if (count > (UINT64_C(1) << 32) - address) {
        return true;
    }
    for (uint64_t at = address; at < (uint64_t)address + count;
         at = (at | (DEVICE_PAGE_BYTES - 1)) + 1) {
        if (devices_claim(devices, (uint32_t)at)) {
            return true;
        }
    }
    return false;
}

uint64_t devices_time(struct devices *devices, uint64_t cycle)
{
    bool alarm_set = devices->timer.compare != UINT64_MAX;

    return timer_time(&devices->timer, alarm_set ? cycle : host_clock(devices->host, cycle));
}

/* A 64-bit register after a store to its bytes from `offset`. */
static uint64_t merge(uint64_t old, uint32_t offset, const struct access *store)
{
    uint64_t lanes = 0;

    for (unsigned lane = 0; lane < 4; lane++) {
        lanes |= (store->byte_enable >> lane & 1U) ? UINT64_C(0xff) << 8 * lane : 0;
    }
    return (old & ~(lanes << 8 * offset)) | (store->data & lanes) << 8 * offset;
}

static bool access_timer(struct devices *devices, const struct access *access, uint32_t *data)
{
    struct timer *timer = &devices->timer;
    uint32_t compare_offset = access->address - devices->config->map_mtimecmp;
    uint32_t time_offset = access->address - devices->config->map_mtime;
    uint64_t cycle = access->cycle;

    if (access->address == devices->config->map_msip) {
        if (access->write) {
            timer->software = merge(timer->software, 0, access) & 1;
        }
        *data = timer->software;
    } else if (compare_offset < sizeof timer->compare) {
        if (access->write) {
            timer_set_compare(timer, merge(timer->compare, compare_offset, access), cycle);
        }
        *data = (uint32_t)(timer->compare >> 8 * compare_offset);
    } else if (time_offset >= sizeof timer->compare) {
        return false;
    } else if (access->write) {
        timer_set_time(timer, merge(timer_time(timer, cycle), time_offset, access), cycle);
    } else {
        *data = (uint32_t)(devices_time(devices, cycle) >> 8 * time_offset);
    }
    return true;
}

/* A wide access reaches the register at its lowest byte only. */
static uint32_t access_uart(struct devices *devices, const struct access *access, uint32_t offset)
{
    unsigned lane = (unsigned)__builtin_ctz(access->byte_enable);

    if (access->write) {
        uart_store(&devices->uart, devices->host, offset + lane,
                   (uint8_t)(access->data >> 8 * lane));
        return 0;
    }
    return (uint32_t)uart_load(&devices->uart, devices->host, offset + lane) << 8 * lane;
}

static void store_exit(struct devices *devices, uint32_t value)
{
    if ((value & 0xffff) == EXIT_PASS) {
        host_exit(devices->host, 0);
    } else if ((value & 0xffff) == EXIT_FAIL) {
        host_exit(devices->host, (int)(value >> 16));
    }
}

struct response devices_access(struct devices *devices, const struct access *access)
{
    const struct spmkit_config *config = devices->config;
    struct response response = {.cycle = access->cycle + 1};
    uint32_t mailbox_offset = access->address - config->map_mailbox;
    uint32_t uart_offset = access->address - config->map_uart;

    if (mailbox_offset < SPM_MAILBOX_WINDOW_BYTES) {
        if (access->byte_enable != ALL_BYTES) {
            response.error = true;
        } else if (access->write) {
            host_mailbox_store(devices->host, mailbox_offset, access->data, access->cycle);
        } else {
            response.data = host_mailbox_load(devices->host, mailbox_offset);
        }
    } else if (uart_offset < UART_REGISTERS) {
        response.data = access_uart(devices, access, uart_offset);
    } else if (access->address == config->map_exit) {
        if (access->write) {
            store_exit(devices, (uint32_t)merge(0, 0, access));
        }
    } else {
        response.error = !access_timer(devices, access, &response.data);
    }
    return response;
}
