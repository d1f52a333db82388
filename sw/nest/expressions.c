/* Expressions, with C's rules for the types that they have. */
#include <stdlib.h>

#include "sw/nest/walker.h"

enum {
    SMALL_STEP = 8
};

static struct value number(const struct formula *formula)
{
    return (struct value){.number = formula};
}

/* Sums and products may pass below zero, as addresses do. Other uses need the true value. */
static const struct formula *true_value(struct algebra *algebra, const struct formula *formula,
                                        const struct source_type *type)
{
    if (type->kind != TYPE_INTEGER || type->is_signed || type->size_bytes < 4) {
        return formula;
    }
    return type->size_bytes == 4 ? formula_apply(algebra, ATOM_UNSIGNED, formula, NULL, NULL)
           : formula_range(algebra, formula).low >= 0 ? formula
                                                      : NULL;
}

static const struct formula *compare(struct algebra *algebra, enum source_operator op,
                                     const struct formula *difference)
{
    if (op == OP_EQUAL || op == OP_NOT_EQUAL) {
        const struct formula *differs = formula_truth(algebra, difference);

        return op == OP_EQUAL ? formula_not(algebra, differs) : differs;
    }
    return formula_at_least_zero(algebra,
                                 formula_scale(algebra, op <= OP_LESS_EQUAL ? -1 : 1, difference,
                                               -(op == OP_LESS || op == OP_GREATER)));
}

/* C rounds toward zero. */
static const struct formula *divide(struct algebra *algebra, enum source_operator op,
                                    const struct formula *a, const struct formula *b)
{
    if (!formula_is_number(b)) {
        return NULL;
    }

    enum atom_kind kind = op == OP_DIVIDE ? ATOM_FLOOR : ATOM_MODULO;
    const struct formula *divisor = formula_number(algebra, llabs(b->constant));
    const struct formula *result = formula_apply(algebra, kind, a, divisor, NULL);

    if (formula_range(algebra, a).low < 0) {
        const struct formula *mirrored =
            formula_apply(algebra, kind, formula_scale(algebra, -1, a, 0), divisor, NULL);

        result = formula_apply(algebra, ATOM_SELECT, formula_at_least_zero(algebra, a), result,
                               formula_scale(algebra, -1, mirrored, 0));
    }
    return formula_scale(algebra, op == OP_DIVIDE && b->constant < 0 ? -1 : 1, result, 0);
}

static const struct formula *mask(struct algebra *algebra, const struct formula *a, int64_t bits)
{
    int64_t kept = bits < 0 ? ~bits : bits;
    const struct formula *low =
        formula_apply(algebra, ATOM_MODULO, a, formula_number(algebra, kept + 1), NULL);

    return kept & (kept + 1) ? NULL : bits < 0 ? formula_add(algebra, a, -1, low) : low;
}

/* A large unsigned constant, such as -1 converted, adds and multiplies as a negative one. */
static const struct formula *as_signed(struct algebra *algebra, const struct formula *formula,
                                       const struct source_type *type)
{
    return formula && formula_is_number(formula) && type->size_bytes <= 4
               ? formula_number(algebra, (int32_t)formula->constant)
               : formula;
}

static const struct formula *calculate(struct algebra *algebra, enum source_operator op,
                                       const struct source_type *type, const struct formula *a,
                                       const struct formula *b)
{
    bool is_shift = formula_is_number(b) && b->constant >= 0 && b->constant < 32;
    int64_t power = is_shift ? (int64_t)1 << b->constant : 0;

    if (op <= OP_MULTIPLY) {
        a = as_signed(algebra, a, type);
        b = as_signed(algebra, b, type);
    }
    switch (op) {
    case OP_ADD:
    case OP_SUBTRACT:
        return formula_add(algebra, a, op == OP_ADD ? 1 : -1, b);
    case OP_MULTIPLY:
        return formula_multiply(algebra, a, b);
    case OP_SHIFT_LEFT:
        return power ? formula_scale(algebra, power, a, 0) : NULL;
    case OP_SHIFT_RIGHT:
        return power ? formula_floor(algebra, true_value(algebra, a, type), power) : NULL;
    case OP_DIVIDE:
    case OP_REMAINDER:
        return divide(algebra, op, true_value(algebra, a, type), true_value(algebra, b, type));
    case OP_BIT_AND:
        return formula_is_number(b) ? mask(algebra, a, b->constant) : NULL;
    case OP_BIT_OR:
    case OP_BIT_XOR:
        return NULL;
    default:
        return compare(
            algebra, op,
            formula_add(algebra, true_value(algebra, a, type), -1, true_value(algebra, b, type)));
    }
}

