/* Where each reference goes in an iteration, as a box of planes, rows and bytes. */
#include <stdlib.h>

#include "sw/count/polynomial.h"
#include "sw/optimize/tile/tiling.h"

enum {
    MIDDLING_SIZE = 256,
    LARGEST_SIZE = 1 << 24,
    WIDEST_OFFSET = 1 << 12,
    SHORTEST_STRIDE_BYTES = 64, /* a shorter gap is cheaper to copy than to skip */
    LONGEST_STEP = 1 << 24
};

struct interval tile_guess_range(struct tiling *tiling, const struct atom *parameter)
{
    struct interval range = parameter->node
                                ? range_on_entry(tiling->guesses, parameter->node, tiling->node)
                                : parameter->range;

    if (range.high - range.low <= LARGEST_SIZE) {
        return range;
    }
    tiling->has_unknown_size = true;
    return (struct interval){0, MIDDLING_SIZE};
}

static const struct formula *guess_parameter(const struct atom *atom, const struct formula *same,
                                             void *context)
{
    struct tiling *tiling = context;

    if (atom->kind != ATOM_PARAMETER) {
        return same;
    }

    struct atom *guess = atom_create(tiling->algebra, ATOM_PARAMETER, 0);

    guess->range = tile_guess_range(tiling, atom);
    return formula_atom(tiling->algebra, guess);
}

int64_t tile_guess(struct tiling *tiling, const struct formula *formula)
{
    formula = formula_bound(tiling->algebra, formula, 0, true);
    formula = formula_map(tiling->algebra, formula, guess_parameter, tiling);
    return smaller(larger(formula_range(tiling->algebra, formula).high, 0), INT32_MAX);
}

const struct formula *tile_reach(const struct tiling *tiling, struct tile_edge edge, bool is_last)
{
    return formula_add(tiling->algebra, edge.start, (edge.step > 0) == is_last ? edge.step : 0,
                       tiling->loop->last);
}

static int64_t step_in(const struct tiling *tiling, const struct formula *formula)
{
    const struct formula *step =
        formula_coefficient(tiling->algebra, formula, tiling->loop->counter);

    return formula_is_number(step) && llabs(step->constant) < LONGEST_STEP ? step->constant : 0;
}

/* What is not a fixed step is bounded over the whole loop. */
static struct tile_edge edge_of(const struct tiling *tiling, const struct formula *position,
                                bool is_last)
{
    struct algebra *algebra = tiling->algebra;
    const struct formula *bound = formula_bound(algebra, position, 1, is_last);
    int64_t step = step_in(tiling, bound);

    bound = formula_add(algebra, bound, -step, formula_atom(algebra, tiling->loop->counter));
    return (struct tile_edge){formula_bound(algebra, bound, 0, is_last), step};
}

/* The stride, such as `4 * width`, by which a term of the bytes moves. NULL if it is a number. */
static const struct formula *variable_stride(const struct tiling *tiling,
                                             const struct formula *bytes, struct term term,
                                             int64_t element_bytes)
{
    const struct formula *stride = NULL;
    int64_t divisor = 0;

    for (int i = 0; i < MOST_FACTORS && term.factors[i]; i++) {
        if (term.factors[i]->depth > 0) {
            stride = formula_coefficient(tiling->algebra, bytes, term.factors[i]);
        }
    }
    if (!stride || formula_is_number(stride) || stride->depth > 0) {
        return NULL;
    }
    for (size_t i = 0; i <= stride->term_count; i++) {
        divisor = (int64_t)common_divisor(
            divisor, i < stride->term_count ? stride->terms[i].coefficient : stride->constant);
    }
    stride = formula_scale(
        tiling->algebra, stride->terms[stride->term_count - 1].coefficient < 0 ? -1 : 1, stride, 0);
    return formula_scale(tiling->algebra, element_bytes,
                         formula_floor(tiling->algebra, stride, divisor), 0);
}

/* A constant stride makes rows if an iteration leaves a gap in each. */
static const struct formula *gapped_stride(struct tiling *tiling, const struct formula *bytes,
                                           struct term term, int64_t element_bytes)
{
    struct algebra *algebra = tiling->algebra;
    const struct formula *stride = formula_number(algebra, llabs(term.coefficient)), *row, *rest;

    if (term.factors[1] || term.factors[0]->depth == 0 ||
        stride->constant < SHORTEST_STRIDE_BYTES) {
        return NULL;
    }
    formula_split(algebra, bytes, stride, &row, &rest);

    const struct formula *width = formula_add(algebra, formula_bound(algebra, rest, 1, true), -1,
                                              formula_bound(algebra, rest, 1, false));

    return width && tile_guess(tiling, width) + element_bytes < stride->constant ? stride : NULL;
}

/* The longest stride that is hidden in one subscript, or NULL. */
static const struct formula *hidden_stride(struct tiling *tiling, const struct formula *bytes,
                                           const struct nest_array *array)
{
    const struct formula *longest = NULL, *element = array->strides[array->rank - 1];

    for (size_t i = 0; bytes && formula_is_number(element) && i < bytes->term_count; i++) {
        const struct formula *stride =
            variable_stride(tiling, bytes, bytes->terms[i], element->constant);

        stride =
            stride ? stride : gapped_stride(tiling, bytes, bytes->terms[i], array->element_bytes);
        if (stride &&
            (!longest || stride->weight > longest->weight ||
             (stride->weight == longest->weight && stride->constant > longest->constant))) {
            longest = stride;
        }
    }
    return longest;
}

