#include "sw/optimize/memo/counted.h"

#include "sw/optimize/memo/effects.h"

static bool is_word(const struct source_node *node)
{
    return node->type->kind == TYPE_INTEGER && node->type->size_bytes == 4;
}

static bool always_follows(const struct source_node *node, const struct source_symbol *pointer)
{
    if (node->is_arrow && node->children[0]->kind == NODE_NAME) {
        return node->children[0]->symbol == pointer && source_use_of_whole(node) == USE_READ;
    }
    if (node->kind == NODE_CAST || node->kind == NODE_MEMBER || node->kind == NODE_BINARY) {
        return always_follows(node->children[0], pointer) ||
               (node->kind == NODE_BINARY && node->op < OP_AND &&
                always_follows(node->children[1], pointer));
    }
    return false;
}

bool is_fixed_member(const struct source_node *loop, const struct source_node *lvalue)
{
    const struct source_node *member = lvalue;

    if (lvalue->kind != NODE_MEMBER || lvalue->field->bit_width || lvalue->type->field_count ||
        !type_is_storable(lvalue->type)) {
        return false;
    }
    while (!member->is_arrow && member->children[0]->kind == NODE_MEMBER) {
        member = member->children[0];
    }

    const struct source_node *base = member->children[0];
    const struct source_node *test =
        loop->kind == NODE_DO ? NULL : loop->children[loop->kind == NODE_FOR ? FOR_CONDITION : 0];

    return base->kind == NODE_NAME && !source_assigns(loop, base->symbol) &&
           (!member->is_arrow || (test && always_follows(test, base->symbol)));
}

/* Whether it has one value throughout the loop, and is safe to evaluate early. */
static bool is_fixed(const struct source_node *loop, const struct source_node *node)
{
    if (node->is_constant) {
        return true;
    }
    switch (node->kind) {
    case NODE_NAME:
        return node->type->kind != TYPE_STRUCT && node->type->kind != TYPE_UNION &&
               !source_assigns(loop, node->symbol);
    case NODE_CAST:
        return is_fixed(loop, node->children[0]);
    case NODE_UNARY:
        return node->op <= OP_NOT && is_fixed(loop, node->children[0]);
    case NODE_BINARY:
        return ((node->op != OP_DIVIDE && node->op != OP_REMAINDER) ||
                node->children[1]->is_constant) &&
               is_fixed(loop, node->children[0]) && is_fixed(loop, node->children[1]);
    case NODE_INDEX:
        return node->type->kind == TYPE_ARRAY && is_fixed(loop, node->children[0]) &&
               is_fixed(loop, node->children[1]);
    case NODE_MEMBER:
        if (node->type->kind != TYPE_ARRAY) {
            return is_fixed_member(loop, node);
        }
        return (node->is_arrow ? is_fixed(loop, node->children[0])
                               : node->children[0]->kind == NODE_NAME &&
                                     !symbol_is_private(node->children[0]->symbol) &&
                                     !source_assigns(loop, node->children[0]->symbol));
    default:
        return false;
    }
}

static const struct source_symbol *stepped_variable(const struct source_node *step)
{
    bool adds_one =
        step->op == OP_PRE_INCREMENT || step->op == OP_POST_INCREMENT ||
        (step->kind == NODE_ASSIGN && step->op == OP_ADD && step->children[1]->is_constant &&
         is_word(step->children[1]) && step->children[1]->integer == 1);

    return adds_one && is_word(step->children[0]) ? source_named(step->children[0]) : NULL;
}

/* The value that the start gives the index, if it does nothing else. */
static const struct source_node *start_value(const struct source_node *start,
                                             const struct source_symbol *index)
{
    if (start->kind == NODE_DECLARATION) {
        return start->child_count == 1 && start->children[0]->symbol == index
                   ? start->children[0]->children[0]
                   : NULL;
    }
    return start->kind == NODE_ASSIGN && start->op == OP_NONE &&
                   source_named(start->children[0]) == index
               ? start->children[1]
               : NULL;
}

static bool may_end_early(const struct source_node *loop)
{
    SOURCE_FOR_EACH (node, loop) {
        if (node->kind == NODE_RETURN ||
            (node->kind == NODE_BREAK && source_jump_target(node) == loop)) {
            return true;
        }
    }
    return false;
}

struct counted_loop counted_loop_of(const struct source_node *loop)
{
    static const struct counted_loop none;

    if (loop->kind != NODE_FOR || !loop->children[FOR_CONDITION] || !loop->children[FOR_STEP]) {
        return none;
    }

