#include <string.h>

#include "sw/source/source.h"

const struct source_node *source_find_function(const struct source_unit *unit, const char *name)
{
    for (size_t i = 0; i < unit->definition_count; i++) {
        const struct source_node *node = unit->definitions[i];

        if (node->kind == NODE_FUNCTION && strcmp(node->symbol->name, name) == 0) {
            return node;
        }
    }
    return NULL;
}

const struct source_node *source_body(const struct source_node *node)
{
    return node->children[node->kind == NODE_DO ? 0 : node->child_count - 1];
}

static const struct source_node *child_from(const struct source_node *node, size_t index)
{
    while (index < node->child_count && !node->children[index]) {
        index++;
    }
    return index < node->child_count ? node->children[index] : NULL;
}

/* Children are numbered in order, and a long list of them has no gaps. */
static size_t position_of(const struct source_node *node)
{
    const struct source_node *const *siblings = node->parent->children;
    size_t low = 0, high = node->parent->child_count;

    while (siblings[low] != node) {
        size_t middle = (low + high) / 2;

        if (!siblings[middle] || middle == low) {
            low++;
        } else if (siblings[middle]->index <= node->index) {
            low = middle;
        } else {
            high = middle;
        }
    }
    return low;
}

const struct source_node *source_skip(const struct source_node *node,
                                      const struct source_node *root)
{
    for (; node != root && node->parent; node = node->parent) {
        const struct source_node *sibling = child_from(node->parent, position_of(node) + 1);

        if (sibling) {
            return sibling;
        }
    }
    return NULL;
}

const struct source_node *source_next(const struct source_node *node,
                                      const struct source_node *root)
{
    const struct source_node *child = child_from(node, 0);

    return child ? child : source_skip(node, root);
}

bool source_contains(const struct source_node *root, const struct source_node *node)
{
    while (node && node != root) {
        node = node->parent;
    }
    return node != NULL;
}

const struct source_node *source_enclosing(const struct source_node *node,
                                           enum source_node_kind kind)
{
    do {
        node = node->parent;
    } while (node && node->kind != kind);
    return node;
}

bool source_is_loop(const struct source_node *node)
{
    return node->kind == NODE_FOR || node->kind == NODE_WHILE || node->kind == NODE_DO;
}

const struct source_node *source_jump_target(const struct source_node *jump)
{
    const struct source_node *node = jump->parent;

    while (node && !source_is_loop(node) &&
           !(node->kind == NODE_SWITCH && jump->kind == NODE_BREAK)) {
        node = node->parent;
    }
    return node;
}

const struct source_node *source_strip(const struct source_node *node)
{
    while (node->is_implicit) {
        node = node->children[0];
    }
    return node;
}

const struct source_symbol *source_named(const struct source_node *node)
{
    node = source_strip(node);
    return node->kind == NODE_NAME ? node->symbol : NULL;
}

bool source_equal(const struct source_node *a, const struct source_node *b)
{
    if (!a || !b || a == b) {
        return a == b;
    }
    if (!a->type || !b->type || a->type->unqualified != b->type->unqualified) {
        return false;
    }
    if (a->is_constant && b->is_constant && a->type->kind == TYPE_INTEGER) {
        return a->integer == b->integer;
    }
    if (a->kind != b->kind || a->kind == NODE_OTHER || a->op != b->op || a->symbol != b->symbol ||
        a->real != b->real || a->child_count != b->child_count ||
        (a->name && strcmp(a->name, b->name) != 0)) {
        return false;
    }
    for (size_t i = 0; i < a->child_count; i++) {
        if (!source_equal(a->children[i], b->children[i])) {
            return false;
        }
    }
    return true;
}

unsigned source_use_of(const struct source_node *lvalue)
{
    const struct source_node *parent = lvalue->parent;
    bool is_first = parent->children[0] == lvalue;
    bool is_selected =
        parent->kind == NODE_INDEX || parent->kind == NODE_MEMBER || parent->op == OP_DEREFERENCE;

    if (parent->kind == NODE_ASM || (parent->kind == NODE_OTHER && !parent->is_constant &&
                                     !(parent->parent && parent->parent->kind == NODE_LIST))) {
        return USE_READ | USE_WRITE | USE_ADDRESS;
    }
    if (lvalue->type->kind == TYPE_FUNCTION) {
        return parent->kind == NODE_CALL && is_first ? USE_READ : USE_ADDRESS;
    }
    if (lvalue->type->kind == TYPE_ARRAY) {
        return is_selected ? 0 : USE_ADDRESS;
    }
    if (parent->kind == NODE_MEMBER && !parent->is_arrow) {
        return 0;
    }
    if (parent->kind == NODE_ASSIGN && is_first) {
        return parent->op == OP_NONE ? USE_WRITE : USE_READ | USE_WRITE;
    }
    if (parent->op >= OP_PRE_INCREMENT) {
        return USE_READ | USE_WRITE;
    }
    return parent->op == OP_ADDRESS ? USE_ADDRESS : USE_READ;
}

unsigned source_use_of_whole(const struct source_node *lvalue)
{
    while (source_use_of(lvalue) == 0) {
        lvalue = lvalue->parent;
    }
    return source_use_of(lvalue);
}

bool source_assigns(const struct source_node *root, const struct source_symbol *symbol)
{
    SOURCE_FOR_EACH (node, root) {
        if (node->symbol == symbol &&
            (node->kind == NODE_VARIABLE ||
             (node->kind == NODE_NAME && source_use_of_whole(node) & USE_WRITE))) {
            return true;
        }
    }
    return false;
}

bool source_is_alias(const struct source_symbol *symbol)
{
    return source_has_attribute(symbol, "alias") || source_has_attribute(symbol, "weakref") ||
           (symbol->attributes && strstr(symbol->attributes, " asm(\""));
}

bool source_has_attribute(const struct source_symbol *symbol, const char *name)
{
    static const char opening[] = "__attribute__((";
    size_t length = strlen(name);

    for (const char *at = symbol->attributes; at && (at = strstr(at, opening));) {
        at += strlen(opening);
        if (strncmp(at, name, length) == 0 && (at[length] == '(' || at[length] == ')')) {
            return true;
        }
    }
    return false;
}
