/* Walks down the columns of a matrix, so that no two accesses in a row share a span.
 *
 * Arguments: the number of rows, and of columns. */
#include <stdio.h>
#include <stdlib.h>

#include "sim/kernels/kernel.h"

int main(int argc, char **argv)
{
    uint32_t rows = kernel_argument(argc, argv, 1, 4000);
    uint32_t columns = kernel_argument(argc, argv, 2, 200);
    uint32_t *matrix = calloc(rows, columns * sizeof *matrix);
    uint32_t sum = 0;

    if (matrix == NULL) {
        return 1;
    }
    for (uint32_t column = 0; column < columns; column++) {
        for (uint32_t row = 0; row < rows; row++) {
            sum = sum * 31 + matrix[row * columns + column] + row;
        }
    }
    printf("%lu\n", (unsigned long)sum);
    free(matrix);
    return 0;
}
