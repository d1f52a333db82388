/* Firmware that prefetches too late: see docs/late-prefetch.md. */
#include <spm.h>
#include <stdio.h>

#ifndef AHEAD
#define AHEAD 1
#endif

enum {
    ROWS = 4096,
    STEP = 1531
};

static volatile struct {
    unsigned weight;
    unsigned rest[15];
} table[ROWS];

__attribute__((noinline)) static unsigned scan(void)
{
    unsigned sum = 0;

    for (unsigned i = 0; i < ROWS; i++) {
        spm_prefetch(&table[(i + AHEAD) * STEP % ROWS]);
        sum += ROWS / (table[i * STEP % ROWS].weight + 1);
    }
    return sum;
}

int main(void)
{
    printf("%u\n", scan());
}
