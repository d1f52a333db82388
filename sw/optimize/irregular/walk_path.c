/* A walk's paths and their memory. */
#include <string.h>

#include "sw/optimize/irregular/walk.h"

enum {
    MOST_COPIED_BYTES = 64
};

static const struct guard *guard_with(struct walk *walk, const struct formula *condition)
{
    const struct guard *outer = walk->path.guard;
    struct guard *guard = ARENA_NEW(walk->arena, struct guard, 1);

    *guard = (struct guard){condition, outer, outer ? outer->length + 1 : 1};
    return guard;
}

struct path walk_fork(struct walk *walk, const struct formula *condition)
{
    struct path other = walk->path;

    if (formula_is_constant(condition)) {
        other.is_live &= !condition->constant;
        walk->path.is_live &= condition->constant != 0;
    } else {
        other.guard = guard_with(walk, formula_with(walk->formulas, OP_EQUAL, condition, 0));
        walk->path.guard = guard_with(walk, condition);
    }
    return other;
}

const struct formula *walk_read(struct walk *walk, const struct store *stores,
                                const struct formula *address, int bytes, bool is_signed)
{
    for (; stores; stores = stores->earlier) {
        if (stores->address == address) {
            return stores->bytes == bytes
                       ? formula_convert(walk->formulas, stores->value, bytes, is_signed)
                       : NULL;
        }
    }
    return formula_load(walk->formulas, address, bytes, is_signed);
}

void walk_write(struct walk *walk, struct store store)
{
    if (store.address) {
        struct store *copy = ARENA_NEW(walk->arena, struct store, 1);

        *copy = store;
        copy->earlier = walk->path.stores;
        copy->length = copy->earlier ? copy->earlier->length + 1 : 1;
        walk->path.stores = copy;
    }
}

static bool is_scalar(const struct source_type *type)
{
    return type->kind == TYPE_INTEGER || type->kind == TYPE_POINTER;
}

static void copy_fields(struct walk *walk, const struct formula *to, const struct formula *from,
                        const struct source_type *type)
{
    for (size_t index = 0; index < type->field_count; index++) {
        const struct source_field *field = &type->fields[index];
        const struct formula *value =
            formula_with(walk->formulas, OP_ADD, from, field->offset_bits / 8);

        if (is_scalar(field->type)) {
            value = field->bit_width || field->type->is_volatile
                        ? NULL
                        : walk_read(walk, walk->path.stores, value, (int)field->type->size_bytes,
                                    field->type->is_signed);
        }
        walk_assign(walk, formula_with(walk->formulas, OP_ADD, to, field->offset_bits / 8),
                    field->type, value);
    }
}

void walk_assign(struct walk *walk, const struct formula *address, const struct source_type *type,
                 const struct formula *value)
{
    if (is_scalar(type)) {
        int bytes = (int)type->size_bytes;

        walk_write(walk,
                   (struct store){address,
                                  formula_convert(walk->formulas, value, bytes, type->is_signed),
                                  bytes, .is_signed = type->is_signed});
    } else if (type->kind == TYPE_STRUCT && type->size_bytes <= MOST_COPIED_BYTES) {
        copy_fields(walk, address, value, type);
    }
}

static size_t store_count(const struct store *stores)
{
    return stores ? stores->length : 0;
}

/* What holds on the first path and not on both. Leaves what holds on both in the walk. */
static const struct formula *separate(struct walk *walk, const struct guard *first)
{
    const struct guard **second = &walk->path.guard;
    const struct formula *condition = NULL;
    bool is_known = true;

    while (first != *second) {
        if (!first || (*second && (*second)->length >= first->length)) {
            *second = (*second)->outer;
            continue;
        }
        is_known &= first->condition != NULL;
        condition = condition ? formula_operation(walk->formulas, OP_AND, first->condition,
                                                  condition, false)
                              : first->condition;
        first = first->outer;
    }
    return is_known ? condition : NULL;
}

