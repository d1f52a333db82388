/* Short enough to run on the netlist, so it has no runtime. It sends more blocks through one set
 * of the subsystem than the set has ways, multiplies what comes back, and prints the sum. */
#include <stdint.h>

#define CONSOLE ((volatile uint8_t *)0x41002000)
#define EXIT ((volatile uint32_t *)0x41003000)
#define WORDS ((volatile uint32_t *)0x80008000)

enum {
    BLOCKS = 12,
    WAY_WORDS = 4096
};

void _start(void);

void _start(void)
{
    uint32_t sum = 0;

    for (uint32_t i = 0; i < BLOCKS; i++) {
        WORDS[i * WAY_WORDS + i] = 0x9e3779b9U * (i + 1);
    }
    for (uint32_t i = 0; i < BLOCKS; i++) {
        sum = sum * 0x01000193U + WORDS[i * WAY_WORDS + i];
    }
    for (int shift = 28; shift >= 0; shift -= 4) {
        *CONSOLE = "0123456789abcdef"[sum >> shift & 0xf];
    }
    *CONSOLE = '\n';
    *EXIT = 0x5555;
    for (;;) {
    }
}