static bool is_address(const struct source_node *node)
{
    return node->type->kind == TYPE_POINTER || node->type->kind == TYPE_ARRAY;
}

static struct value combine(struct walker *walker, enum source_operator op,
                            const struct source_node *left, struct value a,
                            const struct source_node *right, struct value b)
{
    struct algebra *algebra = walker->algebra;
    const struct formula *zero = formula_number(algebra, 0);

    if (is_address(left) && right && is_address(right)) {
        a = walker_advance(walker, a, left, zero);
        b = walker_advance(walker, b, right, zero);
        return number(value_is_in_row(&a, &b)
                          ? calculate(algebra, op, left->type, a.subscripts[a.rank - 1],
                                      b.subscripts[b.rank - 1])
                          : NULL);
    }
    if (is_address(left)) {
        return walker_advance(walker, a, left, calculate(algebra, op, left->type, zero, b.number));
    }
    if (right && is_address(right)) {
        return walker_advance(walker, b, right, a.number);
    }
    return number(calculate(algebra, op, left->type, a.number, b.number));
}

static bool fits(struct walker *walker, const struct formula *formula,
                 const struct source_type *type)
{
    return interval_contains(range_of_type(type), formula_range(walker->algebra, formula));
}

/* It then leaves the range of int only with sizes that no memory holds. */
static bool has_small_steps(const struct formula *formula)
{
    for (size_t i = 0; formula && i < formula->term_count; i++) {
        if (llabs(formula->terms[i].coefficient) > SMALL_STEP || formula->terms[i].factors[1]) {
            return false;
        }
    }
    return formula && !formula_has(formula, ATOM_UNSIGNED) &&
           (formula_is_number(formula) || llabs(formula->constant) < INT32_MAX / 2);
}

static struct value convert(struct walker *walker, const struct source_node *cast)
{
    const struct source_node *operand = cast->children[0];
    const struct source_type *from = operand->type, *to = cast->type;
    struct value value = walker_expression(walker, operand);

    if (to->kind == TYPE_POINTER && is_address(operand)) {
        return value;
    }
    if (to->kind != TYPE_INTEGER || from->kind != TYPE_INTEGER) {
        return (struct value){0};
    }
    if (to->size_bytes > from->size_bytes && (to->is_signed || to->size_bytes >= 4)) {
        return number(true_value(walker->algebra, value.number, from));
    }
    if (to->size_bytes == 4 && from->size_bytes == 4 &&
        (!to->is_signed || from->is_signed || has_small_steps(value.number))) {
        return number(as_signed(walker->algebra, value.number, to));
    }
    return fits(walker, value.number, to) ? value : (struct value){0};
}

/* An assignment, an increment or a decrement. */
static struct value update(struct walker *walker, const struct source_node *node)
{
    const struct source_node *target = node->children[0];
    const struct source_node *source = node->kind == NODE_ASSIGN ? node->children[1] : NULL;
    bool is_down = node->op == OP_PRE_DECREMENT || node->op == OP_POST_DECREMENT;
    struct value place =
        target->kind == NODE_NAME ? (struct value){0} : walker_place(walker, target);
    struct value value =
        source ? walker_expression(walker, source) : number(formula_number(walker->algebra, 1));
    struct value old = {0};

    if (target->kind != NODE_NAME) {
        walker_record(walker, target, place, source_use_of(target));
        return old;
    }
    if (node->op != OP_NONE) {
        enum source_operator op = source ? node->op : is_down ? OP_SUBTRACT : OP_ADD;
        bool changes_sign = source && op >= OP_DIVIDE && op <= OP_REMAINDER &&
                            source->type->is_signed != target->type->is_signed;

        old = walker_expression(walker, target);
        value = combine(walker, op, target, old, source, value);
        if (changes_sign || (target->type->kind == TYPE_INTEGER && target->type->size_bytes < 4 &&
                             !fits(walker, value.number, target->type) &&
                             !range_is_safe_step(walker->options->ranges, node))) {
            value = (struct value){0};
        }
    }
    walker_bind(walker, target->symbol, value);
    return node->op >= OP_POST_INCREMENT ? old : value;
}

static struct value walk_unary(struct walker *walker, const struct source_node *node)
{
    struct algebra *algebra = walker->algebra;

