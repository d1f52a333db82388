/* The program of docs/tutorial.md: counts visits by visitor in a hash table that outgrows the SRAM.
 * Its argument is the number of visits. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    SLOTS = 1 << 16
};

static uint32_t counts[SLOTS];

static uint32_t slot_of(uint32_t visitor)
{
    return visitor * 2654435761u >> 16;
}

int main(int argc, char **argv)
{
    uint32_t visits = argc > 1 ? strtoul(argv[1], NULL, 10) : 50000;
    uint32_t *visitors = calloc(visits + 1, sizeof *visitors);
    uint32_t random = 1, returning = 0;

    if (!visitors) {
        return 1;
    }
    for (uint32_t i = 0; i < visits; i++) {
        random = random * 1664525 + 1013904223;
        visitors[i] = random >> 12;
    }
    for (uint32_t i = 0; i < visits; i++) {
        returning += counts[slot_of(visitors[i])]++ != 0;
    }
    printf("%lu of %lu visits found their slot in use\n", (unsigned long)returning,
           (unsigned long)visits);
    free(visitors);
    return 0;
}
