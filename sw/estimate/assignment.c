#include "sw/estimate/assignment.h"

#include <stdlib.h>
#include <string.h>

enum {
    MOST_EXACT_COPIES = 32,
    MOST_EXACT_STEPS = 100000
};

/* A segment tree of the bytes in use at each reference. */
struct occupancy {
    int64_t *added, *highest;
    size_t width;
};

/* A choice of copies. */
struct layout {
    const struct reuse_tree *tree;
    bool shares;
    struct occupancy occupancy;
    struct choice **servers; /* of each reference */
    struct point point;
};

static void occupy(struct occupancy *occupancy, size_t node, struct interval span,
                   struct interval lifetime, int64_t bytes)
{
    int64_t middle = (span.low + span.high) / 2;

    if (interval_contains(lifetime, span)) {
        occupancy->added[node] += bytes;
        occupancy->highest[node] += bytes;
    } else if (lifetime.low <= span.high && span.low <= lifetime.high) {
        occupy(occupancy, 2 * node, (struct interval){span.low, middle}, lifetime, bytes);
        occupy(occupancy, 2 * node + 1, (struct interval){middle + 1, span.high}, lifetime, bytes);
        occupancy->highest[node] =
            occupancy->added[node] +
            larger(occupancy->highest[2 * node], occupancy->highest[2 * node + 1]);
    }
}

static struct layout empty_layout(const struct reuse_tree *tree, bool shares)
{
    struct arena *arena = tree->nest->algebra.arena;
    size_t width = tree->nest->reference_count;

    return (struct layout){.tree = tree,
                           .shares = shares,
                           .occupancy = {ARENA_NEW(arena, int64_t, 4 * width + 2),
                                         ARENA_NEW(arena, int64_t, 4 * width + 2), width},
                           .servers = ARENA_NEW(arena, struct choice *, width),
                           .point = {0, tree->access_count, tree->access_count, 0}};
}

static int64_t saving(const struct copy *copy)
{
    return copy->access_count - copy->misses;
}

/* Adds a copy, or with a sign of -1 removes it. */
static void place(struct layout *layout, struct choice *choice, int sign)
{
    const struct copy *copy = choice->copy;
    struct interval all = {0, (int64_t)layout->occupancy.width - 1};
    struct interval lifetime = {(int64_t)copy->begin, (int64_t)copy->end - 1};

    occupy(&layout->occupancy, 1, all, layout->shares ? lifetime : all, sign * copy->size_bytes);
    layout->point.size_bytes = layout->occupancy.highest[1];
    layout->point.misses -= sign * saving(copy);
    layout->point.unserved -= sign * copy->access_count;
    for (size_t i = 0; i < copy->accesses.count; i++) {
        layout->servers[copy->accesses.items[i].position] = sign > 0 ? choice : NULL;
    }
}

const struct point *curve_at(const struct curve *curve, int64_t size_bytes)
{
    size_t low = 0, high = curve->count;

    while (high - low > 1) {
        size_t middle = (low + high) / 2;

        *(curve->points[middle].size_bytes <= size_bytes ? &low : &high) = middle;
    }
    return &curve->points[low];
}

/* Unless the curve is already as good. */
static void add_point(struct arena *arena, struct curve *curve, struct point point)
{
    size_t at = curve->count ? (size_t)(curve_at(curve, point.size_bytes) - curve->points) : 0;

    if (curve->count && curve->points[at].misses <= point.misses) {
        return;
    }
    at += curve->count && curve->points[at].size_bytes < point.size_bytes;

    size_t end = at;

    while (end < curve->count && curve->points[end].misses >= point.misses) {
        end++;
    }
    if (end == at) {
        curve->points = arena_grow(arena, curve->points, curve->count, sizeof point);
    }
    memmove(&curve->points[at + 1], &curve->points[end], (curve->count - end) * sizeof point);
    curve->points[at] = point;
    curve->count += at + 1 - end;
}

static int compare_ratios(const void *left, const void *right)
{
    const struct copy *a = ((const struct choice *)left)->copy;
    const struct copy *b = ((const struct choice *)right)->copy;
    __int128 order =
        (__int128)b->access_count * a->size_bytes - (__int128)a->access_count * b->size_bytes;

    order =
        order ? order : (__int128)saving(b) * a->size_bytes - (__int128)saving(a) * b->size_bytes;
    order = order ? order : a->size_bytes - b->size_bytes;
    order =
        order ? order : (int64_t)a->accesses.items->position - (int64_t)b->accesses.items->position;
    return (order > 0) - (order < 0);
}

