#include "sw/estimate/reuse.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "sw/count/count.h"

#define MOST_ACCESSES 1e18

struct builder {
    struct reuse_tree *tree;
    struct nest *nest;
    struct arena *arena;
    isl_ctx *context;
    struct source_error *error;
};

static bool fail(const struct builder *builder, const struct source_node *node, const char *text)
{
    snprintf(builder->error->message, sizeof builder->error->message, "%s:%u: %s",
             node->range.file->path, node->range.line, text);
    return false;
}

static void note(const struct builder *builder, const struct source_node *node, const char *text)
{
    struct reuse_tree *tree = builder->tree;

    tree->is_exact = false;
    for (size_t i = 0; i < tree->note_count; i++) {
        if (tree->notes[i].node->range.line == node->range.line &&
            strcmp(tree->notes[i].text, text) == 0) {
            return;
        }
    }
    ARENA_APPEND(builder->arena, tree->notes, tree->note_count, (struct nest_note){node, text});
}

/* In a subscript, a value from memory is data. In a bound, it is a size. */
static bool is_size(const struct atom *atom, const void *in_bound)
{
    return atom->kind == ATOM_PARAMETER && (in_bound || atom->node->kind == NODE_NAME);
}

static bool has_sizes(const struct builder *builder, const struct source_node *node,
                      const struct formula *formula)
{
    const struct atom *size = formula_find(formula, is_size, source_is_loop(node) ? node : NULL);

    return !size ||
           fail(builder, node,
                arena_format(builder->arena,
                             "the value of %s is not known; give it with --param '%s=VALUE'",
                             size->text, size->text));
}

static bool is_certain(struct nest_guard guard)
{
    return !guard.is_uncertain && is_known(guard.condition);
}

static bool count_loop(const struct builder *builder, const struct nest_loop *loop)
{
    if (loop->begin == loop->end) {
        return true;
    }
    if (!has_sizes(builder, loop->node, loop->last)) {
        return false;
    }
    if (!is_known(loop->last)) {
        note(builder, loop->node, "the loop's trips are not affine; it is counted as one");
    } else if (loop->may_end_early) {
        note(builder, loop->node, "the loop may end early; it is counted in full");
    }
    if (!is_certain(loop->guard)) {
        note(builder, loop->node, "whether the loop runs depends on data; it is counted as if so");
    }
    sets_renew(builder->context);
    builder->tree->trips[loop->index] = trips_of(builder->context, loop);
    return smaller(builder->tree->trips[loop->index].all,
                   builder->tree->trips[loop->index].first) >= 0 ||
           fail(builder, loop->node,
                "the loop runs more than 10^18 times, or its bounds are too intricate to count");
}

static bool count_accesses(const struct builder *builder, size_t position)
{
    const struct nest_reference *reference = builder->nest->references[position];
    const struct nest_loop *loop = reference->loop;
    int64_t runs = builder->tree->trips[loop->index].all;

    if (!formula_is(reference->guard.condition, 1)) {
        sets_renew(builder->context);
        runs = count_points(isl_set_intersect(
            sets_iterations(builder->context, loop),
            sets_where(builder->context, loop->depth, reference->guard.condition)));
    }
    if (runs < 0 || !is_certain(reference->guard)) {
        note(builder, reference->node,
             arena_format(builder->arena, "%s is under a condition that %s; it is counted as true",
                          nest_text(builder->arena, reference->node),
                          runs < 0 ? "is too intricate" : "depends on data"));
        runs = runs < 0 ? builder->tree->trips[loop->index].all : runs;
    }
    builder->tree->access_counts[position] = runs * (reference->reads + reference->writes);
    builder->tree->access_count += builder->tree->access_counts[position];
    return (double)builder->tree->access_count <= MOST_ACCESSES ||
           fail(builder, reference->node, "the function makes more than 10^18 accesses");
}

static bool is_offset(const struct atom *atom, const void *context)
{
    (void)context;
    return atom->kind == ATOM_OFFSET;
}

