/* Affine nests over arrays that outgrow the SRAM, each with another kind of copy. */
#include <stdio.h>

enum {
    ROWS = 150,
    COLUMNS = 203
};

static unsigned image[ROWS][COLUMNS], flat[ROWS * COLUMNS], sums[COLUMNS];

int main(void)
{
    unsigned checksum = 0;

    /* Written only. */
    for (int y = 0; y < ROWS; y++) {
        for (int x = 0; x < COLUMNS; x++) {
            image[y][x] = x * y ^ x << 7;
        }
    }
    /* A window that slides upward, and is written. */
    for (int y = ROWS - 2; y > 0; y--) {
        for (int x = 1; x < COLUMNS - 1; x++) {
            image[y][x] += image[y + 1][x - 1] ^ image[y - 1][x + 1];
        }
    }
    /* Columns, and rows that one subscript hides. */
    for (int x = 0; x < COLUMNS; x++) {
        for (int y = 0; y < ROWS; y++) {
            flat[y * COLUMNS + x] = image[y][x] * 3;
        }
    }
    /* A copy that stays, beside a pointer that walks. */
    const unsigned *next = flat;

    for (int y = 0; y < ROWS; y++) {
        for (int x = 0; x < COLUMNS; x++) {
            sums[x] = sums[x] * 5 + *next++;
        }
    }
    for (int x = 0; x < COLUMNS; x++) {
        checksum = checksum * 31 + sums[x];
    }
    printf("%x\n", checksum);
    return 0;
}
