#include "sw/estimate/estimate.h"

#include <stdio.h>
#include <string.h>
#include <time.h>

#include "sw/energy/energy.h"

static double processor_seconds(void)
{
    return (double)clock() / CLOCKS_PER_SEC;
}

static bool lacks_function(const struct estimate *estimate, const struct source_unit *unit,
                           struct source_error *error)
{
    const char *others = "";
    unsigned line = 1;

    for (size_t i = 0; i < unit->definition_count; i++) {
        const struct source_node *node = unit->definitions[i];

        if (node->kind == NODE_FUNCTION && node->range.file->is_main &&
            strlen(others) < sizeof error->message / 2) {
            line = others[0] ? line : node->range.line;
            others = arena_format(estimate->arena, "%s%s %s", others, others[0] ? "," : "",
                                  node->symbol->name);
        }
    }
    snprintf(error->message, sizeof error->message, "%s:%u: there is no function %s; it defines%s",
             unit->file->path, line, estimate->function, others[0] ? others : " none");
    return false;
}

static bool analyse(struct estimate *estimate, struct version *version, struct source_error *error)
{
    const struct source_node *function = source_find_function(version->unit, estimate->function);
    double start = processor_seconds();

    if (!function) {
        return lacks_function(estimate, version->unit, error);
    }
    if (estimate->cache && !estimate->is_incremental) {
        reuse_cache_destroy(estimate->cache);
        estimate->cache = NULL;
    }
    estimate->cache = estimate->cache ? estimate->cache : reuse_cache_create();

    struct nest_options options = {.ranges = ranges_create(estimate->arena, version->unit, true),
                                   .sizes = estimate->sizes,
                                   .size_count = estimate->size_count,
                                   .follows_calls = true};
    struct nest *nest = nest_build(estimate->arena, function, &options, error);

    if (!nest || !reuse_tree_build(&version->tree, nest, estimate->cache, error)) {
        return false;
    }
    version->assignment = assign_by_ratio(&version->tree, estimate->shares);
    version->exact = assign_exactly(&version->tree, &version->assignment, estimate->shares);
    version->analysis_seconds = processor_seconds() - start;
    return true;
}

bool estimate_add(struct estimate *estimate, const struct source_parser *parser, const char *path,
                  struct source_error *error)
{
    struct version version = {.path = path, .unit = source_parse(parser, path, error)};
    bool good = version.unit && analyse(estimate, &version, error);

    ARENA_APPEND(estimate->arena, estimate->versions, estimate->version_count, version);
    return good;
}

/* As in the paper, a layer lets through the misses of its size wherever it lies. */
double estimate_energy_pj(const struct estimate *estimate, const struct version *version,
                          struct hierarchy hierarchy)
{
    int64_t arriving = version->tree.access_count;
    double energy_pj = 0;

    for (size_t i = 0; i < hierarchy.layer_count; i++) {
        const struct point *point = curve_at(&version->assignment.curve, hierarchy.sizes_bytes[i]);
        int64_t served = larger(arriving - point->unserved, 0);
        int64_t moved = point->misses - point->unserved;

        energy_pj += (double)(served + moved) *
                     energy_per_access_pj(estimate->config, (double)hierarchy.sizes_bytes[i]);
        arriving = point->misses;
    }
    return energy_pj + (double)arriving * energy_offchip_pj(estimate->config);
}

double estimate_energy_at_pj(const struct estimate *estimate, const struct version *version,
                             int64_t size_bytes)
{
    return estimate_energy_pj(estimate, version, (struct hierarchy){&size_bytes, 1});
}

static double least_energy_pj(const struct estimate *estimate, const struct version *version)
{
    return estimate_energy_at_pj(estimate, version, version->thriftiest->size_bytes);
}

static void judge(struct estimate *estimate, struct version *version)
{
    const struct curve *curve = &version->assignment.curve;

    version->thriftiest = curve->points;
    for (const struct point *point = curve->points; point < curve->points + curve->count; point++) {
        if (estimate_energy_at_pj(estimate, version, point->size_bytes) <
            least_energy_pj(estimate, version)) {
            version->thriftiest = point;
        }
    }
    for (size_t i = 0; i < estimate->version_count; i++) {
        const struct version *other = &estimate->versions[i];

        if (curve_dominates(&other->assignment.curve,
                            version->beater ? &version->beater->assignment.curve : curve)) {
            version->beater = other;
        }
    }
    if (!version->beater && (!estimate->best || least_energy_pj(estimate, version) <
                                                    least_energy_pj(estimate, estimate->best))) {
        estimate->best = version;
    }
}

static int64_t misses_at(const struct version *version, int64_t size_bytes)
{
    return curve_at(&version->assignment.curve, size_bytes)->misses;
}

/* A tie goes to the version that was ahead. */
static void find_winners(struct estimate *estimate)
{
    const struct version *ahead = NULL;

    for (int64_t size = 0, next; size < UNBOUNDED; size = next) {
        const struct version *winner = ahead ? ahead : estimate->best;

        next = UNBOUNDED;
        for (size_t i = 0; i < estimate->version_count; i++) {
            const struct version *version = &estimate->versions[i];
            const struct curve *curve = &version->assignment.curve;
            const struct point *following = curve_at(curve, size) + 1;

            if (!version->beater && misses_at(version, size) < misses_at(winner, size)) {
                winner = version;
            }
            if (following < curve->points + curve->count) {
                next = smaller(next, following->size_bytes);
            }
        }
        if (winner != ahead) {
            ARENA_APPEND(estimate->arena, estimate->ranges, estimate->range_count,
                         (struct size_range){size, winner});
        }
        ahead = winner;
    }
}

void estimate_compare(struct estimate *estimate)
{
    for (size_t i = 0; i < estimate->version_count; i++) {
        judge(estimate, &estimate->versions[i]);
    }
    find_winners(estimate);
}

void estimate_free(struct estimate *estimate)
{
    for (size_t i = 0; i < estimate->version_count; i++) {
        source_unit_destroy(estimate->versions[i].unit);
    }
    if (estimate->cache) {
        reuse_cache_destroy(estimate->cache);
    }
    arena_destroy(estimate->arena);
}
