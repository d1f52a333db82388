/* What the kernels share. Each has one access pattern, to show one predictor at its best or worst.
 */
#ifndef SIM_KERNELS_KERNEL_H
#define SIM_KERNELS_KERNEL_H

#include <stdint.h>
#include <stdlib.h>

static inline uint32_t kernel_argument(int argc, char **argv, int position, uint32_t otherwise)
{
    uint32_t value = position < argc ? (uint32_t)strtoul(argv[position], NULL, 0) : 0;

    return value != 0 ? value : otherwise;
}

/* xorshift32 */
static inline uint32_t kernel_random(uint32_t *state)
{
    *state ^= *state << 13;
    *state ^= *state >> 17;
    *state ^= *state << 5;
    return *state;
}

#endif
