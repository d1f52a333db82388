/* A walk through expressions. */
#include "sw/optimize/irregular/walk.h"

static bool is_number(const struct source_type *type)
{
    return (type->kind == TYPE_INTEGER || type->kind == TYPE_POINTER) && type->size_bytes <= 8;
}

static bool is_address(const struct source_type *type)
{
    return type->kind == TYPE_POINTER || type->kind == TYPE_ARRAY;
}

static const struct formula *convert(struct walk *walk, const struct formula *value,
                                     const struct source_type *from, const struct source_type *to)
{
    if (!is_number(to) || !(is_number(from) || is_address(from))) {
        return to->unqualified == from->unqualified ? value : NULL;
    }
    if (to->is_bool) {
        return formula_with(walk->formulas, OP_NOT_EQUAL, value, 0);
    }
    return formula_convert(walk->formulas, value, (int)to->size_bytes,
                           to->size_bytes == 8 ? from->is_signed : to->is_signed);
}

static const struct formula *scaled(struct walk *walk, enum source_operator op,
                                    const struct formula *count, const struct source_type *pointer)
{
    int64_t bytes = pointer->target->kind == TYPE_VOID ? 1 : pointer->target->size_bytes;

    return bytes > 0 ? formula_with(walk->formulas, op,
                                    formula_convert(walk->formulas, count, 4, false), bytes)
                     : NULL;
}

static const struct formula *operate(struct walk *walk, enum source_operator op,
                                     const struct formula *left,
                                     const struct source_type *left_type,
                                     const struct formula *right,
                                     const struct source_type *right_type)
{
    bool is_sum = op == OP_ADD || op == OP_SUBTRACT;

    if (is_sum && is_address(left_type) && is_address(right_type)) {
        return scaled(walk, OP_DIVIDE, formula_operation(walk->formulas, op, left, right, false),
                      left_type);
    }
    if (is_sum && is_address(left_type)) {
        right = scaled(walk, OP_MULTIPLY, right, left_type);
    } else if (is_sum && is_address(right_type)) {
        left = scaled(walk, OP_MULTIPLY, left, right_type);
    }
    return formula_operation(walk->formulas, op, left, right,
                             left_type->is_signed || left_type->size_bytes < 4);
}

static const struct formula *address_of(struct walk *walk, const struct source_node *node)
{
    if (node->kind == NODE_NAME) {
        return walk_object(walk, node->symbol);
    }
    if (node->kind != NODE_INDEX && node->kind != NODE_MEMBER && node->op != OP_DEREFERENCE) {
        walk_expression(walk, node);
        return NULL;
    }

    const struct source_node *whole = node->children[0];
    bool is_part =
        whole->type->kind == TYPE_ARRAY || (node->kind == NODE_MEMBER && !node->is_arrow);
    const struct formula *base = is_part && whole->kind != NODE_CALL ? address_of(walk, whole)
                                                                     : walk_expression(walk, whole);
    if (node->kind == NODE_MEMBER) {
        return node->field
                   ? formula_with(walk->formulas, OP_ADD, base, node->field->offset_bits / 8)
                   : NULL;
    }
    if (node->kind == NODE_INDEX && is_address(whole->type)) {
        const struct source_node *index = node->children[1];

        return operate(walk, OP_ADD, base, whole->type, walk_expression(walk, index), index->type);
    }
    return node->kind == NODE_INDEX ? NULL : base;
}

void walk_refer(struct walk *walk, struct reference reference)
{
    const struct formula *places[2] = {reference.address};
    int32_t offset;
    const struct formula *base = formula_base(reference.address, &offset);

    if (!base || base->kind == FORMULA_OBJECT || !walk->path.is_live) {
        return;
    }
    reference.guard = walk->path.guard;
    reference.is_in_long_loop = walk->is_in_long_loop;
    formula_picks_field(walk->formulas, reference.address, places);
    for (size_t index = 0; index < 2 && places[index]; index++) {
        reference.address = places[index];
        ARENA_APPEND(walk->arena, walk->references, walk->reference_count, reference);
    }
}

/* Returns the address, unless what lies there is no plain value. */
static const struct formula *refer(struct walk *walk, const struct source_node *node, bool is_write)
{
    const struct formula *address = address_of(walk, node);
    const struct source_type *type = node->type;

    if (!address || type->is_volatile) {
        return NULL;
    }
    if (type->kind != TYPE_ARRAY && type->size_bytes > 0) {
        walk_refer(walk, (struct reference){node, address, type->size_bytes, .is_write = is_write});
    }
    return node->kind == NODE_MEMBER && node->field->bit_width ? NULL : address;
}

static const struct formula *value_at(struct walk *walk, const struct formula *address,
                                      const struct source_type *type)
{
    if (is_number(type)) {
        return walk_read(walk, walk->path.stores, address, (int)type->size_bytes, type->is_signed);
    }
    return type->kind == TYPE_ARRAY || type->kind == TYPE_STRUCT ? address : NULL;
}

static const struct formula *assignment(struct walk *walk, const struct source_node *node)
{
    const struct source_node *target = node->children[0], *source = node->children[1];
    const struct formula *value = walk_expression(walk, source);
    const struct formula *address = refer(walk, target, true);

    if (node->op != OP_NONE) {
        value = operate(walk, node->op, value_at(walk, address, target->type), target->type, value,
                        source->type);
    }
    walk_assign(walk, address, target->type, value);
    return address ? value_at(walk, address, target->type) : value;
}

