/* Which regions get a copy. The estimator counts each region as a copy candidate, and its
 * assignment fills the buffer. Only the prices are the pass's own: a copy takes the room of its
 * double buffer, and a miss of the DMA's costs less than one of the core's. */
#include "sw/estimate/assignment.h"
#include "sw/optimize/tile/tiling.h"

enum {
    MOVES_FOR_A_MISS = 8 /* the DMA moves elements in bursts, while the core works */
};

struct sizes {
    struct tiling *tiling;
    struct nest_size *items;
    size_t count;
};

static const struct nest_size *size_of(const struct sizes *sizes, const struct atom *atom)
{
    for (size_t i = 0; i < sizes->count; i++) {
        if (sizes->items[i].name == atom->text) {
            return &sizes->items[i];
        }
    }
    return NULL;
}

static const struct formula *set_size(const struct atom *atom, const struct formula *same,
                                      void *context)
{
    const struct sizes *sizes = context;
    const struct nest_size *size = atom->kind == ATOM_PARAMETER ? size_of(sizes, atom) : NULL;

    return size ? formula_number(sizes->tiling->algebra, size->value) : same;
}

/* Of all loops together, at most. */
static double iterations_with(struct sizes *sizes)
{
    struct algebra *algebra = sizes->tiling->algebra;
    const struct nest *nest = sizes->tiling->nest;
    double *counts = ARENA_NEW(algebra->arena, double, nest->loop_count), sum = 0;

    counts[0] = 1;
    for (size_t i = 1; i < nest->loop_count; i++) {
        const struct nest_loop *loop = nest->loops[i];
        const struct formula *trips =
            formula_scale(algebra, 1, formula_bound(algebra, loop->last, 0, true), 1);

        counts[i] = counts[loop->parent->index];
        if (trips) {
            counts[i] *=
                (double)tile_guess(sizes->tiling, formula_map(algebra, trips, set_size, sizes));
        }
        sum += counts[i];
    }
    return sum;
}

static bool is_unset(const struct atom *atom, const void *sizes)
{
    return atom->kind == ATOM_PARAMETER && !size_of(sizes, atom);
}

/* The estimator counts in numbers. A size gets an end or the middle of its range, whichever gives
 * most iterations. */
static void guess_sizes(struct sizes *sizes, const struct formula *formula)
{
    for (const struct atom *atom; (atom = formula_find(formula, is_unset, sizes));) {
        struct interval range = tile_guess_range(sizes->tiling, atom);
        const int64_t values[] = {range.high, (range.low + range.high) / 2, range.low};
        int64_t best = range.high;
        double most = 0;

        ARENA_APPEND(sizes->tiling->arena, sizes->items, sizes->count,
                     (struct nest_size){.name = atom->text});
        for (size_t i = 0; i < sizeof values / sizeof *values; i++) {
            sizes->items[sizes->count - 1].value = values[i];

            double iterations = iterations_with(sizes);

            best = iterations > most ? values[i] : best;
            most = iterations > most ? iterations : most;
        }
        sizes->items[sizes->count - 1].value = best;
    }
}

/* On a copy of the tiling: a size that no box depends on does not make the boxes unknown. */
static struct nest *build_with_sizes(struct tiling tiling, struct ranges *certain, bool *is_guess)
{
    const struct nest *nest = tiling.nest;
    struct sizes sizes = {.tiling = &tiling};
    struct source_error error;

    for (size_t i = 1; i < nest->loop_count; i++) {
        guess_sizes(&sizes, nest->loops[i]->last);
    }
    for (size_t i = 0; i < nest->reference_count; i++) {
        const struct nest_reference *reference = nest->references[i];

        for (unsigned j = 0; reference->array && j < reference->array->rank; j++) {
            guess_sizes(&sizes, reference->subscripts[j]);
            guess_sizes(&sizes, reference->array->strides[j]);
        }
    }

    struct nest_options options = {
        .ranges = certain, .sizes = sizes.items, .size_count = sizes.count};

    *is_guess = sizes.count > 0;
    return nest_build(tiling.arena, tiling.node, &options, &error);
}

bool tile_has_reference(const struct tile_region *region, const struct nest_reference *reference)
{
    for (size_t i = 0; i < region->access_count; i++) {
        if (region->accesses[i]->reference->node == reference->node) {
            return true;
        }
    }
    return false;
}

static bool repeats(const struct nest_reference *reference, const struct nest_reference *earlier)
{
    bool is_same = reference->loop == earlier->loop && reference->array == earlier->array;

    for (unsigned i = 0; is_same && reference->array && i < reference->array->rank; i++) {
        is_same = formula_equal(reference->subscripts[i], earlier->subscripts[i]);
    }
    return is_same;
}

/* The managed ways serve an access that stays at its element, so only those that move count. */
static void count_moves(struct reuse_tree *tree)
{
    const struct nest *nest = tree->nest;

    tree->access_count = 0;
    for (size_t i = 0; i < nest->reference_count; i++) {
        const struct nest_reference *reference = nest->references[i];
        unsigned depth = reference->array ? 1 : reference->loop->depth;
        int64_t *count = &tree->access_counts[i];

        for (unsigned j = 0; reference->array && j < reference->array->rank; j++) {
            const struct formula *subscript = reference->subscripts[j];

            depth = larger(depth, subscript ? subscript->depth : reference->loop->depth);
        }
        *count = smaller(*count, tree->trips[nest_ancestor(reference->loop, depth)->index].all);
        for (size_t j = reference->loop->begin; j < i; j++) {
            *count = tree->access_counts[j] >= *count && repeats(reference, nest->references[j])
                         ? 0
                         : *count;
        }
        tree->access_count += *count;
    }
}