    const struct source_node *start = loop->children[FOR_START];
    const struct source_node *test = loop->children[FOR_CONDITION];
    const struct source_symbol *index = stepped_variable(loop->children[FOR_STEP]);

    if (!index || test->kind != NODE_BINARY || (test->op != OP_LESS && test->op != OP_LESS_EQUAL) ||
        source_named(test->children[0]) != index || !is_word(test->children[0]) ||
        !is_fixed(loop, test->children[1]) || source_assigns(source_body(loop), index) ||
        may_end_early(loop)) {
        return none;
    }

    const struct source_node *first = start ? start_value(start, index) : NULL;

    if (start && !(first && is_fixed(loop, first))) {
        return none;
    }
    return (struct counted_loop){loop, index, first, test->children[1], test->op == OP_LESS_EQUAL};
}

/* Whether it is the index plus something fixed. */
static bool follows_index(const struct counted_loop *counted, const struct source_node *node)
{
    const struct source_node *const *parts = node->children;

    if (!is_word(node)) {
        return false;
    }
    if (node->kind == NODE_CAST) {
        return follows_index(counted, parts[0]);
    }
    if (node->kind == NODE_BINARY && (node->op == OP_ADD || node->op == OP_SUBTRACT)) {
        return (follows_index(counted, parts[0]) && is_fixed(counted->loop, parts[1])) ||
               (node->op == OP_ADD && is_fixed(counted->loop, parts[0]) &&
                follows_index(counted, parts[1]));
    }
    return node->kind == NODE_NAME && node->symbol == counted->index;
}

static bool is_read_in_every_round(const struct source_node *loop, const struct source_node *read)
{
    SOURCE_FOR_EACH (node, loop) {
        if (node->kind == NODE_CONTINUE && node->index < read->index) {
            return false;
        }
    }
    for (const struct source_node *node = read; node->parent != loop; node = node->parent) {
        const struct source_node *parent = node->parent;
        bool chooses = parent->kind == NODE_IF || parent->kind == NODE_CONDITIONAL ||
                       parent->kind == NODE_SWITCH || parent->op == OP_AND || parent->op == OP_OR;

        if (source_is_loop(parent) || (chooses && node != parent->children[0])) {
            return false;
        }
    }
    return true;
}

static bool is_within_array(const struct counted_loop *counted, const struct source_node *element)
{
    const struct source_node *first = counted->first, *limit = counted->limit;

    return element->children[0]->kind == NODE_NAME && source_named(element->children[1]) && first &&
           first->is_constant && first->integer >= 0 && limit->is_constant &&
           element->children[0]->type->kind == TYPE_ARRAY &&
           limit->integer + counted->includes_limit <= element->children[0]->type->length;
}

static bool is_sure_to_exist(const struct counted_loop *counted, const struct source_node *element)
{
    SOURCE_FOR_EACH (node, source_body(counted->loop)) {
        if (source_equal(node, element) && source_use_of_whole(node) == USE_READ &&
            is_read_in_every_round(counted->loop, node)) {
            return true;
        }
    }
    return is_within_array(counted, element);
}

const struct source_node *counted_element(const struct counted_loop *counted,
                                          const struct source_node *lvalue)
{
    for (; counted->loop && lvalue; lvalue = lvalue_whole(lvalue)) {
        if (lvalue->kind == NODE_INDEX && lvalue->type->size_bytes > 0 &&
            is_fixed(counted->loop, lvalue->children[0]) &&
            follows_index(counted, lvalue->children[1])) {
            return is_sure_to_exist(counted, lvalue) ? lvalue : NULL;
        }
    }
    return NULL;
}

static size_t mentions(const struct source_node *root, const struct source_symbol *variable)
{
    size_t count = 0;

    SOURCE_FOR_EACH (node, root) {
        count += node->kind == NODE_NAME && node->symbol == variable;
    }
    return count;
}

static enum reduction reduction_by(enum source_operator op)
{
    switch (op) {
    case OP_ADD:
    case OP_SUBTRACT:
        return REDUCTION_ADD;
    case OP_BIT_XOR:
        return REDUCTION_XOR;
    case OP_BIT_OR:
        return REDUCTION_OR;
    case OP_BIT_AND:
        return REDUCTION_AND;
    default:
        return op >= OP_PRE_INCREMENT ? REDUCTION_ADD : REDUCTION_NONE;
    }
}

