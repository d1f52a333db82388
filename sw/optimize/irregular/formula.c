#include "sw/optimize/irregular/formula.h"

#include <string.h>

enum {
    BUCKETS = 1021,
    MOST_HEIGHT = 400 /* a longer chain of operations counts as unknown */
};

struct formulas {
    struct arena *arena;
    size_t count;
    const struct formula *buckets[BUCKETS];
};

struct formulas *formulas_create(struct arena *arena)
{
    struct formulas *formulas = ARENA_NEW(arena, struct formulas, 1);

    formulas->arena = arena;
    return formulas;
}

static bool are_equal(const struct formula *left, const struct formula *right)
{
    return left->kind == right->kind && left->op == right->op && left->bytes == right->bytes &&
           left->is_signed == right->is_signed && left->is_wide == right->is_wide &&
           left->constant == right->constant && left->symbol == right->symbol &&
           memcmp(left->operands, right->operands, sizeof left->operands) == 0;
}

static const struct formula *intern(struct formulas *formulas, struct formula wanted)
{
    uint64_t hash = wanted.constant * 31 + wanted.op + (wanted.symbol ? wanted.symbol->index : 0);

    for (size_t index = 0; index < 3 && wanted.operands[index]; index++) {
        hash = hash * 8191 + wanted.operands[index]->number;
        wanted.is_nameless |= wanted.operands[index]->is_nameless;
        if (wanted.operands[index]->height >= wanted.height) {
            wanted.height = wanted.operands[index]->height + 1;
        }
    }
    if (wanted.height > MOST_HEIGHT) {
        return NULL;
    }

    const struct formula **bucket = &formulas->buckets[hash % BUCKETS];
    for (const struct formula *known = *bucket; known; known = known->next_in_bucket) {
        if (are_equal(known, &wanted)) {
            return known;
        }
    }

    struct formula *formula = ARENA_NEW(formulas->arena, struct formula, 1);
    *formula = wanted;
    formula->number = formulas->count++;
    formula->next_in_bucket = *bucket;
    return *bucket = formula;
}

bool formula_is_constant(const struct formula *formula)
{
    return formula && formula->kind == FORMULA_CONSTANT;
}

bool is_comparison(enum source_operator op)
{
    return op >= OP_LESS && op <= OP_NOT_EQUAL;
}

const struct formula *formula_constant(struct formulas *formulas, uint64_t value, bool is_wide)
{
    return intern(formulas, (struct formula){FORMULA_CONSTANT, .is_wide = is_wide,
                                             .constant = is_wide ? value : (uint32_t)value});
}

const struct formula *formula_object(struct formulas *formulas, const struct source_symbol *symbol,
                                     uint64_t instance)
{
    return intern(formulas, (struct formula){FORMULA_OBJECT, .symbol = symbol, .constant = instance,
                                             .is_nameless = instance != 0});
}

const struct formula *formula_variable(struct formulas *formulas, uint64_t number, bool is_wide)
{
    return intern(formulas,
                  (struct formula){FORMULA_VARIABLE, .is_wide = is_wide, .constant = number});
}

bool formula_picks_field(struct formulas *formulas, const struct formula *address,
                         const struct formula *fields[2])
{
    int32_t offset, ignored;
    const struct formula *choice = formula_base(address, &offset);

    if (!choice || choice->kind != FORMULA_SELECT ||
        formula_base(choice->operands[1], &ignored) !=
            formula_base(choice->operands[2], &ignored)) {
        return false;
    }
    fields[0] = formula_with(formulas, OP_ADD, choice->operands[1], offset);
    fields[1] = formula_with(formulas, OP_ADD, choice->operands[2], offset);
    return true;
}

const struct formula *formula_load(struct formulas *formulas, const struct formula *address,
                                   int bytes, bool is_signed)
{
    int32_t offset;
    const struct formula *base = formula_base(address, &offset), *fields[2];

    if (!base || (base->kind == FORMULA_OBJECT && base->constant)) {
        return NULL;
    }
    if (formula_picks_field(formulas, address, fields)) {
        return formula_select(formulas, base->operands[0],
                              formula_load(formulas, fields[0], bytes, is_signed),
                              formula_load(formulas, fields[1], bytes, is_signed));
    }
    return intern(formulas, (struct formula){FORMULA_LOAD, .bytes = bytes,
                                             .is_signed = is_signed && bytes < 4,
                                             .is_wide = bytes == 8, .operands = {address}});
}

