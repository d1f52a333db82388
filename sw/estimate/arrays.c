#include "sw/estimate/arrays.h"

#include <stdlib.h>
#include <string.h>

enum {
    WIDEST_OFFSET = 128, /* a character's whole range says nothing */
    SHORTEST_ROW = 4
};

static bool is_wild(const struct atom *atom, const void *context)
{
    const struct nest_reference *reference = context;

    return atom->kind == ATOM_PARAMETER ||
           (atom->kind == ATOM_OFFSET && (atom->depth >= reference->loop->depth ||
                                          atom->range.high - atom->range.low > WIDEST_OFFSET));
}

const char *reference_fault(struct arena *arena, const struct nest_reference *reference)
{
    if (!reference->array || reference->array->element_bytes <= 0) {
        return "its pointer is not an affine step from an array";
    }
    for (unsigned i = 0; i < reference->array->rank; i++) {
        const struct atom *wild = formula_find(reference->subscripts[i], is_wild, reference);

        if (wild) {
            return arena_format(arena, "its subscript depends on %s, which is not affine",
                                wild->text);
        }
        if (!is_affine(reference->subscripts[i])) {
            return "its subscript is not affine";
        }
    }
    return NULL;
}

static bool can_flatten(const struct nest_array *array)
{
    for (unsigned i = 0; i < array->rank; i++) {
        if (!formula_is_number(array->strides[i]) ||
            array->strides[i]->constant % array->element_bytes != 0) {
            return false;
        }
    }
    return true;
}

bool arrays_coincide(const struct nest_array *a, const struct nest_array *b)
{
    return a == b || (a->base == b->base && a->offset_bytes == b->offset_bytes &&
                      a->element_bytes == b->element_bytes && can_flatten(a) && can_flatten(b));
}

void access_list_add(struct arena *arena, struct access_list *list, const struct nest *nest,
                     size_t position)
{
    struct access access = {nest->references[position], position, {0}};

    memcpy(access.subscripts, access.reference->subscripts, sizeof access.subscripts);
    if (!list->array) {
        list->array = access.reference->array;
        list->rank = list->array->rank;
    }
    ARENA_APPEND(arena, list->items, list->count, access);
}

struct shaper {
    isl_ctx *context;
    struct algebra *algebra;
};

static bool lies_within(struct shaper shaper, const struct nest_reference *reference,
                        const struct formula *subscript, int64_t length)
{
    struct algebra *algebra = shaper.algebra;
    unsigned depth = reference->loop->depth;

    if (interval_contains((struct interval){0, length - 1}, formula_range(algebra, subscript))) {
        return true;
    }

    /* A condition or a clamp may be what keeps it there. */
    const struct formula *outside = formula_or(
        algebra, formula_at_least_zero(algebra, formula_scale(algebra, -1, subscript, -1)),
        formula_at_least_zero(algebra, formula_scale(algebra, 1, subscript, -length)));
    isl_set *runs =
        isl_set_intersect(sets_iterations(shaper.context, reference->loop),
                          sets_where(shaper.context, depth, reference->guard.condition));

    runs = isl_set_intersect(runs, sets_where(shaper.context, depth, outside));

    bool is_never = isl_set_is_empty(runs) == isl_bool_true;

    isl_set_free(runs);
    return is_never;
}

static bool keeps_shape(struct shaper shaper, const struct access_list *list,
                        const struct nest_reference *reference)
{
    const struct nest_array *array = reference->array;

    for (unsigned i = 1; reference->is_through_pointer && i < array->rank; i++) {
        if (array->strides[i]->constant == 0 ||
            !lies_within(shaper, reference, reference->subscripts[i],
                         array->strides[i - 1]->constant / array->strides[i]->constant)) {
            return false;
        }
    }
    return array == list->array;
}

static void flatten(struct algebra *algebra, struct access_list *list)
{
    for (size_t i = 0; i < list->count; i++) {
        const struct nest_reference *reference = list->items[i].reference;
        const struct nest_array *array = reference->array;
        const struct formula *sum = formula_number(algebra, 0);

        for (unsigned j = 0; j < array->rank; j++) {
            sum = formula_add(algebra, sum, array->strides[j]->constant / array->element_bytes,
                              reference->subscripts[j]);
        }
        list->items[i].subscripts[0] = sum ? sum : formula_number(algebra, 0);
    }
    list->rank = 1;
}

/* Splits the last subscript, if every reference then stays within its row. */
static bool split_rows(struct shaper shaper, struct access_list *list, int64_t length)
{
    const struct formula *stride = formula_number(shaper.algebra, length), *row, *column;

    for (int commits = 0; commits < 2; commits++) {
        for (size_t i = 0; i < list->count; i++) {
            const struct formula **last = &list->items[i].subscripts[list->rank - 1];

            formula_split(shaper.algebra, *last, stride, &row, &column);
            if (!commits &&
                (!row || !lies_within(shaper, list->items[i].reference, column, length))) {
                return false;
            }
            if (commits) {
                last[0] = row;
                last[1] = column;
            }
        }
    }
    list->rank++;
    return true;
}

static int64_t largest_step(const struct access_list *list, int64_t below)
{
    int64_t largest = 0;

    for (size_t i = 0; i < list->count; i++) {
        const struct formula *last = list->items[i].subscripts[list->rank - 1];

        for (size_t j = 0; j < last->term_count; j++) {
            int64_t step = llabs(last->terms[j].coefficient);

            largest = step < below ? larger(largest, step) : largest;
        }
    }
    return largest;
}

void access_list_shape(isl_ctx *context, struct algebra *algebra, struct access_list *list)
{
    struct shaper shaper = {context, algebra};

    for (size_t i = 0; can_flatten(list->array) && i < list->count; i++) {
        if (!keeps_shape(shaper, list, list->items[i].reference)) {
            flatten(algebra, list);
            break;
        }
    }
    if (list->rank > 1) {
        return;
    }
    for (int64_t length = largest_step(list, UNBOUNDED);
         length >= SHORTEST_ROW && list->rank < NEST_MOST_DIMENSIONS;
         length = largest_step(list, length)) {
        split_rows(shaper, list, length);
    }
}
