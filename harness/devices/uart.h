/* A console with the byte-wide registers of a 16550. It sends in no time and has no interrupt. */
#ifndef HARNESS_DEVICES_UART_H
#define HARNESS_DEVICES_UART_H

#include "harness/host/host.h"

enum {
    UART_REGISTERS = 8
};

struct uart {
    uint8_t written[UART_REGISTERS];
    uint8_t divisor[2];
};

uint8_t uart_load(const struct uart *uart, struct host *host, unsigned offset);
void uart_store(struct uart *uart, struct host *host, unsigned offset, uint8_t value);

#endif
