/* Addresses, the references made through them, and the values that come into the nest. */
#include <string.h>

#include "sw/nest/walker.h"

static const struct value unknown;

struct nest_base *walker_base(struct walker *walker, const struct source_node *node, bool is_object)
{
    const struct source_symbol *symbol = node->symbol;

    for (size_t i = 0; i < walker->base_count; i++) {
        struct nest_base *base = walker->bases[i];

        if (base->is_object == is_object &&
            (symbol ? base->symbol == symbol : source_equal(base->node, node))) {
            return base;
        }
    }

    struct nest_base *base = ARENA_NEW(walker->arena, struct nest_base, 1);

    base->text = symbol ? symbol->name : nest_text(walker->arena, node);
    base->node = node;
    base->symbol = symbol;
    base->is_object = is_object;
    ARENA_APPEND(walker->arena, walker->bases, walker->base_count, base);
    return base;
}

static const struct formula *parameter(struct walker *walker, const struct source_node *node,
                                       const char *text, struct interval range)
{
    for (size_t i = 0; i < walker->options->size_count; i++) {
        struct nest_size *size = &walker->options->sizes[i];

        if (strcmp(size->name, text) == 0) {
            size->is_used = true;
            return formula_number(walker->algebra, size->value);
        }
    }
    if (range.low == range.high) {
        return formula_number(walker->algebra, range.low);
    }
    for (size_t i = 0; i < walker->parameter_count; i++) {
        if (strcmp(walker->parameters[i]->text, text) == 0) {
            return formula_atom(walker->algebra, walker->parameters[i]);
        }
    }

    struct atom *atom = atom_create(walker->algebra, ATOM_PARAMETER, 0);

    atom->node = node;
    atom->text = text;
    atom->range = range;
    ARENA_APPEND(walker->arena, walker->parameters, walker->parameter_count, atom);
    return formula_atom(walker->algebra, atom);
}

/* What a variable, or a place that never changes, holds when the nest begins. */
struct value walker_variable(struct walker *walker, const struct source_node *name)
{
    if (name->type->kind == TYPE_POINTER) {
        return walker_advance(walker, (struct value){.base = walker_base(walker, name, false)},
                              name, formula_number(walker->algebra, 0));
    }
    if (name->type->kind != TYPE_INTEGER) {
        return unknown;
    }

    const char *text = name->symbol ? name->symbol->name : nest_text(walker->arena, name);

    return (struct value){
        .number = parameter(walker, name, text,
                            range_on_entry(walker->options->ranges, name, walker->root))};
}

/* The declaration of an array of variable length lists the lengths from the innermost outward. */
static const struct formula *size_from_lengths(struct walker *walker,
                                               const struct source_node *variable,
                                               const struct source_type *type, size_t *position)
{
    if (type->kind != TYPE_ARRAY) {
        return type->size_bytes < 0 ? NULL : formula_number(walker->algebra, type->size_bytes);
    }

    const struct formula *element = size_from_lengths(walker, variable, type->target, position);

    if (++*position >= variable->child_count) {
        return NULL;
    }
    return formula_multiply(walker->algebra, element,
                            walker_expression(walker, variable->children[*position]).number);
}

/* Of what an expression points to. */
static const struct formula *target_size(struct walker *walker, const struct source_node *pointer)
{
    const struct source_type *target = pointer->type->target;
    const char *stars = "*";
    size_t position = 0;

    if (target->size_bytes >= 0 || target->kind != TYPE_ARRAY) {
        return formula_number(walker->algebra, target->size_bytes < 0 ? 1 : target->size_bytes);
    }
    for (; pointer->kind == NODE_INDEX || pointer->op == OP_DEREFERENCE;
         pointer = pointer->children[0]) {
        stars = arena_format(walker->arena, "*%s", stars);
    }
    if (pointer->kind != NODE_NAME || !pointer->symbol->definition) {
        return NULL;
    }
    if (walker->options->follows_calls) {
        return size_from_lengths(walker, pointer->symbol->definition, target, &position);
    }
    /* The lengths' variables may have changed since the declaration. */
    if (source_contains(walker->root, pointer->symbol->definition)) {
        return NULL;
    }
    return parameter(walker, NULL,
                     arena_format(walker->arena, "sizeof %s%s", stars, pointer->symbol->name),
                     (struct interval){0, INT32_MAX});
}

