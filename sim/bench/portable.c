/* Linked with a workload, this makes an ELF that every simulator in the benchmark can run.
 *
 * The peers have no mailbox, and no console in common. So the runtime finds plain memory in their
 * place, and the program's argument is fixed when it is built. The workload checks its own result,
 * which the exit status carries. */
#include "spm_mailbox.h"

#include <stddef.h>
#include <stdint.h>
#include <unistd.h>

enum {
    MEMORY_BYTES = 128 << 20,
    UART_LINE_STATUS = 5,
    UART_CAN_SEND = 0x20,
    EXIT_FAIL = 0x3333,
    EXIT_PASS = 0x5555,
    SEMIHOST_EXIT = 0x18,
    SEMIHOST_SUCCESS = 0x20026
};

volatile uint32_t __spm_mailbox[SPM_MAILBOX_WINDOW_BYTES / 4] = {
    [SPM_MAILBOX_MEMORY_BYTES / 4] = MEMORY_BYTES,
};
volatile uint8_t __spm_uart[8] = {[UART_LINE_STATUS] = UART_CAN_SEND};
extern volatile uint32_t __spm_exit[];

volatile uint64_t tohost __attribute__((aligned(64)));
volatile uint64_t fromhost __attribute__((aligned(64)));

int __real_main(int argc, char **argv);
int __wrap_main(void);

int __wrap_main(void)
{
#ifdef WORKLOAD_SIZE
    static char name[] = "workload";
    static char size[] = WORKLOAD_SIZE;
    static char *arguments[] = {name, size, NULL};

    return __real_main(2, arguments);
#else
    return 0; /* to time start-up */
#endif
}

/* Each simulator stops at one of these: HTIF, the exit register, or semihosting. */
void _exit(int status)
{
    fromhost = 0;
    tohost = (uint32_t)status << 1 | 1;
    __spm_exit[0] = status == 0 ? EXIT_PASS : (uint32_t)status << 16 | EXIT_FAIL;

    register uint32_t operation __asm__("a0") = SEMIHOST_EXIT;
    register uint32_t reason __asm__("a1") = status == 0 ? SEMIHOST_SUCCESS : 0;

    __asm__ volatile(".balign 16\n.option push\n.option norvc\n"
                     "slli x0, x0, 0x1f\nebreak\nsrai x0, x0, 7\n.option pop"
                     :
                     : "r"(operation), "r"(reason));
    for (;;) {
    }
}
