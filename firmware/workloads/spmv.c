/* Sparse matrix-vector products: the damped iteration x = b + A x / 2, in compressed rows. */
#include "support/matrix.h"
#include "support/workload.h"

#include <inttypes.h>
#include <spm_marker.h>
#include <stdio.h>

enum {
    SWEEPS = 5,
    LEAST_ROW_ENTRIES = 2,
    MOST_ROW_ENTRIES = 8,
    NEAR_COLUMNS = 64,
    FAR_ONE_IN = 8,
    SOURCE_AMPLITUDE = 1 << 15
};

static const uint32_t generated_rows[WORKLOAD_SIZES] = {1200, 7000, 100000};

/* Like a circuit's matrix: the diagonal, couplings to nearby rows, and a few to anywhere. */
static struct matrix generate(uint32_t rows)
{
    uint32_t random = 1;
    struct matrix matrix = {.rows = rows, .columns = rows};
    matrix.row_start = workload_allocate(rows + 1, sizeof *matrix.row_start);
    for (uint32_t row = 0; row < rows; row++) {
        uint32_t extra = workload_random(&random, MOST_ROW_ENTRIES - LEAST_ROW_ENTRIES + 1);
        matrix.row_start[row + 1] = matrix.entries += LEAST_ROW_ENTRIES + extra;
    }
    matrix.column = workload_allocate(matrix.entries, sizeof *matrix.column);
    matrix.value = workload_allocate(matrix.entries, sizeof *matrix.value);

    const int32_t most_value = (1 << MATRIX_FRACTION_BITS) / MOST_ROW_ENTRIES;
    for (uint32_t row = 0, at = 0; row < rows; row++) {
        matrix.column[at] = row;
        matrix.value[at++] = most_value;
        for (uint32_t end = matrix.row_start[row + 1]; at < end; at++) {
            uint32_t column = row + workload_random_offset(&random, NEAR_COLUMNS);
            if (column >= rows || workload_random(&random, FAR_ONE_IN) == 0) {
                column = workload_random(&random, rows);
            }
            matrix.column[at] = column;
            matrix.value[at] = workload_random_offset(&random, most_value);
        }
    }
    return matrix;
}

static void multiply(const struct matrix *matrix, const int32_t *x, int32_t *y)
{
    const uint32_t *row_start = matrix->row_start;
    const uint32_t *column = matrix->column;
    const int32_t *value = matrix->value;
    for (uint32_t row = 0, count = matrix->rows; row < count; row++) {
        int32_t sum = 0;
        for (uint32_t at = row_start[row]; at < row_start[row + 1]; at++) {
            sum += value[at] * x[column[at]];
        }
        y[row] = sum;
    }
}

/* x = b + y / 2, where b is the same noise each time. y repeats if the matrix is wide. */
static void update(const struct matrix *matrix, int32_t *x, const int32_t *y)
{
    uint32_t random = 2;
    for (uint32_t column = 0, row = 0; column < matrix->columns; column++) {
        x[column] = workload_random_offset(&random, SOURCE_AMPLITUDE) +
                    (y[row] >> (MATRIX_FRACTION_BITS + 1));
        row = row + 1 < matrix->rows ? row + 1 : 0;
    }
}

/* Summed without regard to rows, the products must equal the sum of y, modulo 2^32. */
static bool is_product(const struct matrix *matrix, const int32_t *x, const int32_t *y)
{
    uint32_t balance = 0;
    for (uint32_t at = 0; at < matrix->entries; at++) {
        balance += (uint32_t)(matrix->value[at] * x[matrix->column[at]]);
    }
    for (uint32_t row = 0; row < matrix->rows; row++) {
        balance -= (uint32_t)y[row];
    }
    return balance == 0;
}

int main(int argc, char **argv)
{
    const char *path;
    enum workload_size size = workload_start("spmv", argc, argv, &path);
    struct matrix matrix = path ? matrix_read(path) : generate(generated_rows[size]);
    int32_t *x = workload_allocate(matrix.columns, sizeof *x);
    int32_t *y = workload_allocate(matrix.rows, sizeof *y);
    printf("spmv: %" PRIu32 " x %" PRIu32 ", %" PRIu32 " entries\n", matrix.rows, matrix.columns,
           matrix.entries);

    spm_region_begin();
    for (int sweep = 0; sweep < SWEEPS; sweep++) {
        update(&matrix, x, y);
        multiply(&matrix, x, y);
    }
    spm_region_end();

    uint32_t checksum = 0;
    for (uint32_t row = 0; row < matrix.rows; row++) {
        checksum = workload_fold(checksum, (uint32_t)y[row]);
    }
    return workload_finish(checksum, is_product(&matrix, x, y));
}