void walk_join(struct walk *walk, struct path first)
{
    if (!first.is_live || !walk->path.is_live) {
        walk->path = first.is_live ? first : walk->path;
        return;
    }

    const struct formula *condition = separate(walk, first.guard);
    const struct store *second_stores = walk->path.stores;
    const struct store *sides[] = {first.stores, second_stores};
    const struct store **changed = NULL;
    size_t count = 0;

    while (sides[0] != sides[1]) {
        const struct store **side =
            sides[0] && store_count(sides[0]) >= store_count(sides[1]) ? &sides[0] : &sides[1];
        size_t known = 0;

        while (known < count && changed[known]->address != (*side)->address) {
            known++;
        }
        if (known == count) {
            changed = arena_grow(walk->arena, changed, count, sizeof(const struct store *));
            changed[count++] = *side;
        }
        *side = (*side)->earlier;
    }
    walk->path.stores = sides[0];
    while (count--) {
        struct store store = *changed[count];

        store.value = formula_select(
            walk->formulas, condition,
            walk_read(walk, first.stores, store.address, store.bytes, store.is_signed),
            walk_read(walk, second_stores, store.address, store.bytes, store.is_signed));
        walk_write(walk, store);
    }
}

/* The earliest first, so that a loop's result after n iterations is a part of that after n + 1. */
void walk_land(struct walk *walk, const struct jumps *jumps)
{
    struct path last = walk->path;

    walk->path.is_live = false;
    for (size_t index = 0; index < jumps->count; index++) {
        walk_join(walk, jumps->paths[index]);
    }
    walk_join(walk, last);
    walk->pending_jumps -= jumps->count;
}

/* By an `extern` in a block around the place. */
static bool is_declared_in_block(const struct source_node *place,
                                 const struct source_symbol *symbol)
{
    const struct source_node *function = source_enclosing(place, NODE_FUNCTION);

    for (const struct source_node *node = function; node && node->index < place->index;
         node = source_next(node, function)) {
        if (node->kind == NODE_VARIABLE && node->symbol == symbol &&
            source_contains(node->parent->parent, place)) {
            return true;
        }
    }
    return false;
}

/* The variable as the walk's own file knows it, if its name leads to it where the walk starts. */
static const struct source_symbol *visible_global(const struct walk *walk,
                                                  const struct source_symbol *symbol)
{
    const struct source_unit *unit = walk->unit->parsed;
    const struct frame *root = walk->frame;
    const struct source_symbol *found = NULL;

    while (root->caller) {
        root = root->caller;
    }
    for (size_t index = 0; index < unit->symbol_count; index++) {
        const struct source_symbol *other = unit->symbols[index];

        if (*other->name != *symbol->name || strcmp(other->name, symbol->name) != 0) {
            continue;
        }
        if (other->function == root->function->symbol || other->has_object_macro) {
            return NULL;
        }
        if (other == symbol ||
            (other->storage == STORAGE_EXTERNAL && symbol->storage == STORAGE_EXTERNAL)) {
            found = other;
        }
    }
    return found && (census_is_declared(walk->census, walk->unit, found, root->function) ||
                     is_declared_in_block(walk->scope, found))
               ? found
               : NULL;
}

const struct formula *walk_object(struct walk *walk, const struct source_symbol *symbol)
{
    const uint64_t unnamed = 1;

    if (symbol->kind == SYMBOL_FUNCTION || source_has_attribute(symbol, "weak")) {
        return NULL;
    }
    /* All else is read through its address, which a register has not. */
    if (symbol->is_register && !(is_scalar(symbol->type) && symbol->definition)) {
        return formula_object(walk->formulas, symbol,
                              unnamed + (symbol->function ? walk->frame->instance : 0));
    }
    if (!symbol->function) {
        const struct source_symbol *visible = visible_global(walk, symbol);

        return formula_object(walk->formulas, visible ? visible : symbol, visible ? 0 : unnamed);
    }

    bool is_outside = !walk->frame->instance && symbol->definition &&
                      !source_contains(walk->scope, symbol->definition);
    return formula_object(walk->formulas, symbol,
                          is_outside                             ? 0
                          : symbol->storage == STORAGE_AUTOMATIC ? unnamed + walk->frame->instance
                                                                 : unnamed);
}
