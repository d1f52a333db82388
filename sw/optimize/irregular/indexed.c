#include "sw/optimize/irregular/indexed.h"

#include <stdlib.h>

enum {
    MOST_INDEX_STEP_BYTES = 16,
    MOST_STRIDE_BYTES = 0xffff,
    MOST_ELEMENT_BYTES = 128
};

/* Splits a sum into the one term that varies, and the rest. False if more than one does. */
static bool split_sum(struct study *study, const struct formula *sum, const struct formula **term,
                      const struct formula **rest, uint32_t factor)
{
    if (!study_traits(study, sum).varies) {
        *rest = formula_operation(study->formulas, OP_ADD, *rest,
                                  formula_with(study->formulas, OP_MULTIPLY, sum, factor), false);
        return true;
    }
    if (sum->op == OP_ADD) {
        return split_sum(study, sum->operands[0], term, rest, factor) &&
               split_sum(study, sum->operands[1], term, rest, factor);
    }
    if (sum->op == OP_MULTIPLY && formula_is_constant(sum->operands[1])) {
        return split_sum(study, sum->operands[0], term, rest,
                         factor * (uint32_t)sum->operands[1]->constant);
    }

    bool is_first = !*term;
    *term = formula_with(study->formulas, OP_MULTIPLY, sum, factor);
    return is_first;
}

static bool match(struct study *study, const struct reference *reference, struct indexed *indexed)
{
    const struct formula *index = NULL;

    *indexed = (struct indexed){.base = formula_constant(study->formulas, 0, false),
                                .stride_bytes = 1,
                                .bytes = (uint32_t)reference->bytes};
    if (!split_sum(study, reference->address, &index, &indexed->base, 1) || !index) {
        return false;
    }
    if (index->op == OP_MULTIPLY && formula_is_constant(index->operands[1])) {
        indexed->stride_bytes = (uint32_t)index->operands[1]->constant;
        index = index->operands[0];
    }
    if (index->kind != FORMULA_LOAD || (index->bytes != 2 && index->bytes != 4)) {
        return false;
    }
    indexed->index_address = index->operands[0];
    indexed->index_bytes = index->bytes;

    struct traits traits = study_traits(study, indexed->index_address);
    return traits.varies && traits.is_counted && traits.depth == 0 && traits.step >= 0 &&
           indexed->stride_bytes <= MOST_STRIDE_BYTES;
}

static int32_t offset_of(const struct formula *formula)
{
    int32_t offset;

    formula_base(formula, &offset);
    return formula && formula_is_constant(formula) ? (int32_t)formula->constant : offset;
}

static bool are_near(const struct formula *left, const struct formula *right, int64_t bytes)
{
    int32_t unused;

    return (formula_base(left, &unused) == formula_base(right, &unused) ||
            (formula_is_constant(left) && formula_is_constant(right))) &&
           llabs((int64_t)offset_of(left) - offset_of(right)) <= bytes;
}

/* Joins the fields of one element, and the neighbouring indices of one array. */
static bool merge(struct indexed *known, const struct indexed *other)
{
    if (known->stride_bytes != other->stride_bytes || known->index_bytes != other->index_bytes ||
        !are_near(known->index_address, other->index_address, 2 * MOST_INDEX_STEP_BYTES) ||
        !are_near(known->base, other->base, MOST_ELEMENT_BYTES)) {
        return false;
    }

    int64_t start = (int64_t)offset_of(other->base) - offset_of(known->base);
    int64_t end = start + other->bytes > known->bytes ? start + other->bytes : known->bytes;
    known->base = start < 0 ? other->base : known->base;
    known->bytes = (uint32_t)(start < 0 ? end - start : end);
    return true;
}

/* The loop itself takes small steps through the indices, or an inner one has shown two in a row. */
static bool is_sequential(struct study *study, const struct indexed *indexed)
{
    struct traits traits = study_traits(study, indexed->index_address);

    for (size_t index = 1; index < indexed->reference_count; index++) {
        struct indexed other;

        match(study, indexed->references[index], &other);
        if (offset_of(other.index_address) > offset_of(indexed->index_address)) {
            return true;
        }
    }
    return traits.is_linear && traits.step <= MOST_INDEX_STEP_BYTES;
}