/* Adds a dimension outside the bytes. With too many, the outermost two become one. */
static void push(struct algebra *algebra, struct tile_access *access, const struct formula *stride,
                 const struct formula *position)
{
    const struct formula *planes, *rest;

    if (!formula_is(access->strides[0], 0)) {
        formula_split(algebra, access->strides[0], access->strides[1], &planes, &rest);
        access->position[1] =
            formula_add(algebra, formula_is(rest, 0) ? access->position[1] : NULL, 1,
                        formula_multiply(algebra, planes, access->position[0]));
    }
    access->strides[0] = access->strides[1];
    access->position[0] = access->position[1];
    access->strides[1] = stride;
    access->position[1] = position;
}

static const struct formula *bytes_of(struct algebra *algebra,
                                      const struct nest_reference *reference)
{
    const struct nest_array *array = reference->array;
    unsigned last = array->rank - 1;

    return formula_scale(
        algebra, 1, formula_multiply(algebra, reference->subscripts[last], array->strides[last]),
        array->offset_bytes);
}

/* The tiled loop computes its subscripts in 32 bits, where only sums and products may wrap. */
static bool is_unbounded(const struct atom *atom, const void *context)
{
    const struct tiling *tiling = context;

    for (int i = 0; atom->kind >= ATOM_FLOOR && atom->depth > 0 && i < 3; i++) {
        if (atom->operands[i] &&
            !interval_contains((struct interval){INT32_MIN, INT32_MAX},
                               formula_range(tiling->algebra, atom->operands[i]))) {
            return true;
        }
    }
    return atom->kind == ATOM_PENDING ||
           (atom->kind == ATOM_OFFSET &&
            (atom->depth == 0 || atom->range.high - atom->range.low > WIDEST_OFFSET));
}

/* The references to one array all get the rows that the first to show any has. */
static void find_position(struct tiling *tiling, struct tile_access *access)
{
    struct algebra *algebra = tiling->algebra;
    const struct nest_array *array = access->reference->array;
    const struct formula **bytes = &access->position[TILE_BYTE];

    access->strides[0] = access->strides[1] = formula_number(algebra, 0);
    access->position[0] = access->position[1] = access->strides[0];
    for (unsigned i = 0; i + 1 < array->rank; i++) {
        push(algebra, access, array->strides[i], access->reference->subscripts[i]);
    }
    *bytes = bytes_of(algebra, access->reference);
    for (size_t i = 0; *bytes && i < tiling->nest->reference_count; i++) {
        const struct nest_reference *model = tiling->nest->references[i];
        const struct formula *rest = model->array == array ? bytes_of(algebra, model) : NULL;
        const struct formula *stride, *row;
        bool has_rows = false;

        while (*bytes && formula_is(access->strides[0], 0) &&
               (stride = hidden_stride(tiling, rest, array))) {
            formula_split(algebra, rest, stride, &row, &rest);
            formula_split(algebra, *bytes, stride, &row, bytes);
            push(algebra, access, stride, row);
            has_rows = true;
        }
        if (has_rows) {
            break;
        }
    }
}

static bool find_box(struct tiling *tiling, struct tile_access *access)
{
    for (int i = 0; i < TILE_DIMENSIONS; i++) {
        const struct formula *position = access->position[i];
        struct tile_edge *first = &access->box.first[i], *last = &access->box.last[i];

        *first = edge_of(tiling, position, false);
        *last = edge_of(tiling, position, true);
        last->start =
            formula_scale(tiling->algebra, 1, last->start,
                          i == TILE_BYTE ? access->reference->array->element_bytes - 1 : 0);
        access->steps[i] = step_in(tiling, position);
        if (!first->start || !last->start || formula_find(position, is_unbounded, tiling) ||
            (i < TILE_BYTE && access->strides[i]->depth > 0)) {
            return false;
        }
    }
    return true;
}

/* Whatever its subscripts are, a reference stays within a named array. It has no position then. */
static bool cover_object(const struct tiling *tiling, struct tile_access *access)
{
    const struct nest_base *base = access->reference->array->base;
    const struct formula *zero = formula_number(tiling->algebra, 0);

    *access = (struct tile_access){.reference = access->reference, .strides = {zero, zero}};
    if (!base->is_object || base->symbol->type->size_bytes <= 0) {
        return false;
    }
    for (int i = 0; i < TILE_DIMENSIONS; i++) {
        access->box.first[i].start = access->box.last[i].start = zero;
    }
    access->box.last[TILE_BYTE].start =
        formula_number(tiling->algebra, base->symbol->type->size_bytes - 1);
    return true;
}

void tile_find_accesses(struct tiling *tiling)
{
    for (size_t i = tiling->loop->begin; i < tiling->loop->end; i++) {
        struct tile_access access = {.reference = tiling->nest->references[i]};
        const struct nest_array *array = access.reference->array;

        if (access.reference->declared_in) {
            continue;
        }
        if (array && array->rank > 0 && array->element_bytes > 0) {
            find_position(tiling, &access);
            access.is_bounded = find_box(tiling, &access) || cover_object(tiling, &access);
        }
        ARENA_APPEND(tiling->arena, tiling->accesses, tiling->access_count, access);
    }
}