/* The estimator takes each loop to run in full, but no fetch may be left out on that ground. False
 * if the access may touch more than the estimator sees. */
static bool allow_for_doubt(struct arena *arena, struct access *access)
{
    struct nest_reference *reference = ARENA_NEW(arena, struct nest_reference, 1);
    bool is_seen = true;

    *reference = *access->reference;
    access->reference = reference;
    for (const struct nest_loop *loop = reference->loop; loop; loop = loop->parent) {
        reference->guard.is_uncertain |=
            loop->guard.is_uncertain || !is_known(loop->guard.condition) || loop->may_end_early;
        is_seen &= is_known(loop->last);
    }
    for (unsigned i = 0; i < reference->array->rank; i++) {
        is_seen &= !formula_has(reference->subscripts[i], ATOM_OFFSET);
    }
    return is_seen;
}

/* To the estimator, each member of a struct is an array of its own. A look-up in a small table is
 * not affine to it, and adds accesses alone. False if all that is read is surely written first. */
static bool count_region(struct tiling *tiling, struct tile_region *region,
                         struct reuse_cache *cache)
{
    const struct reuse_tree *tree = &tiling->tree;
    const struct nest *nest = tree->nest;
    struct copy *sum = &region->candidate;
    size_t settled_count = 0; /* references that need no fetch */

    for (size_t i = 0; i < nest->reference_count; i++) {
        if (tile_has_reference(region, nest->references[i])) {
            access_list_add(tiling->arena, &sum->accesses, nest, i);
            sum->access_count += tree->access_counts[i];
        }
    }
    for (size_t i = 0; !region->why_not_copied && i < tree->chain_count; i++) {
        const struct access_list *all = &tree->chains[i].accesses;
        struct access_list own = {0};
        bool is_seen = true;

        for (size_t j = 0; j < all->count; j++) {
            if (tile_has_reference(region, all->items[j].reference)) {
                access_list_add(tiling->arena, &own, nest, all->items[j].position);
                is_seen &= allow_for_doubt(tiling->arena, &own.items[own.count - 1]);
            }
        }
        if (own.count) {
            struct copy copy = reuse_copy(tree, nest->loops[1], own, cache);

            sum->misses += copy.misses;
            settled_count +=
                is_seen && !copy.traffic.fetched && !copy.traffic.is_bound ? own.count : 0;
        }
    }
    sum->misses = smaller(sum->misses, sum->access_count) / MOVES_FOR_A_MISS;
    return settled_count < region->access_count;
}

bool tile_count(struct tiling *tiling, struct ranges *certain, struct reuse_cache *cache)
{
    bool is_guess;
    struct nest *nest = build_with_sizes(*tiling, certain, &is_guess);
    struct source_error error;

    if (!nest || nest->loop_count < 2 || nest->loops[1]->node != tiling->node ||
        !reuse_tree_count(&tiling->tree, nest, cache, &error)) {
        return false;
    }
    count_moves(&tiling->tree);
    FOR_EACH_TILE_REGION (region, tiling) {
        bool needs_fetch = count_region(tiling, region, cache);

        region->is_fetched = region->is_read && (needs_fetch || is_guess);
    }
    return true;
}

int64_t tile_accesses_within(const struct tiling *tiling, const struct source_node *loop)
{
    const struct nest *nest = tiling->tree.nest;
    int64_t accesses = 0;

    for (size_t i = 0; i < nest->reference_count; i++) {
        accesses +=
            source_contains(loop, nest->references[i]->node) ? tiling->tree.access_counts[i] : 0;
    }
    return accesses;
}

/* A copy that does not fit must not keep out the smaller ones that come after it. */
static struct assignment assign_within(const struct reuse_tree *tree, int64_t buffer_bytes)
{
    struct copy *copies = tree->chains->copies;

    for (;;) {
        struct assignment assignment = assign_by_ratio(tree, false);
        size_t step = curve_at(&assignment.curve, buffer_bytes)->step;

        if (step == assignment.choice_count) {
            return assignment;
        }
        copies[assignment.choices[step].copy - copies].is_useful = false;
    }
}

void tile_choose(struct tiling *tiling, int64_t buffer_bytes)
{
    struct reuse_chain offered = {.copies =
                                      ARENA_NEW(tiling->arena, struct copy, tiling->region_count)};
    struct reuse_tree tree = tiling->tree;
    int64_t least_trips = tile_least_trips(tiling);

    FOR_EACH_TILE_REGION (region, tiling) {
        struct copy *copy = &offered.copies[offered.copy_count++];

        *copy = region->candidate;
        copy->size_bytes = tile_region_bytes(tiling, region, least_trips);
        copy->is_useful = !region->why_not_copied && copy->access_count > 0;
        if (!region->why_not_copied) {
            region->why_not_copied =
                copy->access_count ? "it does not fit the direct ways" : "it is never used";
        }
    }
    tree.chains = &offered;
    tree.chain_count = 1;

    struct assignment assignment = assign_within(&tree, buffer_bytes);
    const struct point *point = curve_at(&assignment.curve, buffer_bytes);

    for (size_t i = 0; i < assignment.choice_count; i++) {
        if (is_chosen(&assignment.choices[i], point)) {
            tiling->regions[assignment.choices[i].copy - offered.copies].why_not_copied = NULL;
        }
    }
    tiling->saved_misses = tree.access_count - point->misses;
}