    if (node->op == OP_ADDRESS) {
        return walker_place(walker, node->children[0]);
    }
    if (node->op >= OP_PRE_INCREMENT) {
        return update(walker, node);
    }

    const struct formula *operand = walker_expression(walker, node->children[0]).number;

    if (node->op == OP_NOT) {
        return number(formula_not(algebra, formula_truth(algebra, operand)));
    }
    return number(formula_scale(algebra, node->op == OP_PLUS ? 1 : -1, operand,
                                -(node->op == OP_COMPLEMENT)));
}

/* ?:, && and ||. */
static struct value walk_choice(struct walker *walker, const struct source_node *node)
{
    struct algebra *algebra = walker->algebra;
    struct branch branch = walker_branch(walker, node->children[0]);
    struct value arms[2] = {0};

    for (int arm = 0; arm < 2; arm++) {
        bool is_conditional = node->kind == NODE_CONDITIONAL;

        if (walker_enter(walker, &branch, arm == 0) &&
            (is_conditional || arm == (node->op == OP_OR))) {
            arms[arm] = walker_expression(walker, node->children[1 + (is_conditional && arm)]);
        }
    }
    walker_join(walker, &branch);
    if (node->op == OP_AND) {
        return number(formula_and(algebra, branch.condition, walker_condition(walker, arms[0])));
    }
    if (node->op == OP_OR) {
        return number(formula_or(algebra, branch.condition, walker_condition(walker, arms[1])));
    }
    return walker_select(walker, branch.condition, arms[0], arms[1]);
}

static struct value walk_binary(struct walker *walker, const struct source_node *node)
{
    if (node->op == OP_AND || node->op == OP_OR) {
        return walk_choice(walker, node);
    }

    struct value a = walker_expression(walker, node->children[0]);
    struct value b = walker_expression(walker, node->children[1]);

    return node->op == OP_COMMA
               ? b
               : combine(walker, node->op, node->children[0], a, node->children[1], b);
}

static struct value walk_name(struct walker *walker, const struct source_node *name)
{
    const struct source_symbol *symbol = name->symbol;
    struct binding *binding = walker_lookup(walker, symbol);

    if (symbol->type->kind == TYPE_ARRAY) {
        return walker_place(walker, name);
    }
    if (symbol->type->is_volatile || symbols_have(walker->exposed, symbol)) {
        return (struct value){0};
    }
    if (!binding) {
        return symbols_have(walker->assigned, symbol) ? (struct value){0}
                                                      : walker_variable(walker, name);
    }
    if (symbol->type->kind == TYPE_POINTER) {
        struct value pointer = binding->value;

        pointer.number = NULL;
        pointer.is_through_pointer |= pointer.rank > 1;
        return pointer;
    }
    if (!binding->value.number && !binding->offset) {
        struct atom *offset = atom_create(walker->algebra, ATOM_OFFSET, binding->depth);

        offset->node = name;
        offset->text = symbol->name;
        offset->range = range_of_variable(walker->options->ranges, symbol);
        binding->offset = offset;
    }
    return binding->offset ? number(formula_atom(walker->algebra, binding->offset))
                           : binding->value;
}

static struct value walk_any(struct walker *walker, const struct source_node *node)
{
    if (node->kind == NODE_INDEX || node->kind == NODE_MEMBER || node->op == OP_DEREFERENCE) {
        return walker_load(walker, node, walker_place(walker, node));
    }
    switch (node->kind) {
    case NODE_NAME:
        return walk_name(walker, node);
    case NODE_UNARY:
        return walk_unary(walker, node);
    case NODE_BINARY:
        return walk_binary(walker, node);
    case NODE_ASSIGN:
        return update(walker, node);
    case NODE_CONDITIONAL:
        return walk_choice(walker, node);
    case NODE_CAST:
        return convert(walker, node);
    case NODE_CALL:
        return walker_call(walker, node);
    case NODE_SIZEOF:
        return (struct value){0};
    default:
        for (size_t i = 0; i < node->child_count; i++) {
            walker_statement(walker, node->children[i]);
        }
        return (struct value){0};
    }
}

struct value walker_expression(struct walker *walker, const struct source_node *node)
{
    if (node->is_constant) {
        return number(node->type->kind == TYPE_INTEGER
                          ? formula_number(walker->algebra, node->integer)
                          : NULL);
    }

    struct value value = walk_any(walker, node);

    /* A pointer always ends in the subscript that its own arithmetic changes. */
    return node->type && is_address(node)
               ? walker_advance(walker, value, node, formula_number(walker->algebra, 0))
               : value;
}