/* The copy replaces those that serve any of its accesses, if it saves more than they do. */
static void try_choice(struct layout *layout, struct choice *choice, size_t step)
{
    const struct access_list *accesses = &choice->copy->accesses;
    struct choice **replaced = NULL;
    size_t count = 0;
    int64_t misses = layout->point.misses;

    for (size_t i = 0; i < accesses->count; i++) {
        struct choice *server = layout->servers[accesses->items[i].position];

        if (server) {
            place(layout, server, -1);
            ARENA_APPEND(layout->tree->nest->algebra.arena, replaced, count, server);
        }
    }

    bool is_better = layout->point.misses - saving(choice->copy) < misses;

    for (size_t i = 0; i < count; i++) {
        if (is_better) {
            replaced[i]->until = step;
        } else {
            place(layout, replaced[i], 1);
        }
    }
    if (is_better) {
        place(layout, choice, 1);
        choice->from = layout->point.step = step;
        choice->until = SIZE_MAX;
    }
}

struct assignment assign_by_ratio(const struct reuse_tree *tree, bool shares)
{
    struct arena *arena = tree->nest->algebra.arena;
    struct layout layout = empty_layout(tree, shares);
    struct assignment result = {0};

    for (size_t i = 0; i < tree->chain_count; i++) {
        for (size_t j = 0; j < tree->chains[i].copy_count; j++) {
            if (tree->chains[i].copies[j].is_useful) {
                ARENA_APPEND(arena, result.choices, result.choice_count,
                             (struct choice){.copy = &tree->chains[i].copies[j]});
            }
        }
    }
    if (result.choice_count > 0) {
        qsort(result.choices, result.choice_count, sizeof *result.choices, compare_ratios);
    }
    add_point(arena, &result.curve, layout.point);
    for (size_t i = 0; i < result.choice_count; i++) {
        try_choice(&layout, &result.choices[i], i + 1);
        add_point(arena, &result.curve, layout.point);
    }
    return result;
}

bool is_chosen(const struct choice *choice, const struct point *point)
{
    return choice->from <= point->step && point->step < choice->until;
}

struct search {
    struct layout layout;
    const struct assignment *heuristic;
    int64_t *hopes; /* the most that the copies from each one on could still save */
    struct curve curve;
    long steps;
};

static bool is_free(const struct layout *layout, const struct copy *copy)
{
    for (size_t i = 0; i < copy->accesses.count; i++) {
        if (layout->servers[copy->accesses.items[i].position]) {
            return false;
        }
    }
    return true;
}

/* Tries each way to add copies from `first` on, unless none could improve the curve. */
static void search_from(struct search *search, size_t first)
{
    struct layout *layout = &search->layout;
    const struct point *point = &layout->point;

    add_point(layout->tree->nest->algebra.arena, &search->curve, *point);
    for (size_t i = first; i < search->heuristic->choice_count; i++) {
        struct choice *choice = &search->heuristic->choices[i];

        if (search->steps++ > MOST_EXACT_STEPS ||
            point->misses - smaller(search->hopes[i], point->unserved) >=
                curve_at(&search->curve, point->size_bytes)->misses) {
            return;
        }
        if (is_free(layout, choice->copy)) {
            place(layout, choice, 1);
            search_from(search, i + 1);
            place(layout, choice, -1);
        }
    }
}

struct curve assign_exactly(const struct reuse_tree *tree, const struct assignment *heuristic,
                            bool shares)
{
    struct arena *arena = tree->nest->algebra.arena;
    struct search search = {.layout = empty_layout(tree, shares),
                            .heuristic = heuristic,
                            .hopes = ARENA_NEW(arena, int64_t, heuristic->choice_count + 1)};

    if (heuristic->choice_count > MOST_EXACT_COPIES) {
        return search.curve;
    }
    for (size_t i = heuristic->choice_count; i-- > 0;) {
        search.hopes[i] =
            smaller(search.hopes[i + 1] + saving(heuristic->choices[i].copy), tree->access_count);
    }
    for (size_t i = 0; i < heuristic->curve.count; i++) {
        add_point(arena, &search.curve, heuristic->curve.points[i]);
    }
    search_from(&search, 0);
    return search.steps > MOST_EXACT_STEPS ? (struct curve){0} : search.curve;
}

/* The ratio rises only where `other` steps down. */
int64_t curve_worst_size(const struct curve *curve, const struct curve *other)
{
    const struct point *worst = other->points;

    for (const struct point *point = worst; point < other->points + other->count; point++) {
        if ((__int128)curve_at(curve, point->size_bytes)->misses * worst->misses >
            (__int128)curve_at(curve, worst->size_bytes)->misses * point->misses) {
            worst = point;
        }
    }
    return worst->size_bytes;
}

static bool is_never_above(const struct curve *curve, const struct curve *other)
{
    for (size_t i = 0; i < other->count; i++) {
        if (curve_at(curve, other->points[i].size_bytes)->misses > other->points[i].misses) {
            return false;
        }
    }
    return true;
}

bool curve_dominates(const struct curve *curve, const struct curve *other)
{
    return is_never_above(curve, other) && !is_never_above(other, curve);
}