static const struct formula *increment(struct walk *walk, const struct source_node *node)
{
    const struct source_type *type = node->children[0]->type;
    const struct formula *address = refer(walk, node->children[0], true);
    const struct formula *before = value_at(walk, address, type);
    int64_t step = type->kind == TYPE_POINTER ? type->target->size_bytes : 1;
    bool is_up = node->op == OP_PRE_INCREMENT || node->op == OP_POST_INCREMENT;

    walk_assign(walk, address, type,
                formula_with(walk->formulas, OP_ADD, before, is_up ? step : -step));
    return node->op >= OP_POST_INCREMENT ? before : value_at(walk, address, type);
}

static const struct formula *unary(struct walk *walk, const struct source_node *node)
{
    const struct source_node *operand = node->children[0];

    switch (node->op) {
    case OP_ADDRESS:
        return address_of(walk, operand);
    case OP_DEREFERENCE:
        return value_at(walk, refer(walk, node, false), node->type);
    case OP_NOT:
        return formula_with(walk->formulas, OP_EQUAL, walk_condition(walk, operand), 0);
    case OP_NEGATE:
        return formula_with(walk->formulas, OP_MULTIPLY, walk_expression(walk, operand), -1);
    case OP_COMPLEMENT:
        return formula_with(walk->formulas, OP_BIT_XOR, walk_expression(walk, operand), -1);
    case OP_PLUS:
        return walk_expression(walk, operand);
    default:
        return node->op >= OP_PRE_INCREMENT ? increment(walk, node) : NULL;
    }
}

static const struct formula *logical(struct walk *walk, const struct source_node *node)
{
    bool is_and = node->op == OP_AND;
    const struct formula *left = walk_condition(walk, node->children[0]);
    const struct formula *goes_on = is_and ? left : formula_with(walk->formulas, OP_EQUAL, left, 0);
    struct path decided = walk_fork(walk, goes_on);
    const struct formula *right = walk_condition(walk, node->children[1]);

    walk_join(walk, decided);
    if (formula_is_constant(goes_on)) {
        return goes_on->constant ? right : left;
    }
    if (formula_is_constant(right)) {
        return (right->constant != 0) == is_and ? left : right;
    }
    return formula_operation(walk->formulas, is_and ? OP_AND : OP_BIT_OR, left, right, false);
}

static const struct formula *binary(struct walk *walk, const struct source_node *node)
{
    if (node->op == OP_AND || node->op == OP_OR) {
        return logical(walk, node);
    }

    const struct formula *left = walk_expression(walk, node->children[0]);
    const struct formula *right = walk_expression(walk, node->children[1]);
    return node->op == OP_COMMA ? right
                                : operate(walk, node->op, left, node->children[0]->type, right,
                                          node->children[1]->type);
}

static const struct formula *conditional(struct walk *walk, const struct source_node *node)
{
    const struct formula *condition = walk_condition(walk, node->children[0]);
    struct path other = walk_fork(walk, condition);
    const struct formula *if_true = walk_expression(walk, node->children[1]);
    struct path first = walk->path;

    walk->path = other;
    const struct formula *if_false = walk_expression(walk, node->children[2]);
    walk_join(walk, first);
    return formula_select(walk->formulas, condition, if_true, if_false);
}

const struct formula *walk_expression(struct walk *walk, const struct source_node *expression)
{
    if (!expression || !expression->type || !walk->path.is_live || walk_is_exhausted(walk)) {
        return NULL;
    }
    walk->steps++;
    if (expression->is_constant && expression->type->kind == TYPE_INTEGER) {
        return formula_constant(walk->formulas, (uint64_t)expression->integer,
                                expression->type->size_bytes == 8);
    }
    switch (expression->kind) {
    case NODE_NAME:
    case NODE_INDEX:
    case NODE_MEMBER:
        return value_at(walk, refer(walk, expression, false), expression->type);
    case NODE_UNARY:
        return unary(walk, expression);
    case NODE_BINARY:
        return binary(walk, expression);
    case NODE_ASSIGN:
        return assignment(walk, expression);
    case NODE_CONDITIONAL:
        return conditional(walk, expression);
    case NODE_CAST:
        return convert(walk, walk_expression(walk, expression->children[0]),
                       expression->children[0]->type, expression->type);
    case NODE_CALL:
        return value_at(walk, walk_call(walk, expression), expression->type);
    case NODE_STATEMENTS:
        walk_statement(walk, expression->children[0]);
        return NULL;
    case NODE_LIST:
    case NODE_COMPOUND:
        for (size_t index = 0; index < expression->child_count; index++) {
            walk_expression(walk, expression->children[index]);
        }
        return NULL;
    default:
        return NULL;
    }
}

const struct formula *walk_condition(struct walk *walk, const struct source_node *expression)
{
    const struct formula *value =
        expression ? walk_expression(walk, expression) : formula_constant(walk->formulas, 1, false);

    if (expression && (expression->op == OP_AND || expression->op == OP_OR)) {
        return value;
    }
    return formula_with(walk->formulas, OP_NOT_EQUAL, value, 0);
}
