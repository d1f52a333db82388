/* A QSDPCM-style video coder, after Strobach (1988). Each 16 x 16 block of a QCIF frame finds its
 * motion in the previous frame at a quarter, a half and the full resolution. The difference that
 * is left is coded as a quadtree of means, whose smallest leaves are cells of 2 x 2 pixels. */
#ifndef SIM_ESTIMATE_CODER_H
#define SIM_ESTIMATE_CODER_H

#include <stdint.h>
#include <stdlib.h>

enum {
    WIDTH = 176,
    HEIGHT = 144,
    BLOCK = 16,
    ROWS = HEIGHT / BLOCK,
    COLUMNS = WIDTH / BLOCK,

    /* How far each search looks around the result of the one before, in its own pixels. */
    QUARTER_REACH = 4,
    HALF_REACH = 2,
    FULL_REACH = 1,
    MARGIN = 24, /* around the previous frame: more than the longest vector */
    PADDED_WIDTH = WIDTH + 2 * MARGIN,
    PADDED_HEIGHT = HEIGHT + 2 * MARGIN,

    FLATNESS = 3, /* a node is a leaf if its cells' mean deviation is no more than this */
    QUANTIZER = 4
};

struct vector {
    int8_t x, y;
};

extern uint8_t current[HEIGHT][WIDTH];
extern uint8_t previous[PADDED_HEIGHT][PADDED_WIDTH];

/* The code: each block's vector, and for each cell the side and the level of its leaf. */
extern struct vector vectors[ROWS][COLUMNS];
extern uint8_t sides[HEIGHT / 2][WIDTH / 2];
extern int8_t levels[HEIGHT / 2][WIDTH / 2];
/* What a decoder makes of it. */
extern uint8_t decoded[HEIGHT][WIDTH];

void encode(void);

#define FOR_GRID(y, x, height, width)                                                              \
    for (int y = 0; y < (height); y++)                                                             \
        for (int x = 0; x < (width); x++)

#define FOR_VECTORS(y, x, reach)                                                                   \
    for (int y = -(reach); y <= (reach); y++)                                                      \
        for (int x = -(reach); x <= (reach); x++)

#define MEAN_OF_FOUR(image, y, x)                                                                  \
    (((image)[y][x] + (image)[y][(x) + 1] + (image)[(y) + 1][x] + (image)[(y) + 1][(x) + 1]) / 4)

/* Declares best_y and best_x: the dy and dx at which two expressions in y and x differ least. */
#define SEARCH(best, reach, side, pixel, displaced_pixel)                                          \
    int best##_y = 0, best##_x = 0, best##_error = INT32_MAX;                                      \
    FOR_VECTORS (dy, dx, reach) {                                                                  \
        int error = 0;                                                                             \
        FOR_GRID (y, x, side, side) {                                                              \
            error += abs((pixel) - (displaced_pixel));                                             \
        }                                                                                          \
        if (error < best##_error) {                                                                \
            best##_error = error;                                                                  \
            best##_y = dy;                                                                         \
            best##_x = dx;                                                                         \
        }                                                                                          \
    }

/* Makes a leaf of each flat node of this side in a block, over the smaller leaves in it. */
#define MERGE(side, top, left, cells, cell_top, cell_left)                                         \
    FOR_GRID (node_y, node_x, BLOCK / 2 / (side), BLOCK / 2 / (side)) {                            \
        int y0 = node_y * (side), x0 = node_x * (side), sum = 0, deviation = 0;                    \
        FOR_GRID (y, x, side, side) {                                                              \
            sum += (cells)[(cell_top) + y0 + y][(cell_left) + x0 + x];                             \
        }                                                                                          \
        int mean = sum / ((side) * (side));                                                        \
        FOR_GRID (y, x, side, side) {                                                              \
            deviation += abs((cells)[(cell_top) + y0 + y][(cell_left) + x0 + x] - mean);           \
        }                                                                                          \
        if (deviation <= FLATNESS * (side) * (side)) {                                             \
            FOR_GRID (y, x, side, side) {                                                          \
                sides[(top) + y0 + y][(left) + x0 + x] = (side);                                   \
                levels[(top) + y0 + y][(left) + x0 + x] = mean / QUANTIZER;                        \
            }                                                                                      \
        }                                                                                          \
    }

static inline uint8_t saturate(int value)
{
    return value < 0 ? 0 : value > UINT8_MAX ? UINT8_MAX : value;
}

#endif
