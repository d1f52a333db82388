/* Prefetching by hand: sparse matrix-vector products with a gather descriptor and a Markov loop.
 * One build serves every configuration, as each call does nothing where its hardware is missing. */
#include <spm_gather.h>
#include <spm_markov.h>
#include <stdio.h>

enum {
    ROWS = 8192,
    ROW_ENTRIES = 5,
    ENTRIES = ROWS * ROW_ENTRIES,
    BAND = 128,
    SWEEPS = 5
};

static uint32_t row_start[ROWS + 1], column[ENTRIES], value[ENTRIES];
static uint32_t x[ROWS], y[ROWS];

static void multiply(struct spm_markov_loop *loop)
{
    int gather = SPM_GATHER(x, column, ENTRIES);

    SPM_MARKOV_FOR (loop, row, 0, ROWS, &column[row_start[row]], &value[row_start[row]]) {
        uint32_t sum = 0;

        for (uint32_t at = row_start[row]; at < row_start[row + 1]; at++) {
            sum += value[at] * x[column[at]];
        }
        y[row] = sum;
    }
    spm_gather_stop(gather);
}

int main(void)
{
    /* The training part is the first sweep. */
    struct spm_markov_loop loop = SPM_MARKOV_LOOP(ROWS);
    uint32_t checksum = 0;

    for (uint32_t at = 0, random = 1; at < ENTRIES; at++) {
        random = random * 1664525 + 1013904223;
        row_start[at / ROW_ENTRIES + 1] = at + 1;
        column[at] = (at / ROW_ENTRIES + (random >> 16) % BAND) % ROWS;
        value[at] = random >> 24;
    }
    spm_markov_register(row_start, sizeof row_start);
    spm_markov_register(column, sizeof column);
    spm_markov_register(value, sizeof value);
    spm_markov_register(x, sizeof x);
    spm_markov_register(y, sizeof y);
    for (int sweep = 0; sweep < SWEEPS; sweep++) {
        for (uint32_t row = 0; row < ROWS; row++) {
            checksum += x[row] = y[row] + 1;
        }
        multiply(&loop);
    }
    printf("%lu\n", (unsigned long)checksum);
    return 0;
}
