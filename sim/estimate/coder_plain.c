/* The coder as it is usually explained: each stage passes over the whole frame. */
#include "coder.h"

static uint8_t current_half[HEIGHT / 2][WIDTH / 2], current_quarter[HEIGHT / 4][WIDTH / 4];
static uint8_t previous_half[PADDED_HEIGHT / 2][PADDED_WIDTH / 2];
static uint8_t previous_quarter[PADDED_HEIGHT / 4][PADDED_WIDTH / 4];
static struct vector coarse[ROWS][COLUMNS], finer[ROWS][COLUMNS], finest[ROWS][COLUMNS];
static int16_t difference[HEIGHT][WIDTH], cells[HEIGHT / 2][WIDTH / 2];

static void subsample(void)
{
    FOR_GRID (y, x, PADDED_HEIGHT / 2, PADDED_WIDTH / 2) {
        previous_half[y][x] = MEAN_OF_FOUR(previous, 2 * y, 2 * x);
    }
    FOR_GRID (y, x, PADDED_HEIGHT / 4, PADDED_WIDTH / 4) {
        previous_quarter[y][x] = MEAN_OF_FOUR(previous_half, 2 * y, 2 * x);
    }
    FOR_GRID (y, x, HEIGHT / 2, WIDTH / 2) {
        current_half[y][x] = MEAN_OF_FOUR(current, 2 * y, 2 * x);
    }
    FOR_GRID (y, x, HEIGHT / 4, WIDTH / 4) {
        current_quarter[y][x] = MEAN_OF_FOUR(current_half, 2 * y, 2 * x);
    }
}

static void find_motion(void)
{
    FOR_GRID (row, column, ROWS, COLUMNS) {
        int top = row * 4, left = column * 4;

        SEARCH(best, QUARTER_REACH, 4, current_quarter[top + y][left + x],
               previous_quarter[MARGIN / 4 + top + dy + y][MARGIN / 4 + left + dx + x])
        coarse[row][column].y = 2 * best_y;
        coarse[row][column].x = 2 * best_x;
    }
    FOR_GRID (row, column, ROWS, COLUMNS) {
        int top = row * 8, left = column * 8;
        int vy = coarse[row][column].y, vx = coarse[row][column].x;

        SEARCH(best, HALF_REACH, 8, current_half[top + y][left + x],
               previous_half[MARGIN / 2 + top + vy + dy + y][MARGIN / 2 + left + vx + dx + x])
        finer[row][column].y = 2 * (vy + best_y);
        finer[row][column].x = 2 * (vx + best_x);
    }
    FOR_GRID (row, column, ROWS, COLUMNS) {
        int top = row * BLOCK, left = column * BLOCK;
        int vy = finer[row][column].y, vx = finer[row][column].x;

        SEARCH(best, FULL_REACH, BLOCK, current[top + y][left + x],
               previous[MARGIN + top + vy + dy + y][MARGIN + left + vx + dx + x])
        finest[row][column].y = vectors[row][column].y = vy + best_y;
        finest[row][column].x = vectors[row][column].x = vx + best_x;
    }
}

static void code_difference(void)
{
    FOR_GRID (row, column, ROWS, COLUMNS) {
        int top = row * BLOCK, left = column * BLOCK;
        int vy = finest[row][column].y, vx = finest[row][column].x;

        FOR_GRID (y, x, BLOCK, BLOCK) {
            difference[top + y][left + x] = current[top + y][left + x] -
                                            previous[MARGIN + top + vy + y][MARGIN + left + vx + x];
        }
    }
    FOR_GRID (y, x, HEIGHT / 2, WIDTH / 2) {
        int mean = MEAN_OF_FOUR(difference, 2 * y, 2 * x);

        cells[y][x] = mean;
        sides[y][x] = 1;
        levels[y][x] = mean / QUANTIZER;
    }
    FOR_GRID (row, column, ROWS, COLUMNS) {
        int top = row * 8, left = column * 8;

        MERGE(2, top, left, cells, top, left)
        MERGE(4, top, left, cells, top, left)
        MERGE(8, top, left, cells, top, left)
    }
}

static void reconstruct(void)
{
    FOR_GRID (row, column, ROWS, COLUMNS) {
        int top = row * BLOCK, left = column * BLOCK;
        int vy = finest[row][column].y, vx = finest[row][column].x;

        FOR_GRID (y, x, BLOCK, BLOCK) {
            decoded[top + y][left + x] =
                saturate(previous[MARGIN + top + vy + y][MARGIN + left + vx + x] +
                         QUANTIZER * levels[(top + y) / 2][(left + x) / 2]);
        }
    }
}

void encode(void)
{
    subsample();
    find_motion();
    code_difference();
    reconstruct();
}
