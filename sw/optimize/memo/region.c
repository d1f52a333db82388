#include "sw/optimize/memo/region.h"

#include <string.h>

#include "sw/optimize/memo/flow.h"

static void decline(struct region *region, const char *obstacle)
{
    if (!region->effects.obstacle) {
        region->effects.obstacle = obstacle;
    }
}

/* Reads that start from one variable, as many loads away, are likely to be near each other. */
static struct region_range noted_range(const struct source_node *node)
{
    struct region_range range = {.kind = RANGE_NOTED};

    while (node->kind != NODE_NAME && node->child_count > 0 && node->children[0]) {
        bool pointer_is_second =
            node->kind == NODE_BINARY && node->children[0]->type->kind == TYPE_INTEGER;

        range.depth += !lvalue_whole(node) &&
                       (node->kind == NODE_INDEX || node->is_arrow || node->op == OP_DEREFERENCE);
        node = node->children[pointer_is_second];
    }
    range.object = node->symbol;
    return range;
}

static struct region_range range_for(const struct region *region, const struct memory_read *read)
{
    const struct source_node *element = counted_element(&region->counted, read->lvalue);

    if (element) {
        return (struct region_range){.kind = RANGE_ELEMENTS, .node = element};
    }
    if (!read->lvalue || read->size_bytes >= 0) {
        return (struct region_range){.kind = RANGE_OBJECT,
                                     .object = read->object,
                                     .size_bytes = read->size_bytes,
                                     .in_callee = !read->lvalue};
    }
    return noted_range(read->lvalue);
}

static bool same_range(const struct region_range *left, const struct region_range *right)
{
    return left->kind == right->kind && left->object == right->object &&
           left->depth == right->depth && source_equal(left->node, right->node);
}

static void add_read(struct arena *arena, struct region *region, const struct memory_read *read)
{
    struct region_range range = range_for(region, read);
    size_t index = 0;

    while (index < region->range_count && !same_range(&region->ranges[index], &range)) {
        index++;
    }
    if (index == region->range_count) {
        ARENA_APPEND(arena, region->ranges, region->range_count, range);
    }
    if (range.kind == RANGE_NOTED) {
        if (read->lvalue->field && read->lvalue->field->bit_width) {
            decline(region, "it reads a bit-field through a pointer");
        }
        ARENA_APPEND(arena, region->noted, region->noted_count,
                     (struct noted_read){read->lvalue, index});
    }
}

void region_add_operand(struct arena *arena, struct region *region, const struct source_node *node)
{
    struct region_operand operand = {node, region->operand_count, false, region->key_words};

    for (size_t index = 0; index < region->operand_count && !operand.is_repeat; index++) {
        if (source_equal(region->operands[index].node, node)) {
            operand = region->operands[index];
            operand.node = node;
            operand.is_repeat = true;
        }
    }
    region->key_words += operand.is_repeat ? 0 : words_of(node->type);
    ARENA_APPEND(arena, region->operands, region->operand_count, operand);
}

static void find_ranges(struct arena *arena, struct region *region)
{
    for (size_t index = 0; index < region->effects.read_count; index++) {
        const struct memory_read *read = &region->effects.reads[index];

        if (read->lvalue && is_fixed_member(region->node, read->lvalue)) {
            region_add_operand(arena, region, read->lvalue);
        } else {
            add_read(arena, region, read);
        }
    }
    region->effects.read_count = 0;
}

void region_finish(const struct program *program, struct region *region)
{
    find_ranges(program->arena, region);
    region->places_at = region->key_words;
    region->key_words += region->effects.place_count + region->effects.may_set_errno;
    if (region->range_count > MOST_RANGES) {
        decline(region, "it reads too many structures");
    } else if (region->key_words > MOST_KEY_WORDS || region->value_words > MOST_VALUE_WORDS) {
        decline(region, "it has too many inputs or outputs");
    } else if (region->value_words == 0) {
        decline(region, "it computes nothing that is used");
    }
}

const struct source_type *region_return_type(const struct region *region)
{
    return source_enclosing(region->node, NODE_FUNCTION)->symbol->type->target;
}

