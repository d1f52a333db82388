#include "sw/nest/range.h"

enum {
    DEEPEST_QUERY = 500
};

struct memo {
    bool is_known;
    struct interval range;
};

struct uses {
    const struct source_node **items;
    size_t count;
};

struct ranges {
    bool is_whole_program;
    struct uses *uses; /* of each symbol */
    struct memo *symbols, *nodes;
    unsigned depth;
};

static const struct interval anything = {-UNBOUNDED, UNBOUNDED};
static const struct interval nothing = {UNBOUNDED, -UNBOUNDED};

struct interval range_of_type(const struct source_type *type)
{
    if (type->kind != TYPE_INTEGER || type->size_bytes >= 8) {
        return anything;
    }

    int64_t count = type->is_bool ? 2 : (int64_t)1 << 8 * type->size_bytes;

    return type->is_signed ? (struct interval){-count / 2, count / 2 - 1}
                           : (struct interval){0, count - 1};
}

struct ranges *ranges_create(struct arena *arena, const struct source_unit *unit,
                             bool is_whole_program)
{
    struct ranges *ranges = ARENA_NEW(arena, struct ranges, 1);

    ranges->is_whole_program = is_whole_program;
    ranges->uses = ARENA_NEW(arena, struct uses, unit->symbol_count);
    ranges->symbols = ARENA_NEW(arena, struct memo, unit->symbol_count);
    ranges->nodes = ARENA_NEW(arena, struct memo, unit->node_count);
    for (size_t i = 0; i < unit->definition_count; i++) {
        SOURCE_FOR_EACH (node, unit->definitions[i]) {
            if (node->kind == NODE_NAME) {
                struct uses *uses = &ranges->uses[node->symbol->index];

                ARENA_APPEND(arena, uses->items, uses->count, node);
            }
        }
    }
    return ranges;
}

static bool is_private(const struct ranges *ranges, const struct source_symbol *symbol)
{
    return symbol->definition && !symbol->is_address_taken &&
           (ranges->is_whole_program ||
            (symbol->storage != STORAGE_EXTERNAL && !source_has_attribute(symbol, "used") &&
             !source_has_attribute(symbol, "section")));
}

static struct interval range_of_arguments(struct ranges *ranges,
                                          const struct source_symbol *parameter)
{
    const struct source_symbol *function = parameter->function;
    const struct uses *calls = &ranges->uses[function->index];
    struct interval range = nothing;
    size_t position = 0;

    if (!is_private(ranges, function) || calls->count == 0) {
        return anything;
    }
    while (function->definition->children[position] != parameter->definition) {
        position++;
    }
    for (size_t i = 0; i < calls->count; i++) {
        const struct source_node *call = calls->items[i]->parent;

        range = interval_join(range, position + 1 < call->child_count
                                         ? range_of(ranges, call->children[position + 1])
                                         : anything);
    }
    return range;
}

static struct interval range_of_results(struct ranges *ranges, const struct source_symbol *function)
{
    struct interval range = nothing;

    if (!function->definition || source_has_attribute(function, "weak")) {
        return anything;
    }
    SOURCE_FOR_EACH (node, function->definition) {
        if (node->kind == NODE_RETURN && node->children[0]) {
            range = interval_join(range, range_of(ranges, node->children[0]));
        }
    }
    return range;
}

static struct interval range_of_stores(struct ranges *ranges, const struct source_symbol *symbol)
{
    const struct uses *uses = &ranges->uses[symbol->index];
    struct interval range = nothing;

    if (!symbol->definition || (!symbol->type->is_const && !is_private(ranges, symbol)) ||
        source_has_attribute(symbol, "weak")) {
        return anything;
    }
    if (symbol->kind == SYMBOL_PARAMETER) {
        range = range_of_arguments(ranges, symbol);
    } else if (symbol->definition->children[0]) {
        range = range_of(ranges, symbol->definition->children[0]);
    } else if (symbol->storage != STORAGE_AUTOMATIC) {
        range = (struct interval){0, 0};
    }
    for (size_t i = 0; i < uses->count; i++) {
        const struct source_node *place = uses->items[i];

        while (source_use_of(place) == 0) {
            place = place->parent;
        }
        if (source_use_of(place) & USE_WRITE) {
            bool is_plain = place->parent->kind == NODE_ASSIGN && place->parent->op == OP_NONE;

            range = interval_join(range, is_plain ? range_of(ranges, place->parent->children[1])
                                                  : anything);
        }
    }
    return range;
}

/* Of a function's results, or of all the elements and members of a variable. */
static struct interval range_of_symbol(struct ranges *ranges, const struct source_symbol *symbol)
{
    struct memo *memo = &ranges->symbols[symbol->index];

    if (!memo->is_known) {
        *memo = (struct memo){true, anything}; /* if it depends on itself */
        memo->range = symbol->kind == SYMBOL_FUNCTION ? range_of_results(ranges, symbol)
                                                      : range_of_stores(ranges, symbol);
    }
    return memo->range;
}

