#include "model/markov_table.h"

#include <stddef.h>

enum {
    TAG_MASK = 0xfff,
    MOST_TOTAL = 255,
    MOST_WEIGHT = 63
};

static struct markov_row *slot_of(const struct markov_table *table, uint32_t address)
{
    return &table->rows[address >> table->block_bits & (table->count - 1)];
}

static uint16_t tag_of(const struct markov_table *table, uint32_t address)
{
    return address >> table->block_bits >> table->row_bits & TAG_MASK;
}

const struct markov_row *markov_table_row(const struct markov_table *table, uint32_t address)
{
    const struct markov_row *row = slot_of(table, address);

    return row->tag == tag_of(table, address) ? row : NULL;
}

void markov_table_record(struct markov_table *table, uint32_t from, uint32_t to)
{
    struct markov_row *row = slot_of(table, from);
    int32_t distance = (int32_t)(to - from) >> table->block_bits;
    unsigned rank = 0;

    if (row->tag != tag_of(table, from)) {
        *row = (struct markov_row){.tag = tag_of(table, from)};
    } else if (row->total == MOST_TOTAL || row->weight[0] == MOST_WEIGHT) {
        row->total /= 2;
        for (unsigned i = 0; i < MARKOV_EDGES; i++) {
            row->weight[i] /= 2;
        }
    }
    row->total++;
    if (distance != (int16_t)distance) {
        return;
    }

    while (rank < MARKOV_EDGES - 1 && row->distance[rank] != distance) {
        rank++;
    }

    uint8_t weight = row->distance[rank] == distance ? row->weight[rank] + 1 : 1;

    for (; rank > 0 && row->weight[rank - 1] < weight; rank--) {
        row->weight[rank] = row->weight[rank - 1];
        row->distance[rank] = row->distance[rank - 1];
    }
    row->weight[rank] = weight;
    row->distance[rank] = (int16_t)distance;
}
