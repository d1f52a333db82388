/* An index-array kernel with no locality: sums table[index[i]] over a table of 4 MiB.
 *
 * Arguments: the number of indices, and of sweeps. */
#include <spm_gather.h>
#include <stdio.h>
#include <stdlib.h>

#include "sim/kernels/kernel.h"

enum {
    TABLE_WORDS = 1 << 20
};

static uint32_t table[TABLE_WORDS];

int main(int argc, char **argv)
{
    uint32_t count = kernel_argument(argc, argv, 1, 1 << 18);
    uint32_t sweeps = kernel_argument(argc, argv, 2, 4);
    uint32_t *index = malloc(count * sizeof *index);
    uint32_t random = 1;
    uint32_t sum = 0;

    if (index == NULL) {
        return 1;
    }
    for (uint32_t i = 0; i < count; i++) {
        index[i] = kernel_random(&random) % TABLE_WORDS;
    }
    SPM_GATHER(table, index, count);
    for (uint32_t sweep = 0; sweep < sweeps; sweep++) {
        for (uint32_t i = 0; i < count; i++) {
            sum += table[index[i]] += i;
        }
    }
    printf("%lu\n", (unsigned long)sum);
    free(index);
    return 0;
}
