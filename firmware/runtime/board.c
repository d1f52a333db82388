/* Console, clock and exit where there is no host. */
#include "runtime.h"
#include "spm.h"

enum {
    UART_DATA = 0,
    UART_LINE_STATUS = 5,
    UART_RECEIVED = 0x01,
    UART_CAN_SEND = 0x20,
    EXIT_PASS = 0x5555,
    EXIT_FAIL = 0x3333,
    TRAP_STATUS = 125
};

extern volatile uint8_t __spm_uart[];
extern volatile uint32_t __spm_exit[];
extern char __spm_clock_hertz[]; /* its address is its value */

static void await_uart(uint8_t status)
{
    while (!(__spm_uart[UART_LINE_STATUS] & status)) {
    }
}

void spm_board_put(char byte)
{
    await_uart(UART_CAN_SEND);
    __spm_uart[UART_DATA] = byte;
}

char spm_board_get(void)
{
    await_uart(UART_RECEIVED);
    return __spm_uart[UART_DATA];
}

uint64_t spm_board_microseconds(void)
{
    uint64_t cycles = spm_cycles();
    uint32_t hertz = (uintptr_t)__spm_clock_hertz;
    return cycles / hertz * 1000000 + cycles % hertz * 1000000 / hertz;
}

void spm_board_exit(int status)
{
    uint32_t code = status & 0xff;
    __spm_exit[0] = code ? code << 16 | EXIT_FAIL : EXIT_PASS;
    for (;;) {
    }
}

static void put_field(const char *label, uint32_t value)
{
    while (*label) {
        spm_board_put(*label++);
    }
    for (int shift = 28; shift >= 0; shift -= 4) {
        spm_board_put("0123456789abcdef"[value >> shift & 0xf]);
    }
}

void spm_board_trap(uint32_t cause, uint32_t pc, uint32_t value)
{
    put_field("unhandled trap: mcause 0x", cause);
    put_field(", mepc 0x", pc);
    put_field(", mtval 0x", value);
    spm_board_put('\n');
    spm_board_exit(TRAP_STATUS);
}
