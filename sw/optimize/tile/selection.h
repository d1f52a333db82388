/* Which loops of a nest are tiled: those whose copies save the most misses. */
#ifndef SW_OPTIMIZE_TILE_SELECTION_H
#define SW_OPTIMIZE_TILE_SELECTION_H

#include "sw/optimize/recursion.h"
#include "sw/optimize/tile/tiling.h"

/* What holds for a loop with any buffer. */
struct analysis {
    struct tiling *tiling;
    const char *obstacle;
};

struct study {
    struct optimizer *optimizer;
    const struct subject *subject;
    struct program program;
    const struct recursions *recursions;
    const struct unit *unit;
    struct arena *arena;
    struct ranges *certain, *guesses;
    struct reuse_cache *cache;
    struct analysis *analyses; /* by the index of a loop's node */
    const struct source_node *function;
    struct nest *function_nest;
    unsigned group;
};

/* The loops of one nest that are tiled with a buffer of some size. */
struct selection {
    int64_t buffer_bytes;
    struct tiling **tilings;
    size_t count;
    const struct source_node *refused; /* the last loop that was refused, and why */
    const char *reason;
};

void tile_select(const struct study *study, struct selection *selection,
                 const struct source_node *nest);

const char *tile_region_name(const struct tile_region *region);

#endif