struct value walker_advance(struct walker *walker, struct value pointer,
                            const struct source_node *expression, const struct formula *elements)
{
    const struct formula *stride = pointer.base ? target_size(walker, expression) : NULL;

    if (!stride) {
        return unknown;
    }
    /* A cast may have changed the stride before anything was added. */
    if (pointer.rank == 1 && formula_is(pointer.subscripts[0], 0) && pointer.strides[0] &&
        expression->kind == NODE_CAST) {
        pointer.rank = 0;
    }
    if (pointer.rank > 0 && formula_equal(pointer.strides[pointer.rank - 1], stride)) {
        const struct formula **last = &pointer.subscripts[pointer.rank - 1];

        *last = formula_add(walker->algebra, *last, 1, elements);
        return pointer;
    }
    if (pointer.rank == NEST_MOST_DIMENSIONS) {
        return unknown;
    }
    pointer.strides[pointer.rank] = stride;
    pointer.subscripts[pointer.rank++] = elements;
    return pointer;
}

static bool same_strides(const struct formula *const *a, const struct formula *const *b,
                         unsigned rank)
{
    for (unsigned i = 0; i < rank; i++) {
        if (a[i] != b[i] && !formula_equal(a[i], b[i])) {
            return false;
        }
    }
    return true;
}

bool value_is_in_row(const struct value *a, const struct value *b)
{
    bool same = a->base && a->base == b->base && a->offset_bytes == b->offset_bytes &&
                a->rank == b->rank && a->rank > 0 && same_strides(a->strides, b->strides, a->rank);

    for (unsigned i = 0; same && i + 1 < a->rank; i++) {
        same = formula_equal(a->subscripts[i], b->subscripts[i]);
    }
    return same;
}

struct value walker_place(struct walker *walker, const struct source_node *lvalue)
{
    const struct formula *index = formula_number(walker->algebra, 0);

    if (lvalue->kind == NODE_NAME) {
        return (struct value){.base = walker_base(walker, lvalue, true)};
    }
    if (lvalue->kind != NODE_INDEX && lvalue->kind != NODE_MEMBER && lvalue->op != OP_DEREFERENCE) {
        walker_expression(walker, lvalue);
        return unknown;
    }

    const struct source_node *whole = lvalue->children[0];
    bool is_direct = lvalue->kind == NODE_MEMBER && !lvalue->is_arrow;
    struct value place = is_direct ? walker_place(walker, whole) : walker_expression(walker, whole);

    if (lvalue->kind == NODE_INDEX) {
        index = walker_expression(walker, lvalue->children[1]).number;
    }
    if (!is_direct) {
        place = whole->type->target ? walker_advance(walker, place, whole, index) : unknown;
    }
    if (lvalue->kind == NODE_MEMBER) {
        place.offset_bytes += lvalue->field->offset_bits / 8;
        place.members =
            arena_format(walker->arena, "%s.%s", place.members ? place.members : "", lvalue->name);
    }
    return place;
}

static const struct nest_array *find_array(struct walker *walker, const struct value *place,
                                           int64_t element_bytes)
{
    struct nest *nest = walker->nest;

    for (size_t i = 0; i < nest->array_count; i++) {
        const struct nest_array *array = nest->arrays[i];

        if (array->base == place->base && array->offset_bytes == place->offset_bytes &&
            array->element_bytes == element_bytes && array->rank == place->rank &&
            same_strides(array->strides, place->strides, place->rank)) {
            return array;
        }
    }

    struct nest_array *array = ARENA_NEW(walker->arena, struct nest_array, 1);

    array->name = arena_format(walker->arena, "%s%s", place->base->text,
                               place->members ? place->members : "");
    array->base = place->base;
    array->offset_bytes = place->offset_bytes;
    array->element_bytes = element_bytes;
    array->rank = place->rank;
    memcpy(array->strides, place->strides, sizeof array->strides);
    ARENA_APPEND(walker->arena, nest->arrays, nest->array_count, array);
    return array;
}