const struct formula *formula_checked(struct formulas *formulas, const struct formula *address,
                                      int bytes, uint64_t reach_bytes)
{
    return intern(formulas, (struct formula){FORMULA_CHECKED, .bytes = bytes,
                                             .constant = reach_bytes, .operands = {address}});
}

static uint64_t extended(uint64_t value, int bytes, bool is_signed)
{
    int unused_bits = 64 - 8 * bytes;

    return is_signed ? (uint64_t)((int64_t)(value << unused_bits) >> unused_bits)
                     : value << unused_bits >> unused_bits;
}

const struct formula *formula_convert(struct formulas *formulas, const struct formula *value,
                                      int bytes, bool is_signed)
{
    if (!value || bytes == (value->is_wide ? 8 : 4)) {
        return value;
    }
    is_signed &= bytes != 4;
    if (formula_is_constant(value)) {
        return formula_constant(
            formulas, extended(value->constant, bytes == 8 ? 4 : bytes, is_signed), bytes == 8);
    }
    if (value->bytes == bytes && value->is_signed == is_signed) {
        return value;
    }
    return intern(formulas,
                  (struct formula){FORMULA_CONVERT, .bytes = bytes, .is_signed = is_signed,
                                   .is_wide = bytes == 8, .operands = {value}});
}

static uint64_t fold(enum source_operator op, uint64_t left, uint64_t right, bool is_signed)
{
    bool is_less = is_signed ? (int64_t)left < (int64_t)right : left < right;

    switch (op) {
    case OP_ADD:
        return left + right;
    case OP_SUBTRACT:
        return left - right;
    case OP_MULTIPLY:
        return left * right;
    case OP_DIVIDE:
        return right ? left / right : 0;
    case OP_REMAINDER:
        return right ? left % right : 0;
    case OP_SHIFT_LEFT:
        return left << right % 64;
    case OP_SHIFT_RIGHT:
        return is_signed ? (uint64_t)((int64_t)left >> right % 64) : left >> right % 64;
    case OP_AND:
        return left && right;
    case OP_BIT_AND:
        return left & right;
    case OP_BIT_OR:
        return left | right;
    case OP_BIT_XOR:
        return left ^ right;
    case OP_LESS:
    case OP_GREATER_EQUAL:
        return is_less == (op == OP_LESS);
    case OP_LESS_EQUAL:
    case OP_GREATER:
        return (is_less || left == right) == (op == OP_LESS_EQUAL);
    default:
        return (left == right) == (op == OP_EQUAL);
    }
}

static bool has_constant(const struct formula *formula, enum source_operator op)
{
    return formula->op == op && formula_is_constant(formula->operands[1]);
}

const struct formula *formula_base(const struct formula *formula, int32_t *offset)
{
    bool has_term = formula && has_constant(formula, OP_ADD);

    *offset = has_term ? (int32_t)formula->operands[1]->constant : 0;
    return has_term ? formula->operands[0] : formula;
}

/* Keeps constant terms outermost, so that the fields of one object share a base. */
static const struct formula *simplify_with_constant(struct formulas *formulas,
                                                    enum source_operator op,
                                                    const struct formula *left, uint64_t right)
{
    const struct formula *inner = left->operands[0];

    if (op == OP_SUBTRACT) {
        return formula_with(formulas, OP_ADD, left, (int64_t)-right);
    }
    if (op == OP_SHIFT_LEFT) {
        return formula_with(formulas, OP_MULTIPLY, left, (int64_t)(UINT64_C(1) << right % 64));
    }
    if ((op == OP_ADD && right == 0) || ((op == OP_MULTIPLY || op == OP_DIVIDE) && right == 1) ||
        (op == OP_NOT_EQUAL && right == 0 && (is_comparison(left->op) || left->op == OP_AND))) {
        return left;
    }
    if (op == OP_MULTIPLY && is_comparison(left->op)) {
        return formula_select(formulas, left, formula_constant(formulas, right, false),
                              formula_constant(formulas, 0, false));
    }
    if ((op == OP_ADD || op == OP_MULTIPLY) && has_constant(left, op)) {
        return formula_with(formulas, op, inner,
                            (int64_t)fold(op, left->operands[1]->constant, right, false));
    }
    if (op == OP_MULTIPLY && has_constant(left, OP_ADD)) {
        return formula_with(formulas, OP_ADD, formula_with(formulas, op, inner, (int64_t)right),
                            (int64_t)(left->operands[1]->constant * right));
    }
    return NULL;
}

