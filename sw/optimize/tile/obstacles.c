/* What keeps a loop from being tiled, and what must hold still while it runs. */
#include "sw/optimize/memo/effects.h"
#include "sw/optimize/tile/tiling.h"

enum {
    MOST_CALLS_DEEP = 4
};

static bool is_memory(const struct source_node *node)
{
    return node->kind == NODE_INDEX || node->is_arrow || node->op == OP_DEREFERENCE;
}

static bool is_opaque(const struct source_node *node)
{
    return node->kind == NODE_ASM || (node->kind == NODE_OTHER && !node->is_constant) ||
           (node->type && (node->type->is_volatile || node->type->kind == TYPE_OTHER)) ||
           (node->kind == NODE_VARIABLE && node->symbol->attributes);
}

/* It touches only its own variables and constant tables. */
static bool is_harmless(const struct program *program, const struct source_node *call, int depth)
{
    const struct source_symbol *function = call->symbol;

    if (!function || !function->definition || function->is_system) {
        return calls_library(program, call);
    }
    if (depth == MOST_CALLS_DEEP || source_has_attribute(function, "weak")) {
        return false;
    }
    SOURCE_FOR_EACH (node, function->definition) {
        const struct source_symbol *symbol = node->kind == NODE_NAME ? node->symbol : NULL;

        if (is_opaque(node) || (is_memory(node) && node->children[0]->type->kind != TYPE_ARRAY) ||
            (node->kind == NODE_CALL && !is_harmless(program, node, depth + 1)) ||
            (symbol && symbol->kind == SYMBOL_VARIABLE && symbol->storage != STORAGE_AUTOMATIC &&
             !symbol->type->is_const)) {
            return false;
        }
    }
    return true;
}

/* A label, or a case that does not stand directly in a switch of the loop's own. */
static bool is_entry(const struct source_node *loop, const struct source_node *node)
{
    const struct source_node *outer = node;

    while (outer->kind == NODE_CASE || outer->kind == NODE_DEFAULT) {
        outer = outer->parent;
    }
    return node->kind == NODE_LABEL ||
           (outer != node && (outer->kind != NODE_BLOCK || outer->parent->kind != NODE_SWITCH ||
                              !source_contains(loop, outer)));
}

bool tile_has_side_effect(const struct source_node *expression)
{
    SOURCE_FOR_EACH (node, expression) {
        if (node->kind == NODE_ASSIGN || node->op >= OP_PRE_INCREMENT || node->kind == NODE_CALL) {
            return true;
        }
    }
    return false;
}

static const char *obstacle_at(const struct program *program, const struct source_node *loop,
                               const struct source_node *node)
{
    struct arena *arena = program->arena;

    if (node->kind == NODE_RETURN || node->kind == NODE_GOTO ||
        (node->kind == NODE_BREAK && source_jump_target(node) == loop)) {
        return "it can end early";
    }
    if (is_entry(loop, node)) {
        return "a jump can enter it";
    }
    if (is_opaque(node)) {
        return "it has volatile, asm or other code whose effects are not known";
    }
    if (node->kind == NODE_NAME && node->symbol->kind == SYMBOL_VARIABLE &&
        source_is_alias(node->symbol)) {
        return arena_format(arena, "%s may be another name for an object", node->symbol->name);
    }
    if (node->kind == NODE_CALL && !is_harmless(program, node, 0)) {
        return arena_format(arena, "it calls %s, which may use memory",
                            nest_text(arena, node->children[0]));
    }
    if (node->kind == NODE_VARIABLE && node->symbol->storage != STORAGE_AUTOMATIC) {
        return "it declares a static variable";
    }
    return NULL;
}

/* The loop is written twice, and after new text. */
static bool is_tied_to_directive(const struct source_node *loop)
{
    return !source_can_be_copied(loop) || source_begin_with_pragmas(loop) != loop->range.begin;
}

bool tile_can_hold_buffer(const struct program *program, const struct source_node *loop)
{
    SOURCE_FOR_EACH (node, loop) {
        if (is_entry(loop, node) || is_opaque(node) ||
            (node->kind == NODE_CALL && !is_harmless(program, node, 0))) {
            return false;
        }
    }
    return node_is_editable(loop) && !is_tied_to_directive(loop);
}

const char *tile_find_obstacle(const struct program *program, const struct source_node *loop)
{
    const struct source_node *condition =
        loop->children[loop->kind == NODE_FOR ? FOR_CONDITION : loop->kind == NODE_DO];

    if (!node_is_editable(loop)) {
        return "it is part of a macro";
    }
    SOURCE_FOR_EACH (node, loop) {
        const char *obstacle = obstacle_at(program, loop, node);

        if (obstacle) {
            return obstacle;
        }
    }
    if (tile_has_side_effect(condition)) {
        return "its condition has a side effect";
    }
    return is_tied_to_directive(loop) ? "a pragma or another preprocessor line is tied to it"
                                      : NULL;
}

static bool is_new_parameter(const struct atom *atom, const void *context)
{
    const struct tiling *tiling = context;

    for (size_t i = 0; i < tiling->parameter_count; i++) {
        if (tiling->parameters[i] == atom) {
            return false;
        }
    }
    return atom->kind == ATOM_PARAMETER;
}

