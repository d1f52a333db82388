/* One --vary: a name and its values. Parsing gives up on any mistake. */
#ifndef SW_SWEEP_DIMENSION_H
#define SW_SWEEP_DIMENSION_H

#include "spmkit.h"
#include "sw/optimize/text.h"

enum dimension_kind {
    VARY_NUMBER,    /* a key */
    VARY_PREDICTOR, /* the key prefetch.model, whose values are names */
    VARY_CONFIG,    /* presets and files */
    VARY_ARGUMENTS
};

struct dimension {
    enum dimension_kind kind;
    char name[40];
    struct strings values;
    uint64_t *numbers; /* of a key's values */
};

/* `text` is such as "spm.size=4K..64K,1M". A value that is given twice is taken once. */
void dimension_parse(struct dimension *dimension, const char *text);
void dimension_free(struct dimension *dimension);

bool dimension_is_size(const struct dimension *dimension);

#endif
