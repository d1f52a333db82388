#include "sw/optimize/memo/symbols.h"

#include <string.h>

struct program program_of(struct optimizer *optimizer)
{
    struct program program = {.arena = arena_create()};
    size_t count;

    for (const struct unit *unit = optimizer_units(optimizer, &count); count-- > 0; unit++) {
        if (unit->parsed) {
            ARENA_APPEND(program.arena, program.units, program.unit_count, unit->parsed);
        }
    }
    return program;
}

bool type_has_volatile(const struct source_type *type)
{
    bool found = type->is_volatile || type->kind == TYPE_OTHER ||
                 (type->kind == TYPE_ARRAY && type_has_volatile(type->target));

    for (size_t index = 0; index < type->field_count; index++) {
        found |= type_has_volatile(type->fields[index].type);
    }
    return found;
}

bool has_hidden_length(const struct source_node *node)
{
    bool found = node->kind == NODE_SIZEOF && !node->is_constant;

    for (const struct source_type *type = node->type; type && type->target; type = type->target) {
        found |= type->target->kind == TYPE_ARRAY && type->target->length < 0;
    }
    return found;
}

static bool has_const_member(const struct source_type *type)
{
    bool found = type->kind == TYPE_ARRAY && has_const_member(type->target);

    for (size_t index = 0; index < type->field_count; index++) {
        found |= type->fields[index].type->is_const || has_const_member(type->fields[index].type);
    }
    return found;
}

bool type_is_scalar(const struct source_type *type)
{
    return type->kind == TYPE_INTEGER || type->kind == TYPE_FLOAT || type->kind == TYPE_POINTER;
}

bool type_is_storable(const struct source_type *type)
{
    return type_is_scalar(type) ||
           ((type->kind == TYPE_STRUCT || type->kind == TYPE_UNION) && type->size_bytes > 0 &&
            type->size_bytes <= MOST_RECORD_BYTES && !has_const_member(type));
}

bool symbol_is_private(const struct source_symbol *symbol)
{
    return symbol->storage == STORAGE_AUTOMATIC && !symbol->is_address_taken && !symbol->attributes;
}

const struct source_node *symbol_definitions(const struct program *program,
                                             const struct source_symbol *symbol, size_t *count)
{
    const struct source_node *found = symbol->definition;

    *count = found != NULL;
    for (size_t unit = 0; symbol->storage == STORAGE_EXTERNAL && unit < program->unit_count;
         unit++) {
        for (size_t index = 0; index < program->units[unit]->definition_count; index++) {
            const struct source_node *node = program->units[unit]->definitions[index];

            if (node->symbol != symbol && node->symbol->storage == STORAGE_EXTERNAL &&
                !(node->symbol->is_inline && symbol->definition) &&
                strcmp(node->symbol->name, symbol->name) == 0) {
                found = node;
                ++*count;
            }
        }
    }
    return found;
}

/* A section may be memory that is programmed, and an alias has another name. A file may declare
 * const what another defines without. */
bool symbol_never_changes(const struct program *program, const struct source_symbol *symbol)
{
    size_t count;

    if (symbol->storage == STORAGE_AUTOMATIC || source_has_attribute(symbol, "section") ||
        source_is_alias(symbol) || source_has_attribute(symbol, "weak")) {
        return false;
    }
    if (symbol->type->is_const) {
        const struct source_node *definition = symbol_definitions(program, symbol, &count);

        return definition ? definition->symbol->type->is_const : symbol->is_system;
    }
    return symbol->storage == STORAGE_STATIC && !symbol->is_assigned && !symbol->is_address_taken &&
           !symbol->attributes;
}

static bool ends_in_open_array(const struct source_type *type)
{
    const struct source_type *last =
        type->field_count ? type->fields[type->field_count - 1].type : NULL;

    return last && last->kind == TYPE_ARRAY && last->length <= 0;
}

/* A mere declaration's size proves nothing. */
int64_t symbol_bytes(const struct program *program, const struct source_symbol *symbol)
{
    size_t count;
    const struct source_node *definition = symbol_definitions(program, symbol, &count);
    const struct source_type *type = definition ? definition->symbol->type : symbol->type;

    if (type_is_scalar(symbol->type)) {
        return symbol->type->size_bytes;
    }
    if (!definition || ends_in_open_array(type) || source_has_attribute(symbol, "weak") ||
        (count > 1 && type->size_bytes != symbol->type->size_bytes)) {
        return -1;
    }
    return type->size_bytes;
}

bool symbol_is_visible(const struct program *program, const struct source_node *site,
                       const struct source_symbol *symbol)
{
    const struct source_node *function = source_enclosing(site, NODE_FUNCTION);
    bool comes_first = false;

    for (size_t unit = 0; unit < program->unit_count; unit++) {
        const struct source_unit *parsed = program->units[unit];
        bool seen = false;

        for (size_t index = 0; index < parsed->definition_count; index++) {
            seen |= parsed->definitions[index]->symbol == symbol;
            comes_first |= seen && parsed->definitions[index] == function;
        }
    }
    SOURCE_FOR_EACH (node, function) {
        if (node->kind == NODE_VARIABLE && strcmp(node->symbol->name, symbol->name) == 0) {
            return false;
        }
    }
    return comes_first && !symbol->has_object_macro;
}