static bool is_plain_local(const struct source_symbol *symbol)
{
    return symbol && symbol->storage == STORAGE_AUTOMATIC && !symbol->is_address_taken &&
           !symbol->type->is_volatile;
}

/* What a comparison says of a variable, when it has this outcome. */
static struct interval implied(struct ranges *ranges, const struct source_node *test, bool outcome,
                               const struct source_symbol *symbol)
{
    if (test->kind != NODE_BINARY || test->op < OP_LESS || test->op > OP_GREATER_EQUAL) {
        return anything;
    }

    bool is_left = source_named(test->children[0]) == symbol;

    if ((!is_left && source_named(test->children[1]) != symbol) ||
        test->children[0]->type->kind != TYPE_INTEGER) {
        return anything;
    }

    struct interval other = range_of(ranges, test->children[is_left]);
    bool is_below = ((test->op <= OP_LESS_EQUAL) == is_left) == outcome;
    bool is_strict = (test->op == OP_LESS || test->op == OP_GREATER) == outcome;

    if (is_below) {
        return (struct interval){-UNBOUNDED, other.high - is_strict};
    }
    /* A negative number compares as a large unsigned one. */
    return symbol->type->is_signed && !test->children[0]->type->is_signed
               ? anything
               : (struct interval){other.low + is_strict, UNBOUNDED};
}

static int64_t step_of(const struct source_node *step)
{
    if (step->op >= OP_PRE_INCREMENT) {
        return step->op == OP_PRE_INCREMENT || step->op == OP_POST_INCREMENT ? 1 : -1;
    }
    if (step->kind == NODE_ASSIGN && step->children[1]->is_constant) {
        return step->children[1]->integer * ((step->op == OP_ADD) - (step->op == OP_SUBTRACT));
    }
    return 0;
}

static const struct source_node *first_value(const struct source_node *start,
                                             const struct source_symbol *symbol)
{
    if (start->kind == NODE_DECLARATION && start->children[0]->symbol == symbol &&
        start->child_count == 1) {
        return start->children[0]->children[0];
    }
    return start->kind == NODE_ASSIGN && start->op == OP_NONE &&
                   source_named(start->children[0]) == symbol
               ? start->children[1]
               : NULL;
}

/* In the body of `for (v = first; v < limit; v += step)` and its like. */
static bool range_of_counter(struct ranges *ranges, const struct source_node *loop,
                             const struct source_symbol *symbol, struct interval *range)
{
    const struct source_node *const *parts = loop->children;

    if (loop->kind != NODE_FOR || !parts[FOR_START] || !parts[FOR_CONDITION] || !parts[FOR_STEP] ||
        !step_of(parts[FOR_STEP]) || source_named(parts[FOR_STEP]->children[0]) != symbol ||
        !first_value(parts[FOR_START], symbol) || source_assigns(parts[FOR_BODY], symbol) ||
        source_assigns(parts[FOR_CONDITION], symbol)) {
        return false;
    }
    SOURCE_FOR_EACH (node, parts[FOR_BODY]) {
        if (node->kind == NODE_LABEL ||
            ((node->kind == NODE_CASE || node->kind == NODE_DEFAULT) &&
             !source_contains(loop, source_enclosing(node, NODE_SWITCH)))) {
            return false;
        }
    }

    int64_t step = step_of(parts[FOR_STEP]);
    struct interval first = range_of(ranges, first_value(parts[FOR_START], symbol));
    struct interval limit = implied(ranges, parts[FOR_CONDITION], true, symbol);

    *range = step > 0 ? (struct interval){first.low, limit.high}
                      : (struct interval){limit.low, first.high};
    return interval_contains(range_of_type(symbol->type),
                             interval_add(*range, (struct interval){step, step}));
}

bool range_is_safe_step(struct ranges *ranges, const struct source_node *step)
{
    const struct source_symbol *symbol = source_named(step->children[0]);
    struct interval range;

    return is_plain_local(symbol) && step->parent->kind == NODE_FOR &&
           step->parent->children[FOR_STEP] == step &&
           range_of_counter(ranges, step->parent, symbol, &range);
}

static struct interval within_type(struct interval range, const struct source_type *type)
{
    struct interval whole = range_of_type(type);

    return range.low <= range.high && interval_contains(whole, range) ? range : whole;
}

struct interval range_of_variable(struct ranges *ranges, const struct source_symbol *symbol)
{
    return within_type(range_of_symbol(ranges, symbol), symbol->type);
}

static struct interval range_at(struct ranges *ranges, const struct source_symbol *symbol,
                                const struct source_node *at)
{
    struct interval range = range_of_variable(ranges, symbol), known;

    for (; is_plain_local(symbol) && at->parent; at = at->parent) {
        const struct source_node *parent = at->parent;

        if (parent->kind == NODE_CONDITIONAL && at != parent->children[0] &&
            !source_assigns(parent, symbol)) {
            known = implied(ranges, parent->children[0], at == parent->children[1], symbol);
        } else if (parent->kind != NODE_FOR || at != source_body(parent) ||
                   !range_of_counter(ranges, parent, symbol, &known)) {
            continue;
        }
        range = (struct interval){larger(range.low, known.low), smaller(range.high, known.high)};
    }
    return range;
}

