/* The localized coder: the stages are fused, so that each block is finished before the next one
 * begins, and most intermediate frames shrink to a block. */
#include "coder.h"

static uint8_t previous_half[PADDED_HEIGHT / 2][PADDED_WIDTH / 2];
static uint8_t previous_quarter[PADDED_HEIGHT / 4][PADDED_WIDTH / 4];

/* A search reaches into the neighbouring blocks, so this stage stays ahead of the others. */
static void subsample_previous(void)
{
    FOR_GRID (row, column, PADDED_HEIGHT / 4, PADDED_WIDTH / 4) {
        int sum = 0;

        FOR_GRID (y, x, 2, 2) {
            int mean = MEAN_OF_FOUR(previous, 4 * row + 2 * y, 4 * column + 2 * x);

            previous_half[2 * row + y][2 * column + x] = mean;
            sum += mean;
        }
        previous_quarter[row][column] = sum / 4;
    }
}

void encode(void)
{
    subsample_previous();
    FOR_GRID (row, column, ROWS, COLUMNS) {
        int top = row * BLOCK, left = column * BLOCK;
        uint8_t half[8][8], quarter[4][4], predicted[BLOCK][BLOCK];
        int16_t cells[8][8];

        FOR_GRID (y, x, 8, 8) {
            half[y][x] = MEAN_OF_FOUR(current, top + 2 * y, left + 2 * x);
        }
        FOR_GRID (y, x, 4, 4) {
            quarter[y][x] = MEAN_OF_FOUR(half, 2 * y, 2 * x);
        }
        SEARCH(coarse, QUARTER_REACH, 4, quarter[y][x],
               previous_quarter[(MARGIN + top) / 4 + dy + y][(MARGIN + left) / 4 + dx + x])

        int vy = 2 * coarse_y, vx = 2 * coarse_x;

        SEARCH(finer, HALF_REACH, 8, half[y][x],
               previous_half[(MARGIN + top) / 2 + vy + dy + y][(MARGIN + left) / 2 + vx + dx + x])
        vy = 2 * (vy + finer_y);
        vx = 2 * (vx + finer_x);
        SEARCH(finest, FULL_REACH, BLOCK, current[top + y][left + x],
               previous[MARGIN + top + vy + dy + y][MARGIN + left + vx + dx + x])
        vectors[row][column].y = vy += finest_y;
        vectors[row][column].x = vx += finest_x;

        FOR_GRID (cell_y, cell_x, 8, 8) {
            int sum = 0;

            FOR_GRID (y, x, 2, 2) {
                int down = 2 * cell_y + y, across = 2 * cell_x + x;
                int pixel = previous[MARGIN + top + vy + down][MARGIN + left + vx + across];

                predicted[down][across] = pixel;
                sum += current[top + down][left + across] - pixel;
            }
            cells[cell_y][cell_x] = sum / 4;
            sides[top / 2 + cell_y][left / 2 + cell_x] = 1;
            levels[top / 2 + cell_y][left / 2 + cell_x] = sum / 4 / QUANTIZER;
        }
        MERGE(2, top / 2, left / 2, cells, 0, 0)
        MERGE(4, top / 2, left / 2, cells, 0, 0)
        MERGE(8, top / 2, left / 2, cells, 0, 0)

        FOR_GRID (y, x, BLOCK, BLOCK) {
            decoded[top + y][left + x] =
                saturate(predicted[y][x] + QUANTIZER * levels[(top + y) / 2][(left + x) / 2]);
        }
    }
}