static struct region_variable variable_in(const struct source_node *loop,
                                          const struct source_symbol *symbol)
{
    struct flow flow = flow_of(loop, symbol);
    bool is_written = source_assigns(loop, symbol);
    bool is_output = is_written && is_live_after(loop, symbol);

    /* A return passes by a kill, and only private variables die with it. */
    return (struct region_variable){
        .symbol = symbol,
        .is_written = is_written,
        .is_output = is_output,
        .is_input = flow.reads || (is_output && !(flow.kills && symbol_is_private(symbol))),
    };
}

/* The rounds must pass nothing on to each other but reductions. */
static bool can_be_cut(const struct region *region)
{
    const struct source_node *body = source_body(region->node);
    bool reduces = false;

    if (region->range_count == 0 || region->noted_count > 0 || region->effects.may_set_errno) {
        return false;
    }
    for (size_t index = 0; index < region->variable_count; index++) {
        const struct region_variable *variable = &region->variables[index];

        if (variable->is_written && variable->symbol != region->counted.index &&
            (variable->is_output || flow_of(body, variable->symbol).reads)) {
            if (counted_reduction(&region->counted, variable->symbol) == REDUCTION_NONE) {
                return false;
            }
            reduces = true;
        }
    }
    return reduces;
}

static void cut_into_parts(struct region *region)
{
    size_t first = 0;

    while (first < region->range_count && region->ranges[first].kind != RANGE_ELEMENTS) {
        first++;
    }
    if (first == region->range_count || !can_be_cut(region)) {
        return;
    }

    struct region_range elements = region->ranges[first];

    region->ranges[first] = region->ranges[0];
    region->ranges[0] = elements;
    region->has_parts = true;
    for (size_t index = 0; index < region->variable_count; index++) {
        struct region_variable *variable = &region->variables[index];

        if (variable->is_written) {
            variable->reduction = counted_reduction(&region->counted, variable->symbol);
            variable->is_input &=
                variable->reduction != REDUCTION_ADD && variable->reduction != REDUCTION_XOR;
        }
    }
}

/* The loop works on copies of its variables, so its other reads must not reach those it writes. */
static void check_aliases(struct arena *arena, struct region *region,
                          const struct region_variable *variable)
{
    const struct source_symbol *symbol = variable->symbol;

    if (!variable->is_written || symbol_is_private(symbol) || region->range_count == 0) {
        return;
    }
    if (region->noted_count > 0 || symbol->is_register) {
        decline(region, arena_format(arena,
                                     "it writes to %s, which a pointer that it reads "
                                     "through may reach",
                                     symbol->name));
    } else if (symbol->storage == STORAGE_AUTOMATIC) {
        ARENA_APPEND(arena, region->effects.places, region->effects.place_count, symbol);
    }
}

static void check_returns(struct region *region)
{
    const struct source_type *type = region_return_type(region);

    region->return_at = region->value_words;
    region->value_words += 1 + (type->kind == TYPE_VOID ? 0 : words_of(type));
    SOURCE_FOR_EACH (node, region->node) {
        if (node->kind == NODE_RETURN &&
            (type->kind == TYPE_VOID ? node->children[0] != NULL
                                     : !node->children[0] || !type_is_storable(type))) {
            decline(region, "it returns something that cannot be kept");
        }
    }
}

struct region loop_region(const struct program *program, const struct source_node *loop)
{
    struct region region = {.node = loop, .effects = effects_of(program, loop)};

    if (region.effects.obstacle) {
        return region;
    }
    region.counted = counted_loop_of(loop);
    find_ranges(program->arena, &region);
    for (size_t index = 0; index < region.effects.variable_count; index++) {
        ARENA_APPEND(program->arena, region.variables, region.variable_count,
                     variable_in(loop, region.effects.variables[index]));
    }
    cut_into_parts(&region);
    for (size_t index = 0; index < region.variable_count; index++) {
        struct region_variable *variable = &region.variables[index];
        unsigned words = words_of(variable->symbol->type);

        variable->key_at = region.key_words;
        variable->value_at = region.value_words;
        region.key_words += variable->is_input ? words : 0;
        region.value_words += variable->is_output ? words : 0;
        check_aliases(program->arena, &region, variable);
    }
    if (region.effects.returns) {
        check_returns(&region);
    }
    region_finish(program, &region);
    return region;
}