static struct reuse_chain *chain_for(const struct builder *builder,
                                     const struct nest_reference *reference)
{
    struct reuse_tree *tree = builder->tree;
    const struct nest_array *array = reference->array;

    for (size_t i = 0; i < tree->chain_count; i++) {
        if (arrays_coincide(tree->chains[i].accesses.array, array)) {
            return &tree->chains[i];
        }
    }
    for (size_t i = 0; i < tree->chain_count; i++) {
        const struct nest_array *other = tree->chains[i].accesses.array;

        if (other->base == array->base && !strchr(array->name, '[') && !strchr(other->name, '[') &&
            other->offset_bytes < array->offset_bytes + array->element_bytes &&
            array->offset_bytes < other->offset_bytes + other->element_bytes) {
            note(builder, reference->node,
                 arena_format(builder->arena,
                              "%s is used with two types, which count as two arrays",
                              array->base->text));
        }
    }
    ARENA_APPEND(builder->arena, tree->chains, tree->chain_count, (struct reuse_chain){0});
    return &tree->chains[tree->chain_count - 1];
}

static bool add_reference(const struct builder *builder, size_t position)
{
    const struct nest_reference *reference = builder->nest->references[position];
    const char *fault = reference_fault(builder->arena, reference);

    for (unsigned i = 0; reference->array && i < reference->array->rank; i++) {
        const struct atom *offset = formula_find(reference->subscripts[i], is_offset, NULL);

        if (!has_sizes(builder, reference->node, reference->subscripts[i])) {
            return false;
        }
        if (offset && !fault) {
            note(builder, reference->node,
                 arena_format(builder->arena,
                              "%s depends on data; copies allow for any value from %lld to %lld",
                              offset->text, (long long)offset->range.low,
                              (long long)offset->range.high));
        }
    }
    if (fault || !reference->array) {
        builder->tree->uncovered_count++;
        note(builder, reference->node,
             arena_format(builder->arena, "%s is counted as off-chip: %s",
                          nest_text(builder->arena, reference->node), fault));
    } else {
        access_list_add(builder->arena, &chain_for(builder, reference)->accesses, builder->nest,
                        position);
    }
    return count_accesses(builder, position);
}

static int compare_lines(const void *left, const void *right)
{
    const struct nest_note *a = left, *b = right;

    return (a->node->index > b->node->index) - (a->node->index < b->node->index);
}

static void build_chain(const struct builder *builder, struct reuse_chain *chain,
                        struct reuse_cache *cache)
{
    reuse_chain_build(chain, builder->tree, cache);
    for (size_t i = 0; i < chain->copy_count; i++) {
        if (chain->copies[i].traffic.is_bound) {
            note(builder, chain->copies[i].loop->node,
                 arena_format(builder->arena,
                              "the copy of %s is too intricate to count; it has upper bounds",
                              chain->accesses.array->name));
        }
    }
}

bool reuse_tree_count(struct reuse_tree *tree, struct nest *nest, struct reuse_cache *cache,
                      struct source_error *error)
{
    struct arena *arena = nest->algebra.arena;
    struct builder builder = {.tree = tree,
                              .nest = nest,
                              .arena = arena,
                              .context = reuse_cache_context(cache),
                              .error = error};
    bool good = true;

    *tree = (struct reuse_tree){.nest = nest,
                                .access_counts = ARENA_NEW(arena, int64_t, nest->reference_count),
                                .trips = ARENA_NEW(arena, struct trips, nest->loop_count),
                                .is_exact = true};
    for (size_t i = 0; i < nest->note_count; i++) {
        note(&builder, nest->notes[i].node, nest->notes[i].text);
    }
    for (size_t i = 0; good && i < nest->loop_count; i++) {
        good = count_loop(&builder, nest->loops[i]);
    }
    for (size_t i = 0; good && i < nest->reference_count; i++) {
        good = add_reference(&builder, i);
    }
    return good;
}

bool reuse_tree_build(struct reuse_tree *tree, struct nest *nest, struct reuse_cache *cache,
                      struct source_error *error)
{
    struct builder builder = {.tree = tree, .arena = nest->algebra.arena};
    bool good = reuse_tree_count(tree, nest, cache, error);

    for (size_t i = 0; good && i < tree->chain_count; i++) {
        build_chain(&builder, &tree->chains[i], cache);
    }
    if (tree->note_count > 0) {
        qsort(tree->notes, tree->note_count, sizeof *tree->notes, compare_lines);
    }
    return good;
}
