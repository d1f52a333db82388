/* The Markov chain's rows: the twin of spm_markov_table, without its timing. */
#ifndef MODEL_MARKOV_TABLE_H
#define MODEL_MARKOV_TABLE_H

#include "model/types.h"

enum {
    MARKOV_EDGES = 4
};

struct markov_row {
    uint16_t tag;
    uint8_t total;
    uint8_t weight[MARKOV_EDGES]; /* heaviest first; 0: no edge */
    int16_t distance[MARKOV_EDGES];
};

struct markov_table {
    struct markov_row *rows;
    uint32_t count;
    unsigned row_bits;
    unsigned block_bits;
};

/* The row of the block at an address, or NULL. */
const struct markov_row *markov_table_row(const struct markov_table *table, uint32_t address);

/* Records a transition between the blocks that start at two addresses. */
void markov_table_record(struct markov_table *table, uint32_t from, uint32_t to);

#endif
