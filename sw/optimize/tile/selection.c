#include "sw/optimize/tile/selection.h"

enum {
    SET_UP_MISSES = 400,      /* as dear as starting a tiled loop */
    LEAST_SAVED_MISSES = 800, /* in a run of a loop */
    MOST_ACCESSES = 200
};

const char *tile_region_name(const struct tile_region *region)
{
    return region->accesses[0]->reference->array->base->text;
}

static const char *analyse(const struct study *study, struct tiling *tiling)
{
    struct nest_options options = {.ranges = study->certain};
    struct source_error error;
    const char *obstacle = tile_find_obstacle(&study->program, tiling->node);

    if (obstacle) {
        return obstacle;
    }
    tiling->nest = nest_build(study->arena, tiling->node, &options, &error);
    if (!tiling->nest) {
        return arena_format(study->arena, "%s", error.message);
    }
    if (tiling->nest->reference_count > MOST_ACCESSES) {
        return arena_format(study->arena, "it has more than %d array references", MOST_ACCESSES);
    }
    tiling->algebra = &tiling->nest->algebra;
    tiling->loop = tiling->nest->loops[1];
    if (tiling->loop->node != tiling->node || !tiling->loop->last) {
        return "its trips are not known before it starts";
    }
    for (size_t i = 0; i < tiling->loop->begin; i++) {
        if (tiling->nest->references[i]->writes) {
            return "its first clause writes to memory";
        }
    }
    tile_find_accesses(tiling);
    tile_find_regions(tiling);
    obstacle = tile_find_inputs(tiling);
    return obstacle || tile_count(tiling, study->certain, study->cache)
               ? obstacle
               : "the estimator cannot count its accesses";
}

static const struct analysis *analysis_of(const struct study *study, const struct source_node *loop)
{
    struct analysis *analysis = &study->analyses[loop->index];

    if (!analysis->tiling) {
        analysis->tiling = ARENA_NEW(study->arena, struct tiling, 1);
        *analysis->tiling =
            (struct tiling){.arena = study->arena, .node = loop, .guesses = study->guesses};
        analysis->obstacle = analyse(study, analysis->tiling);
    }
    return analysis;
}

static struct tiling *fit(const struct tiling *model, int64_t buffer_bytes)
{
    struct tiling *tiling = ARENA_NEW(model->arena, struct tiling, 1);

    *tiling = *model;
    tiling->regions = ARENA_NEW(model->arena, struct tile_region, model->region_count);
    for (size_t i = 0; i < model->region_count; i++) {
        tiling->regions[i] = model->regions[i];
    }
    tile_choose(tiling, buffer_bytes);
    tile_find_trips(tiling, buffer_bytes);
    return tiling;
}

/* Why the copies are not worth making, or NULL. */
static const char *weigh(const struct study *study, const struct tiling *tiling, bool has_rival)
{
    const struct tile_region *busiest = NULL;
    int64_t saved = tiling->saved_misses;

    if (saved >= LEAST_SAVED_MISSES ||
        (saved > 0 && (tiling->has_unknown_size || (study->subject->forced && !has_rival)))) {
        return NULL;
    }
    FOR_EACH_TILE_REGION (region, tiling) {
        if (region->why_not_copied &&
            region->candidate.access_count > (busiest ? busiest->candidate.access_count : saved)) {
            busiest = region;
        }
    }
    if (busiest) {
        return arena_format(study->arena, "%s cannot be copied: %s", tile_region_name(busiest),
                            busiest->why_not_copied);
    }
    return saved > 0 ? "it touches too little memory" : "it has no affine reference";
}

static double select_loop(const struct study *study, struct selection *selection,
                          const struct source_node *loop, bool has_rival);

/* Returns the misses that they save in a run of `outer`, if that is not NULL. */
static double select_within(const struct study *study, struct selection *selection,
                            const struct source_node *root, const struct tiling *outer,
                            bool has_rival)
{
    double saved = 0;

    for (const struct source_node *node = root; node;) {
        if (source_is_loop(node)) {
            double share = select_loop(study, selection, node, has_rival);

            saved += outer ? share * (double)tile_accesses_within(outer, node) : 0;
        }
        node = source_is_loop(node) ? source_skip(node, root) : source_next(node, root);
    }
    return saved;
}

/* Takes this loop or those within it, and returns the share of its accesses that no longer miss.
 * Where sizes are not known it keeps both, for when the outer one does not fit. A rival is a loop
 * around this one that could be tiled in its place. */
static double select_loop(const struct study *study, struct selection *selection,
                          const struct source_node *loop, bool has_rival)
{
    const struct analysis *analysis = analysis_of(study, loop);
    struct tiling *tiling =
        analysis->obstacle ? NULL : fit(analysis->tiling, selection->buffer_bytes);
    const char *reason = tiling ? weigh(study, tiling, has_rival) : analysis->obstacle;
    size_t count = selection->count;

    if (reason && (!selection->reason || (node_is_editable(loop) && !analysis->tiling->regions))) {
        selection->refused = loop;
        selection->reason = reason;
    }

    double saved = select_within(study, selection, source_body(loop), tiling, has_rival || !reason);

    if (tiling && !reason &&
        (selection->count == count || (double)(tiling->saved_misses - SET_UP_MISSES) >= saved)) {
        saved = (double)larger(tiling->saved_misses - SET_UP_MISSES, 0);
        selection->count = tiling->has_unknown_size ? selection->count : count;
        ARENA_APPEND(study->arena, selection->tilings, selection->count, tiling);
    }
    return tiling ? saved / (double)larger(tiling->tree.access_count, 1) : 0;
}

void tile_select(const struct study *study, struct selection *selection,
                 const struct source_node *nest)
{
    select_loop(study, selection, nest, false);
}
