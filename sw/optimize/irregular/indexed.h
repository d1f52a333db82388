/* References of the form A[X[i]], where the loop or one inside it reads X upwards. */
#ifndef SW_OPTIMIZE_IRREGULAR_INDEXED_H
#define SW_OPTIMIZE_IRREGULAR_INDEXED_H

#include "sw/optimize/irregular/snippet.h"

/* Index n selects `bytes` at base + n * stride_bytes. */
struct indexed {
    const struct formula *index_address; /* in this iteration */
    int index_bytes;
    const struct formula *base;
    uint32_t stride_bytes, bytes;

    /* In terms of the memory before the loop. `first` and `end` bound all its indices, and are NULL
     * if its iterations cannot be counted. */
    const struct formula *first, *end, *entry_base;

    const struct reference **references;
    size_t reference_count;
};

struct indexed_set {
    struct indexed *items; /* those that stall most come first */
    size_t count;
};

/* The nodes that an outer loop has dealt with. */
struct claims {
    const struct source_node **nodes;
    size_t count;
};

/* Finds those whose lines stall, and that are not claimed. */
struct indexed_set indexed_find(struct study *study, const struct claims *claims);

/* Those of the line that has most. */
uint64_t indexed_stalls(const struct study *study, const struct indexed *indexed);

void indexed_claim(const struct indexed *indexed, struct claims *claims);

/* Whether it can be described before the loop. Remarks on it if not. */
bool indexed_check(struct study *study, const struct indexed *indexed);

#endif
