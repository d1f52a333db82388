/* The reuse tree of a function: for each array and each loop, what a copy would hold and move. */
#ifndef SW_ESTIMATE_REUSE_H
#define SW_ESTIMATE_REUSE_H

#include "sw/estimate/footprint.h"

struct copy {
    const struct nest_loop *loop;
    struct access_list accesses; /* those that it serves */
    bool is_partial;             /* the loop has others to the same array */
    struct traffic traffic;
    int64_t access_count, misses, size_bytes;
    size_t begin, end;         /* its lifetime, in the nest's references */
    const char *approximation; /* the reason, or NULL if the figures are exact */
    bool is_useful;            /* it saves misses, and no other copy of its accesses is as good */
};

struct reuse_chain {
    struct access_list accesses;
    struct copy *copies; /* inner loops first */
    size_t copy_count;
    bool is_recomputed; /* not taken from an earlier version */
};

struct reuse_tree {
    struct nest *nest;
    int64_t *access_counts; /* of each reference */
    int64_t access_count;
    struct trips *trips; /* of each loop */
    struct reuse_chain *chains;
    size_t chain_count;
    size_t uncovered_count; /* references that are not affine */
    struct nest_note *notes;
    size_t note_count;
    bool is_exact;
};

/* Remembers the chains of the trees that were built with it. */
struct reuse_cache;

struct reuse_cache *reuse_cache_create(void);
void reuse_cache_destroy(struct reuse_cache *cache);

/* False if a size is missing or the nest is past a limit. */
bool reuse_tree_build(struct reuse_tree *tree, struct nest *nest, struct reuse_cache *cache,
                      struct source_error *error);

/* The first step of that: it counts the accesses and sorts them into chains, which have no copies.
 */
bool reuse_tree_count(struct reuse_tree *tree, struct nest *nest, struct reuse_cache *cache,
                      struct source_error *error);

/* The second step: all the copy candidates of a chain. */
void reuse_chain_build(struct reuse_chain *chain, const struct reuse_tree *tree,
                       struct reuse_cache *cache);

/* One candidate, for some of a chain's accesses within a loop. It shapes their subscripts. */
struct copy reuse_copy(const struct reuse_tree *tree, const struct nest_loop *loop,
                       struct access_list accesses, struct reuse_cache *cache);

isl_ctx *reuse_cache_context(const struct reuse_cache *cache);

#endif
