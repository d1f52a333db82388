/* The objects that an iteration's irregular references lie in. */
#ifndef SW_OPTIMIZE_IRREGULAR_TARGET_H
#define SW_OPTIMIZE_IRREGULAR_TARGET_H

#include "sw/optimize/irregular/snippet.h"

struct target {
    const struct formula *base;
    int32_t first, last; /* offsets of the words that are used */
    int level;
    struct conditions conditions;      /* those that are known as early as the address is */
    const struct reference *reference; /* the first */
};

struct targets {
    struct target *items; /* by level */
    size_t count;
};

/* Those whose lines stall, and those on the way to them. */
struct targets targets_find(struct study *study);

uint64_t targets_stalls(struct study *study, struct targets targets);

/* Such as "a[x[i]] and 2 more". */
const char *targets_spelling(struct study *study, struct targets targets);

#endif
