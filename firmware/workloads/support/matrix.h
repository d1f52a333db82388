/* A sparse matrix in compressed rows. */
#ifndef MATRIX_H
#define MATRIX_H

#include <stdint.h>

/* Values are fixed point, and each row is scaled so that its magnitudes sum to at most 1. */
enum {
    MATRIX_FRACTION_BITS = 14
};

struct matrix {
    uint32_t rows, columns, entries;
    uint32_t *row_start; /* rows + 1 of them */
    uint32_t *column;
    int32_t *value;
};

/* Reads a Matrix Market file, or exits with the cause. */
struct matrix matrix_read(const char *path);

#endif
