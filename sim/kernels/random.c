/* The predictors' worst case: nothing but updates of random words, which never repeat in order.
 *
 * Arguments: the number of updates, and of words. */
#include <stdio.h>
#include <stdlib.h>

#include "sim/kernels/kernel.h"

int main(int argc, char **argv)
{
    uint32_t updates = kernel_argument(argc, argv, 1, 1 << 19);
    uint32_t words = kernel_argument(argc, argv, 2, 1 << 20);
    uint32_t *table = calloc(words, sizeof *table);
    uint32_t random = 1;
    uint32_t sum = 0;

    if (table == NULL) {
        return 1;
    }
    for (uint32_t i = 0; i < updates; i++) {
        sum += table[(uint64_t)kernel_random(&random) * words >> 32]++;
    }
    printf("%lu\n", (unsigned long)sum);
    free(table);
    return 0;
}