struct interval range_on_entry(struct ranges *ranges, const struct source_node *place,
                               const struct source_node *root)
{
    if (place->kind != NODE_NAME) {
        return range_of(ranges, place);
    }
    if (place->symbol->kind == SYMBOL_PARAMETER && root->parent->kind == NODE_FUNCTION) {
        return within_type(range_of_arguments(ranges, place->symbol), place->type);
    }
    return within_type(range_at(ranges, place->symbol, root), place->type);
}

static bool is_bit_field(const struct source_node *place)
{
    return place->field && place->field->bit_width;
}

static struct interval range_of_part(struct ranges *ranges, const struct source_node *place)
{
    while (place->kind == NODE_INDEX || place->kind == NODE_MEMBER) {
        enum source_type_kind whole = place->children[0]->type->kind;

        if ((whole != TYPE_ARRAY && whole != TYPE_STRUCT) || is_bit_field(place)) {
            return anything;
        }
        place = place->children[0];
    }
    return place->kind == NODE_NAME ? range_of_symbol(ranges, place->symbol) : anything;
}

static struct interval range_of_binary(enum source_operator op, struct interval a,
                                       struct interval b)
{
    const struct interval minus = {-1, -1};
    bool is_fixed = b.low == b.high && b.low >= 0;
    int64_t power = is_fixed && b.low < 32 ? (int64_t)1 << b.low : 0;

    switch (op) {
    case OP_ADD:
        return interval_add(a, b);
    case OP_SUBTRACT:
        return interval_add(a, interval_multiply(b, minus));
    case OP_MULTIPLY:
        return interval_multiply(a, b);
    case OP_DIVIDE:
        return is_fixed && b.low ? (struct interval){a.low / b.low, a.high / b.low} : anything;
    case OP_REMAINDER:
        return b.low > 0 ? (struct interval){a.low < 0 ? 1 - b.high : 0, b.high - 1} : anything;
    case OP_SHIFT_LEFT:
        return power ? interval_multiply(a, (struct interval){power, power}) : anything;
    case OP_SHIFT_RIGHT:
        return power ? (struct interval){floor_divide(a.low, power), floor_divide(a.high, power)}
                     : anything;
    case OP_BIT_AND:
        return b.low >= 0 ? (struct interval){0, b.high} : anything;
    case OP_COMMA:
        return b;
    default:
        return op >= OP_LESS ? (struct interval){0, 1} : anything;
    }
}

static struct interval compute(struct ranges *ranges, const struct source_node *node)
{
    const struct source_node *const *parts = node->children;
    struct interval range = {0, 0};

    switch (node->kind) {
    case NODE_NAME:
        return range_at(ranges, node->symbol, node);
    case NODE_INDEX:
    case NODE_MEMBER:
        return range_of_part(ranges, node);
    case NODE_CAST:
        return range_of(ranges, parts[0]);
    case NODE_UNARY:
        return node->op == OP_NEGATE
                   ? range_of_binary(OP_SUBTRACT, range, range_of(ranges, parts[0]))
                   : anything;
    case NODE_BINARY:
        return range_of_binary(node->op, range_of(ranges, parts[0]), range_of(ranges, parts[1]));
    case NODE_ASSIGN:
        return node->op == OP_NONE && !is_bit_field(parts[0]) ? range_of(ranges, parts[1])
                                                              : anything;
    case NODE_CONDITIONAL:
        return interval_join(range_of(ranges, parts[1]), range_of(ranges, parts[2]));
    case NODE_CALL:
        return node->symbol ? range_of_symbol(ranges, node->symbol) : anything;
    case NODE_LIST:
        for (size_t i = 0; i < node->child_count; i++) {
            range = interval_join(range, range_of(ranges, parts[i]));
        }
        return range;
    default:
        return anything;
    }
}

struct interval range_of(struct ranges *ranges, const struct source_node *expression)
{
    const struct source_type *type = expression->type;
    struct memo *memo = &ranges->nodes[expression->index];
    struct interval whole = range_of_type(type);

    if (expression->is_constant && type->kind == TYPE_INTEGER && type->size_bytes < 8) {
        return (struct interval){expression->integer, expression->integer};
    }
    /* 64-bit arithmetic can leave the intervals' own range. */
    if (((type->kind != TYPE_INTEGER || type->size_bytes >= 8) && expression->kind != NODE_LIST) ||
        type->is_volatile || ranges->depth == DEEPEST_QUERY) {
        return whole;
    }
    if (!memo->is_known) {
        ranges->depth++;
        struct interval range = compute(ranges, expression);
        ranges->depth--;

        *memo = (struct memo){true, within_type(range, type)};
    }
    return memo->range;
}
