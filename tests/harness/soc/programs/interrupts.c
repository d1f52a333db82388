/* Prints the cycles that traps, interrupts and sleep take, and what the devices answer. The C core
 * and Ibex must print the same. */
#include <spm.h>
#include <stdio.h>

#define MSIP (*(volatile uint32_t *)0x41010000)
#define MTIMECMP ((volatile uint32_t *)0x41014000)
#define MTIME ((volatile uint32_t *)0x4101bff8)
#define UART ((volatile uint8_t *)0x41002000)

#define MEASURE(code)                                                                              \
    do {                                                                                           \
        uint32_t before;                                                                           \
        uint32_t after;                                                                            \
        __asm__ volatile("csrr %0, mcycle\n" code "\ncsrr %1, mcycle"                              \
                         : "=&r"(before), "=r"(after)                                              \
                         :                                                                         \
                         : "t0", "t1", "memory");                                                  \
        printf("%s: %lu, handler at %ld, cause %lx\n", code, after - before,                       \
               handler_cycle ? handler_cycle - before : 0, handler_cause);                         \
        handler_cycle = handler_cause = 0;                                                         \
    } while (0)

static volatile uint32_t handler_cycle;
static volatile uint32_t handler_cause;

static inline __attribute__((always_inline)) void note_trap(void)
{
    uint32_t cause;

    handler_cycle = spm_cycles_low();
    __asm__ volatile("csrr %0, mcause" : "=r"(cause));
    handler_cause = cause;
}

/* Every instruction that traps here is 4 bytes long. */
__attribute__((interrupt)) void spm_exception_handler(void)
{
    uint32_t pc;

    note_trap();
    __asm__ volatile("csrr %0, mepc\naddi %0, %0, 4\ncsrw mepc, %0" : "=r"(pc));
}

__attribute__((interrupt)) void spm_timer_interrupt(void)
{
    note_trap();
    MTIMECMP[1] = UINT32_MAX;
}

__attribute__((interrupt)) void spm_software_interrupt(void)
{
    note_trap();
    MSIP = 0;
}

static void set_alarm(uint32_t ticks)
{
    MTIMECMP[0] = MTIME[0] + ticks;
    MTIMECMP[1] = 0;
}

static void show_exceptions(void)
{
    MEASURE("ecall");
    MEASURE(".word 0x00100073");
    MEASURE(".word 0xffffffff");
    MEASURE("lw t0, 4(zero)");
    MEASURE("sw t0, 4(zero)");
    MEASURE("lw t0, 6(zero)");
    MEASURE("li t0, 0x41002800; lw t1, 0x100(t0)");
    MEASURE("li t0, 0x41001000; lb t1, 0(t0)");
    MEASURE("li t0, 0x40000000; lw t1, 0x100(t0)");
}

static void show_interrupts(void)
{
    MEASURE("li t0, 0x88; csrs mie, t0");
    set_alarm(5000);
    MEASURE("wfi");
    MEASURE("wfi");
    MEASURE("csrsi mstatus, 8; nop; nop");
    set_alarm(5000);
    MEASURE("wfi");
    MEASURE("li t0, 0x41010000; li t1, 1; sw t1, 0(t0); nop; nop; nop");
    for (uint32_t ticks = 8; ticks < 24; ticks++) {
        set_alarm(ticks);
        MEASURE(".rept 6; addi t0, t0, -1; mul t1, t0, t0; lw t1, 0(sp); .endr");
    }
    MEASURE("csrci mstatus, 8");
}

static void show_devices(void)
{
    UART[3] = 0x83;
    UART[0] = 0x12;
    UART[1] = 0x34;
    unsigned divisor = UART[0] | UART[1] << 8;

    UART[3] = 0x03;
    UART[2] = 0x01;
    UART[7] = 0x5a;
    printf("divisor %x, registers", divisor);
    for (int offset = 1; offset < 8; offset++) {
        printf(" %x", UART[offset]);
    }
    while (UART[5] & 1) {
        putchar(UART[0]);
    }
    fflush(stdout);
    UART[0] = '!';

    MTIME[0] = 0xfffffff0;
    MTIME[1] = 7;
    uint32_t low = MTIME[0];

    printf("\nmtime %lx", low);
    printf(" then %lx\n", MTIME[1]);
}

int main(void)
{
    show_exceptions();
    show_interrupts();
    show_devices();
    return 0;
}