/* Whether the value is the variable joined with other terms by this kind of operator. */
static bool is_chain(const struct source_node *value, const struct source_symbol *variable,
                     enum reduction kind)
{
    if (value->type->kind != TYPE_INTEGER) {
        return false;
    }
    if (value->is_implicit) {
        return is_chain(value->children[0], variable, kind);
    }
    if (value->kind == NODE_BINARY && reduction_by(value->op) == kind) {
        return is_chain(value->children[0], variable, kind) ||
               (value->op != OP_SUBTRACT && is_chain(value->children[1], variable, kind));
    }
    return value->kind == NODE_NAME && value->symbol == variable;
}

static bool is_steady(const struct source_node *root)
{
    SOURCE_FOR_EACH (node, root) {
        if (node->kind == NODE_ASSIGN || node->op >= OP_PRE_INCREMENT) {
            return false;
        }
    }
    return true;
}

/* The variable takes `taken` when `test` is `when`. */
static enum reduction extreme(const struct source_node *test, bool when,
                              const struct source_node *taken, const struct source_symbol *variable)
{
    if (test->kind != NODE_BINARY || test->op < OP_LESS || test->op > OP_GREATER_EQUAL) {
        return REDUCTION_NONE;
    }

    bool comes_first = source_named(test->children[0]) == variable;
    const struct source_node *rival = source_strip(test->children[comes_first]);
    const struct source_type *own = variable->type, *other = rival->type;
    bool fits = other->kind == TYPE_INTEGER &&
                (other->size_bytes == own->size_bytes ? other->is_signed == own->is_signed
                                                      : other->size_bytes < own->size_bytes &&
                                                            (own->is_signed || !other->is_signed));

    if (!fits || source_named(test->children[!comes_first]) != variable || !is_steady(rival) ||
        !source_equal(rival, source_strip(taken))) {
        return REDUCTION_NONE;
    }
    return ((test->op <= OP_LESS_EQUAL) == comes_first) == when ? REDUCTION_MAX : REDUCTION_MIN;
}

/* Matches the statement that changes the variable at this name. Adds the mentions that belong to
 * the match, so that any other one shows. */
static enum reduction match(const struct source_node *name, size_t *matched)
{
    const struct source_symbol *variable = name->symbol;
    const struct source_node *change = name->parent, *statement = change->parent;

    if (statement->kind != NODE_EXPRESSION || statement->parent->parent->kind == NODE_STATEMENTS) {
        return REDUCTION_NONE;
    }
    if (change->op != OP_NONE) {
        *matched += 1;
        return change->kind == NODE_UNARY || change->children[1]->type->kind == TYPE_INTEGER
                   ? reduction_by(change->op)
                   : REDUCTION_NONE;
    }

    const struct source_node *value = source_strip(change->children[1]);
    enum reduction kind = value->kind == NODE_BINARY ? reduction_by(value->op) : REDUCTION_NONE;

    if (kind != REDUCTION_NONE && is_chain(value, variable, kind)) {
        *matched += 2;
        return kind;
    }
    if (value->kind == NODE_CONDITIONAL) {
        bool when = source_named(value->children[2]) == variable;

        *matched += 3;
        return source_named(value->children[1 + when]) == variable
                   ? extreme(value->children[0], when, value->children[2 - when], variable)
                   : REDUCTION_NONE;
    }
    if (statement->parent->kind == NODE_BLOCK && statement->parent->child_count == 1) {
        statement = statement->parent;
    }
    *matched += 2;
    return statement->parent->kind == NODE_IF && !statement->parent->children[2]
               ? extreme(statement->parent->children[0], true, value, variable)
               : REDUCTION_NONE;
}

enum reduction counted_reduction(const struct counted_loop *counted,
                                 const struct source_symbol *variable)
{
    enum reduction kind = REDUCTION_NONE;
    size_t matched = 0;

    if (variable->type->kind != TYPE_INTEGER || variable->type->is_bool) {
        return REDUCTION_NONE;
    }
    SOURCE_FOR_EACH (node, source_body(counted->loop)) {
        if (node->kind == NODE_NAME && node->symbol == variable &&
            (source_use_of(node) & USE_WRITE)) {
            enum reduction found = match(node, &matched);

            if (found == REDUCTION_NONE || (kind != REDUCTION_NONE && found != kind)) {
                return REDUCTION_NONE;
            }
            kind = found;
        }
    }
    return matched == mentions(counted->loop, variable) ? kind : REDUCTION_NONE;
}