static void add_parameters(struct tiling *tiling, const struct formula *formula)
{
    for (const struct atom *atom; (atom = formula_find(formula, is_new_parameter, tiling));) {
        ARENA_APPEND(tiling->arena, tiling->parameters, tiling->parameter_count, atom);
    }
}

/* Whether the loop reads it, or another member beside it, before it can do anything else. */
static bool is_sure_to_be_read(const struct tiling *tiling, const struct source_node *place,
                               bool with_no_trips)
{
    for (size_t i = 0; i < tiling->nest->reference_count; i++) {
        const struct nest_reference *reference = tiling->nest->references[i];
        const struct source_node *node = reference->node;

        while (!is_memory(node) && node->kind == NODE_MEMBER) {
            node = node->children[0];
        }
        if (reference->loop->depth <= 1 && formula_is(reference->guard.condition, 1) &&
            !reference->guard.is_uncertain &&
            (!with_no_trips || (!source_contains(source_body(tiling->node), node) &&
                                (tiling->node->kind != NODE_FOR ||
                                 !source_contains(tiling->node->children[FOR_STEP], node)))) &&
            (source_equal(node, place) || (node->is_arrow && place->is_arrow &&
                                           source_equal(node->children[0], place->children[0])))) {
            return true;
        }
    }
    return false;
}

static void guard(struct tiling *tiling, const struct source_node *place)
{
    for (size_t i = 0; i < tiling->guarded_count; i++) {
        if (source_equal(tiling->guarded[i], place)) {
            return;
        }
    }
    ARENA_APPEND(tiling->arena, tiling->guarded, tiling->guarded_count, place);
}

/* An input is read once, before the loop. */
static const char *add_input(struct tiling *tiling, const struct source_node *input,
                             bool with_no_trips)
{
    SOURCE_FOR_EACH (node, input) {
        bool is_place = is_memory(node) || node->kind == NODE_MEMBER;

        if ((is_memory(node) && node->type->kind != TYPE_ARRAY &&
             !is_sure_to_be_read(tiling, node, with_no_trips)) ||
            (node->field && node->field->bit_width)) {
            return arena_format(tiling->arena, "%s cannot safely be read before it",
                                nest_text(tiling->arena, node));
        }
        if (is_place && source_use_of(node) & USE_READ) {
            guard(tiling, node);
        }
    }
    return NULL;
}

static void add_box(struct tiling *tiling, const struct tile_box *box)
{
    for (int i = 0; i < TILE_DIMENSIONS; i++) {
        add_parameters(tiling, box->first[i].start);
        add_parameters(tiling, box->last[i].start);
    }
}

static void find_parameters(struct tiling *tiling)
{
    add_parameters(tiling, tiling->loop->last);
    tiling->trip_parameter_count = tiling->parameter_count;
    for (size_t i = 0; i < tiling->access_count; i++) {
        const struct tile_access *access = &tiling->accesses[i];

        for (int j = 0; access->is_bounded && j < TILE_DIMENSIONS; j++) {
            add_parameters(tiling, access->position[j]);
            add_parameters(tiling, j < TILE_BYTE ? access->strides[j] : NULL);
            add_box(tiling, &access->box);
        }
    }
    for (size_t i = 0; i < tiling->requirement_count; i++) {
        add_parameters(tiling, tiling->requirements[i]);
    }
}

static bool is_shared(const struct tiling *tiling, const struct source_symbol *symbol)
{
    return symbol->kind != SYMBOL_FUNCTION && !symbol->type->is_const &&
           (symbol->storage == STORAGE_EXTERNAL || symbol->is_address_taken) &&
           !(symbol->definition && source_contains(tiling->node, symbol->definition));
}

/* Scalars and the scalar members of named structs are not among the nest's references. */
static const char *guard_variables(struct tiling *tiling)
{
    SOURCE_FOR_EACH (node, tiling->node) {
        const struct source_node *place = node;

        if (node->kind != NODE_NAME || !is_shared(tiling, node->symbol)) {
            continue;
        }
        while (place->parent->kind == NODE_MEMBER && !place->parent->is_arrow &&
               !place->parent->field->bit_width) {
            place = place->parent;
        }
        if (place->type->kind != TYPE_ARRAY) {
            guard(tiling, place);
        }
    }
    for (size_t i = 0; tiling->guarded_count && i < tiling->access_count; i++) {
        const struct tile_access *access = &tiling->accesses[i];

        if (!access->is_bounded && access->reference->writes) {
            return arena_format(tiling->arena, "%s could change %s",
                                nest_text(tiling->arena, access->reference->node),
                                nest_text(tiling->arena, tiling->guarded[0]));
        }
    }
    return NULL;
}

const char *tile_find_inputs(struct tiling *tiling)
{
    const char *obstacle = NULL;

    find_parameters(tiling);
    for (size_t i = 0; !obstacle && i < tiling->parameter_count; i++) {
        obstacle = add_input(tiling, tiling->parameters[i]->node, i < tiling->trip_parameter_count);
    }
    for (size_t i = 0; !obstacle && i < tiling->access_count; i++) {
        if (tiling->accesses[i].is_bounded) {
            obstacle = add_input(tiling, tiling->accesses[i].reference->array->base->node, false);
        }
    }
    return obstacle ? obstacle : guard_variables(tiling);
}
