/* Versions of a function, each with its reuse tree and its curve, and how they compare. */
#ifndef SW_ESTIMATE_ESTIMATE_H
#define SW_ESTIMATE_ESTIMATE_H

#include "spmkit.h"
#include "sw/estimate/assignment.h"

struct version {
    const char *path;
    struct source_unit *unit;
    struct reuse_tree tree;
    struct assignment assignment;
    struct curve exact;             /* empty if the case is too large */
    const struct version *beater;   /* one that dominates it, or NULL */
    const struct point *thriftiest; /* the point of least energy */
    double analysis_seconds;        /* of the processor, without parsing */
};

/* From this size up to the next range's. */
struct size_range {
    int64_t from_bytes;
    const struct version *winner;
};

/* On-chip layers, from the smallest. Off-chip memory lies behind them. */
struct hierarchy {
    int64_t *sizes_bytes;
    size_t layer_count;
};

struct estimate {
    struct arena *arena;
    const spmkit_config *config;
    const char *function;
    struct nest_size *sizes;
    size_t size_count;
    bool shares;
    bool is_incremental;
    struct hierarchy *hierarchies;
    size_t hierarchy_count;

    struct reuse_cache *cache;
    struct version *versions;
    size_t version_count;
    struct size_range *ranges;
    size_t range_count;
    const struct version *best; /* has the least energy of all */
};

bool estimate_add(struct estimate *estimate, const struct source_parser *parser, const char *path,
                  struct source_error *error);

/* After the last estimate_add. */
void estimate_compare(struct estimate *estimate);

/* Frees the arena too. */
void estimate_free(struct estimate *estimate);

double estimate_energy_pj(const struct estimate *estimate, const struct version *version,
                          struct hierarchy hierarchy);

/* With one on-chip layer. */
double estimate_energy_at_pj(const struct estimate *estimate, const struct version *version,
                             int64_t size_bytes);

#endif
