/* How one loop is cut into tiles. firmware/include/spm_tile.h has the same parts at run time.
 *
 * The nest is built from the loop alone, so the loop has depth 1, and all that it does not change
 * is a parameter. The result is then right for any values; sizes only guide the choices. */
#ifndef SW_OPTIMIZE_TILE_TILING_H
#define SW_OPTIMIZE_TILE_TILING_H

#include "sw/estimate/reuse.h"
#include "sw/optimize/memo/symbols.h"
#include "sw/optimize/pass.h"

enum {
    TILE_DIMENSIONS = 3,
    TILE_BYTE = TILE_DIMENSIONS - 1 /* the others count planes and rows */
};

/* start + step * n in iteration n. */
struct tile_edge {
    const struct formula *start;
    int64_t step;
};

struct tile_box {
    struct tile_edge first[TILE_DIMENSIONS], last[TILE_DIMENSIONS];
};

/* A reference, in planes, rows and bytes from its base. */
struct tile_access {
    const struct nest_reference *reference;
    bool is_bounded; /* the rest is known */
    const struct formula *strides[TILE_BYTE];
    const struct formula *position[TILE_DIMENSIONS];
    int64_t steps[TILE_DIMENSIONS]; /* by which an iteration itself moves it */
    struct tile_box box;
};

/* Accesses that share a copy, or that stay where they are and must not touch a copy. */
struct tile_region {
    const struct tile_access **accesses;
    size_t access_count;
    struct tile_box box;
    bool is_read, is_fetched, is_written, moves, slides;
    const char *why_not_copied; /* NULL if it is copied */
    struct copy candidate;      /* as the estimator counts it */
    struct tile_box *written_boxes;
    size_t written_count;
};

struct tiling {
    struct arena *arena;
    const struct source_node *node;
    struct ranges *guesses; /* take the unit for the whole program */
    struct nest *nest;
    struct algebra *algebra;
    const struct nest_loop *loop;

    struct tile_access *accesses;
    size_t access_count;
    struct tile_region *regions;
    size_t region_count;
    const struct formula **requirements; /* each must be at least 0 */
    size_t requirement_count;

    /* What the boxes are computed from. The loop's trips need only the first few parameters. */
    const struct atom **parameters;
    size_t parameter_count, trip_parameter_count;
    const struct source_node **guarded; /* variables and places that pointers could reach */
    size_t guarded_count;

    bool has_unknown_size;
    struct reuse_tree tree; /* of the same loop, with a number for each size */

    /* For one size of the buffer. */
    int64_t saved_misses;
    int64_t tile_trips;
};

#define FOR_EACH_TILE_REGION(region, tiling)                                                       \
    for (struct tile_region * (region) = (tiling)->regions;                                        \
         (region) < (tiling)->regions + (tiling)->region_count; (region)++)

/* obstacles.c. Each returns the reason why the loop cannot be tiled, or NULL. */
const char *tile_find_obstacle(const struct program *program, const struct source_node *loop);
const char *tile_find_inputs(struct tiling *tiling);
/* Whether the loop can be wrapped, and calls nothing that could want the buffer or never return. */
bool tile_can_hold_buffer(const struct program *program, const struct source_node *loop);
bool tile_has_side_effect(const struct source_node *expression);

/* boxes.c */
void tile_find_accesses(struct tiling *tiling);
/* Over all the loop's iterations. */
const struct formula *tile_reach(const struct tiling *tiling, struct tile_edge edge, bool is_last);
/* Up to a middling size, if it is not known. */
struct interval tile_guess_range(struct tiling *tiling, const struct atom *parameter);
/* The largest value within those ranges. */
int64_t tile_guess(struct tiling *tiling, const struct formula *formula);

/* regions.c */
void tile_find_regions(struct tiling *tiling);

/* written.c. False unless the loop is sure to write all of the boxes, and nothing else. */
bool tile_find_written(struct tiling *tiling, struct tile_region *region);

/* layout.c */
int64_t tile_least_trips(const struct tiling *tiling);
/* The room that its copy takes, with so many trips in a tile. */
int64_t tile_region_bytes(struct tiling *tiling, const struct tile_region *region, int64_t trips);
void tile_find_trips(struct tiling *tiling, int64_t buffer_bytes);

/* choice.c. tile_count is false if the estimator cannot count the loop. */
bool tile_count(struct tiling *tiling, struct ranges *certain, struct reuse_cache *cache);
void tile_choose(struct tiling *tiling, int64_t buffer_bytes);
bool tile_has_reference(const struct tile_region *region, const struct nest_reference *reference);
/* In one run of the tiling's own loop. */
int64_t tile_accesses_within(const struct tiling *tiling, const struct source_node *loop);

/* writer.c. False, with no edit, if a macro hides part of the loop. */
bool tile_write(const struct tiling *tiling, const struct unit *unit, const char *holder,
                bool is_forced, struct edits *edits);

/* prediction.c. The bytes that the DMA moves in one call of the function; -1 if not known. */
int64_t tile_predict_bytes(const struct tiling *tiling, struct nest *function);

#endif