static bool picks_constant(const struct formula *formula)
{
    return formula->kind == FORMULA_SELECT && formula_is_constant(formula->operands[1]) &&
           formula_is_constant(formula->operands[2]);
}

const struct formula *formula_operation(struct formulas *formulas, enum source_operator op,
                                        const struct formula *left, const struct formula *right,
                                        bool is_signed)
{
    if (!left || !right) {
        return NULL;
    }

    int bytes = left->is_wide ? 8 : 4;
    bool is_wide = left->is_wide && !is_comparison(op);
    right = formula_convert(formulas, right, bytes, is_signed);
    is_signed &= op == OP_SHIFT_RIGHT || (op >= OP_LESS && op <= OP_GREATER_EQUAL);
    if (formula_is_constant(left) && formula_is_constant(right)) {
        return formula_constant(formulas,
                                fold(op, extended(left->constant, bytes, is_signed),
                                     extended(right->constant, bytes, is_signed), is_signed),
                                is_wide);
    }
    /* So that the conditions along a path share their beginnings. */
    if (op == OP_AND && right->op == OP_AND) {
        return formula_operation(formulas, op,
                                 formula_operation(formulas, op, left, right->operands[0], false),
                                 right->operands[1], false);
    }
    /* As in node->child[key > node->key]. */
    if (op == OP_ADD && picks_constant(right)) {
        return formula_select(formulas, right->operands[0],
                              formula_operation(formulas, op, left, right->operands[1], false),
                              formula_operation(formulas, op, left, right->operands[2], false));
    }
    if (op == OP_ADD || op == OP_MULTIPLY) {
        if (formula_is_constant(left) ||
            (op == OP_ADD && has_constant(left, OP_ADD) && !formula_is_constant(right) &&
             !has_constant(right, op))) {
            return formula_operation(formulas, op, right, left, false);
        }
        if (op == OP_ADD && has_constant(right, OP_ADD)) {
            return formula_operation(
                formulas, op, formula_operation(formulas, op, left, right->operands[0], false),
                right->operands[1], false);
        }
    }

    const struct formula *simpler =
        formula_is_constant(right) ? simplify_with_constant(formulas, op, left, right->constant)
                                   : NULL;
    if (simpler) {
        return simpler;
    }
    if (op == OP_ADD && !formula_is_constant(right) && right->number < left->number) {
        return formula_operation(formulas, op, right, left, false);
    }
    return intern(formulas, (struct formula){FORMULA_OPERATION, op, .is_signed = is_signed,
                                             .is_wide = is_wide, .operands = {left, right}});
}

const struct formula *formula_with(struct formulas *formulas, enum source_operator op,
                                   const struct formula *left, int64_t right)
{
    const struct formula *constant =
        formula_constant(formulas, (uint64_t)right, left && left->is_wide);

    return formula_operation(formulas, op, left, constant, false);
}

const struct formula *formula_select(struct formulas *formulas, const struct formula *condition,
                                     const struct formula *if_true, const struct formula *if_false)
{
    if (formula_is_constant(condition)) {
        return condition->constant ? if_true : if_false;
    }
    if (!condition || condition->is_nameless || !if_true || !if_false || if_true == if_false ||
        if_true->is_wide != if_false->is_wide) {
        return if_false ? if_false : if_true;
    }
    return intern(formulas, (struct formula){FORMULA_SELECT, .is_wide = if_true->is_wide,
                                             .operands = {condition, if_true, if_false}});
}

const struct formula *formula_rebuild(struct formulas *formulas, const struct formula *formula,
                                      const struct formula *const operands[3])
{
    switch (formula->kind) {
    case FORMULA_LOAD:
        return formula_load(formulas, operands[0], formula->bytes, formula->is_signed);
    case FORMULA_CONVERT:
        return formula_convert(formulas, operands[0], formula->bytes, formula->is_signed);
    case FORMULA_OPERATION:
        return formula_operation(formulas, formula->op, operands[0], operands[1],
                                 formula->is_signed);
    case FORMULA_SELECT:
        return formula_select(formulas, operands[0], operands[1], operands[2]);
    default:
        return formula;
    }
}

void *formula_note(struct arena *arena, struct formula_notes *notes, const struct formula *formula,
                   size_t item_bytes)
{
    if (formula->number >= notes->count) {
        size_t count = 2 * formula->number + 1;
        char *items = arena_allocate(arena, count * item_bytes);

        if (notes->count) {
            memcpy(items, notes->items, notes->count * item_bytes);
        }
        *notes = (struct formula_notes){items, count};
    }
    return notes->items + formula->number * item_bytes;
}
