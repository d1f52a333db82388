#include "harness/devices/uart.h"

enum uart_register {
    UART_DATA = 0,
    UART_INTERRUPT_ENABLE = 1,
    UART_FIFO_CONTROL = 2, /* the interrupt identification, when read */
    UART_LINE_CONTROL = 3,
    UART_LINE_STATUS = 5,
    UART_MODEM_STATUS = 6
};

enum {
    FIFO_ENABLE = 0x01,
    IDENTIFY_NO_INTERRUPT = 0x01,
    IDENTIFY_FIFOS = 0xc0,
    CONTROL_DIVISOR_LATCH = 0x80,
    STATUS_DATA_READY = 0x01,
    STATUS_TRANSMITTER_EMPTY = 0x60,
    MODEM_CONNECTED = 0xb0
};

static bool selects_divisor(const struct uart *uart, unsigned offset)
{
    return offset <= UART_INTERRUPT_ENABLE &&
           (uart->written[UART_LINE_CONTROL] & CONTROL_DIVISOR_LATCH);
}

uint8_t uart_load(const struct uart *uart, struct host *host, unsigned offset)
{
    if (selects_divisor(uart, offset)) {
        return uart->divisor[offset];
    }
    switch (offset) {
    case UART_DATA:
        return host_console_ready(host) ? (uint8_t)host_console_get(host) : 0;
    case UART_FIFO_CONTROL:
        return IDENTIFY_NO_INTERRUPT | (uart->written[offset] & FIFO_ENABLE ? IDENTIFY_FIFOS : 0);
    case UART_LINE_STATUS:
        return STATUS_TRANSMITTER_EMPTY | (host_console_ready(host) ? STATUS_DATA_READY : 0);
    case UART_MODEM_STATUS:
        return MODEM_CONNECTED;
    default:
        return uart->written[offset];
    }
}

void uart_store(struct uart *uart, struct host *host, unsigned offset, uint8_t value)
{
    if (selects_divisor(uart, offset)) {
        uart->divisor[offset] = value;
    } else if (offset == UART_DATA) {
        host_console_put(host, value);
    } else {
        uart->written[offset] = value;
    }
}