/* An inner loop walks on from where the index points, as through a row of a compressed matrix. */
static bool starts_streams(struct study *study, const struct indexed *indexed)
{
    const struct reference *first = indexed->references[0];

    for (size_t index = 1; index < indexed->reference_count; index++) {
        const struct reference *later = indexed->references[index];
        struct indexed other;

        match(study, later, &other);
        if (later->node == first->node && later->guard != first->guard &&
            later->address != first->address && other.index_address == indexed->index_address) {
            return true;
        }
    }
    return false;
}

static bool is_claimed(const struct claims *claims, const struct source_node *node)
{
    for (size_t index = 0; index < claims->count; index++) {
        if (claims->nodes[index] == node) {
            return true;
        }
    }
    return false;
}

void indexed_claim(const struct indexed *indexed, struct claims *claims)
{
    for (size_t index = 0; index < indexed->reference_count; index++) {
        claims->nodes =
            array_grow(claims->nodes, claims->count, sizeof(const struct source_node *));
        claims->nodes[claims->count++] = indexed->references[index]->node;
    }
}

static void bound(struct study *study, struct indexed *indexed)
{
    struct substitution *after = substitution_counted(study, study_trips(study));

    indexed->bytes = indexed->bytes < MOST_ELEMENT_BYTES ? indexed->bytes : MOST_ELEMENT_BYTES;
    indexed->entry_base = study_before_loop(study, indexed->base);
    indexed->first = study_before_loop(study, indexed->index_address);
    indexed->end = study_before_loop(study, substitute(after, indexed->index_address));
}

uint64_t indexed_stalls(const struct study *study, const struct indexed *indexed)
{
    uint64_t most = 0;

    for (size_t index = 0; index < indexed->reference_count; index++) {
        struct heat heat =
            optimizer_node_heat(study->walk.census->optimizer, indexed->references[index]->node);

        most = heat.stall_cycles > most ? heat.stall_cycles : most;
    }
    return most;
}

static int compare_stalls(const void *left_item, const void *right_item, void *study)
{
    const struct indexed *left = left_item, *right = right_item;
    uint64_t first = indexed_stalls(study, left);
    uint64_t second = indexed_stalls(study, right);

    return first != second ? (first < second) - (first > second)
                           : (left->references[0] > right->references[0]) -
                                 (left->references[0] < right->references[0]);
}

struct indexed_set indexed_find(struct study *study, const struct claims *claims)
{
    struct indexed_set all = {0}, found = {0};

    for (size_t index = 0; index < study->walk.reference_count; index++) {
        const struct reference *reference = &study->walk.references[index];
        struct indexed indexed;
        size_t known = 0;

        if (is_claimed(claims, reference->node) || !match(study, reference, &indexed)) {
            continue;
        }
        while (known < all.count && !merge(&all.items[known], &indexed)) {
            known++;
        }
        if (known == all.count) {
            ARENA_APPEND(study->arena, all.items, all.count, indexed);
        }

        struct indexed *home = &all.items[known];
        home->references = arena_grow(study->arena, home->references, home->reference_count,
                                      sizeof(const struct reference *));
        home->references[home->reference_count++] = reference;
    }
    for (struct indexed *indexed = all.items; indexed && indexed < all.items + all.count;
         indexed++) {
        bool is_hot = false;

        for (size_t index = 0; index < indexed->reference_count; index++) {
            is_hot |= study_is_hot(study, indexed->references[index]);
        }
        if (is_hot && is_sequential(study, indexed) && !starts_streams(study, indexed)) {
            bound(study, indexed);
            ARENA_APPEND(study->arena, found.items, found.count, *indexed);
        }
    }
    if (found.count) {
        qsort_r(found.items, found.count, sizeof *found.items, compare_stalls, study);
    }
    return found;
}

bool indexed_check(struct study *study, const struct indexed *indexed)
{
    const char *obstacle = study->region->obstacle;

    if (!obstacle && (!indexed->first || !indexed->end || !indexed->entry_base)) {
        obstacle = "the range of its indices is not known before the loop";
    }
    if (obstacle) {
        optimizer_decline(study->walk.census->optimizer, node_site(study->region->node), "%s: %s",
                          study_spelling(study, indexed->references[0]->node), obstacle);
    }
    return !obstacle;
}
