/* Codes one frame of a synthetic scene, in which a disc and its background move apart. */
#include <inttypes.h>
#include <stdio.h>

#include "coder.h"

uint8_t current[HEIGHT][WIDTH];
uint8_t previous[PADDED_HEIGHT][PADDED_WIDTH];
struct vector vectors[ROWS][COLUMNS];
uint8_t sides[HEIGHT / 2][WIDTH / 2];
int8_t levels[HEIGHT / 2][WIDTH / 2];
uint8_t decoded[HEIGHT][WIDTH];

static uint8_t scene(int y, int x, int time)
{
    int disc_y = y - 60 - 7 * time, disc_x = x - 80 + 11 * time;
    int down = y + 100 + 2 * time, across = x + 100 - 5 * time;

    if (disc_y * disc_y + disc_x * disc_x < 40 * 40) {
        return saturate(200 + disc_y - abs(disc_x * 3 % 50) + 6 * time);
    }
    return saturate(abs(down * across / 40 % 160 - 80) + abs(across * 2 % 90 - 45));
}

static uint32_t fold(uint32_t checksum, const void *data, size_t size)
{
    for (const uint8_t *byte = data; size-- > 0; byte++) {
        checksum = checksum * 31 + *byte;
    }
    return checksum;
}

int main(void)
{
    uint32_t error = 0, leaves = 0;

    FOR_GRID (y, x, PADDED_HEIGHT, PADDED_WIDTH) {
        previous[y][x] = scene(y - MARGIN, x - MARGIN, 0);
    }
    FOR_GRID (y, x, HEIGHT, WIDTH) {
        current[y][x] = scene(y, x, 1);
    }
    encode();
    FOR_GRID (y, x, HEIGHT, WIDTH) {
        error += abs(decoded[y][x] - current[y][x]);
    }
    FOR_GRID (y, x, HEIGHT / 2, WIDTH / 2) {
        leaves += y % sides[y][x] == 0 && x % sides[y][x] == 0;
    }

    uint32_t checksum = fold(fold(0, vectors, sizeof vectors), sides, sizeof sides);

    checksum = fold(fold(checksum, levels, sizeof levels), decoded, sizeof decoded);
    printf("first vector (%d, %d), %" PRIu32 " leaves, total error %" PRIu32 ", checksum %08" PRIx32
           "\n",
           vectors[0][0].x, vectors[0][0].y, leaves, error, checksum);
    return 0;
}
