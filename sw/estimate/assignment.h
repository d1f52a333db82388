/* Which copies go in a scratchpad of each size, and the misses that are left. */
#ifndef SW_ESTIMATE_ASSIGNMENT_H
#define SW_ESTIMATE_ASSIGNMENT_H

#include "sw/estimate/reuse.h"

struct point {
    int64_t size_bytes;
    int64_t misses;   /* elements moved, by copies and by accesses that no copy serves */
    int64_t unserved; /* those accesses */
    size_t step;      /* of the heuristic */
};

/* From size 0 upward, with ever fewer misses. */
struct curve {
    struct point *points;
    size_t count;
};

/* The heuristic holds a copy in the steps [from, until). */
struct choice {
    const struct copy *copy;
    size_t from, until;
};

struct assignment {
    struct curve curve;
    struct choice *choices; /* the useful copies, by accesses for their size */
    size_t choice_count;
};

/* The paper's heuristic. With `shares`, copies whose lifetimes are disjoint share space. */
struct assignment assign_by_ratio(const struct reuse_tree *tree, bool shares);

/* The best curve of those copies, or an empty one if there are too many ways to choose. */
struct curve assign_exactly(const struct reuse_tree *tree, const struct assignment *heuristic,
                            bool shares);

bool is_chosen(const struct choice *choice, const struct point *point);

/* The best point that fits. */
const struct point *curve_at(const struct curve *curve, int64_t size_bytes);

/* The size at which `curve` has the most misses for each of `other`'s. */
int64_t curve_worst_size(const struct curve *curve, const struct curve *other);

/* Whether it has no more misses at any size, and fewer at some. */
bool curve_dominates(const struct curve *curve, const struct curve *other);

#endif