static bool is_stale(const struct atom *atom, const void *context)
{
    const struct binding *binding =
        atom->kind == ATOM_OFFSET ? walker_lookup(context, atom->node->symbol) : NULL;

    return atom->kind == ATOM_OFFSET && (!binding || binding->offset != atom);
}

void walker_record(struct walker *walker, const struct source_node *lvalue, struct value place,
                   unsigned use)
{
    struct nest *nest = walker->nest;

    if (walker->is_trial || (place.base && place.base->is_object && place.rank == 0)) {
        return;
    }
    if (nest->reference_count == NEST_MOST_REFERENCES) {
        walker_fail(walker, lvalue,
                    arena_format(walker->arena, "there are more than %d array references",
                                 NEST_MOST_REFERENCES));
        return;
    }

    struct nest_reference *reference = ARENA_NEW(walker->arena, struct nest_reference, 1);

    *reference = (struct nest_reference){
        .node = lvalue,
        .loop = walker->loop,
        .guard = walker->state.guard,
        .reads = use & USE_READ,
        .writes = use & USE_WRITE,
        .array = place.base ? find_array(walker, &place, lvalue->type->size_bytes) : NULL,
        .declared_in = place.base ? place.base->declared_in : NULL,
        .is_through_pointer = place.is_through_pointer,
        .offsets_are_current = true};
    for (unsigned i = 0; i < place.rank; i++) {
        reference->subscripts[i] = place.subscripts[i];
        reference->offsets_are_current &= !formula_find(place.subscripts[i], is_stale, walker);
    }
    ARENA_APPEND(walker->arena, nest->references, nest->reference_count, reference);
}

/* Whether the nest assigns to this place, or to one that is written like it. */
static bool is_stored_to(const struct walker *walker, const struct source_node *lvalue)
{
    SOURCE_FOR_EACH (node, walker->root) {
        if (node->kind == lvalue->kind && node->op == lvalue->op && node->field == lvalue->field &&
            source_equal(node->children[0], lvalue->children[0]) &&
            source_use_of_whole(node) & USE_WRITE) {
            return true;
        }
    }
    return false;
}

/* As with `image->width`: the same place each time, as far as the names show. */
static bool is_fixed(const struct walker *walker, const struct source_node *lvalue)
{
    SOURCE_FOR_EACH (node, lvalue) {
        if (node->kind == NODE_CALL || node->kind >= NODE_LIST || !node->type ||
            node->type->is_volatile ||
            (node->kind == NODE_NAME && symbols_have(walker->assigned, node->symbol)) ||
            node->kind == NODE_ASSIGN || node->op >= OP_PRE_INCREMENT ||
            ((node->kind == NODE_INDEX || node->kind == NODE_MEMBER ||
              node->op == OP_DEREFERENCE) &&
             is_stored_to(walker, node))) {
            return false;
        }
    }
    return true;
}

struct value walker_load(struct walker *walker, const struct source_node *lvalue,
                         struct value place)
{
    enum source_type_kind kind = lvalue->type->kind;

    if (kind == TYPE_ARRAY || kind == TYPE_FUNCTION) {
        return place;
    }

    bool is_input = (kind == TYPE_INTEGER || kind == TYPE_POINTER) && is_fixed(walker, lvalue);

    /* A bound that is loaded for each test is taken to be in a register. */
    if (!is_input || !walker->in_condition || !walker->options->follows_calls) {
        walker_record(walker, lvalue, place, USE_READ);
    }
    if (is_input) {
        return walker_variable(walker, lvalue);
    }
    if (kind != TYPE_POINTER || !place.base || place.rank == 0 || !walker->options->follows_calls ||
        is_stored_to(walker, lvalue)) {
        return unknown;
    }
    /* A table of rows. */
    memset(place.strides, 0, sizeof place.strides);
    place.members = arena_format(walker->arena, "%s[]", place.members ? place.members : "");
    return place;
}
