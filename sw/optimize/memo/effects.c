#include "sw/optimize/memo/effects.h"

#include <string.h>

#include "sw/optimize/memo/library.h"

struct walk {
    const struct program *program;
    const struct source_node *site; /* where a memo would stand */
    struct effects *effects;

    const struct source_node **callees; /* found so far */
    size_t callee_count;
    const struct source_node *root; /* the site, or the callee that is being read */
};

static bool is_selection(const struct source_node *node)
{
    return node->kind == NODE_INDEX || node->kind == NODE_MEMBER || node->op == OP_DEREFERENCE;
}

const struct source_node *lvalue_whole(const struct source_node *lvalue)
{
    if (!is_selection(lvalue)) {
        return NULL;
    }

    const struct source_node *base = lvalue->children[0];

    return base->type->kind == TYPE_ARRAY || (lvalue->kind == NODE_MEMBER && !lvalue->is_arrow)
               ? base
               : NULL;
}

static void object_to(struct walk *walk, const char *verb, const char *noun)
{
    struct arena *arena = walk->program->arena;

    if (walk->effects->obstacle) {
        return;
    }
    walk->effects->obstacle =
        walk->root->kind == NODE_FUNCTION && walk->root->symbol
            ? arena_format(arena, "it calls %s, which %s%s", walk->root->symbol->name, verb, noun)
            : arena_format(arena, "it %s%s", verb, noun);
}

static void add_symbol(struct arena *arena, const struct source_symbol ***symbols, size_t *count,
                       const struct source_symbol *symbol)
{
    for (size_t index = 0; index < *count; index++) {
        if ((*symbols)[index] == symbol) {
            return;
        }
    }
    ARENA_APPEND(arena, *symbols, *count, symbol);
}

static void add_read(struct walk *walk, const struct source_node *lvalue,
                     const struct source_symbol *object)
{
    struct memory_read read = {lvalue, object, object ? symbol_bytes(walk->program, object) : -1};

    if (object && !lvalue &&
        (read.size_bytes < 0 || (object->storage == STORAGE_STATIC &&
                                 !symbol_is_visible(walk->program, walk->site, object)))) {
        object_to(walk, "reads a variable that is out of reach, ", object->name);
    }
    ARENA_APPEND(walk->program->arena, walk->effects->reads, walk->effects->read_count, read);
}

static void use_variable(struct walk *walk, const struct source_node *lvalue,
                         const struct source_symbol *symbol, unsigned use)
{
    struct effects *effects = walk->effects;
    struct arena *arena = walk->program->arena;
    bool in_callee = walk->root->kind == NODE_FUNCTION;
    bool is_own = symbol->storage == STORAGE_AUTOMATIC &&
                  (in_callee || source_contains(walk->root, symbol->definition));
    bool by_value = type_is_scalar(symbol->type) ||
                    (symbol_is_private(symbol) && type_is_storable(symbol->type));

    if (symbol->is_thread_local || strcmp(symbol->name, "errno") == 0 ||
        (symbol->is_register && symbol->storage != STORAGE_AUTOMATIC) || source_is_alias(symbol)) {
        object_to(walk, "uses ", symbol->name);
    } else if (symbol_never_changes(walk->program, symbol) && !(use & USE_WRITE)) {
        return;
    } else if ((use & USE_ADDRESS) && (is_own || (by_value && !in_callee))) {
        object_to(walk, "takes the address of ", symbol->name);
    } else if (!is_own && by_value && !in_callee) {
        add_symbol(arena, &effects->variables, &effects->variable_count, symbol);
    } else if (!is_own && (use & USE_WRITE)) {
        object_to(walk, "writes to ", symbol->name);
    } else if (!is_own) {
        if (symbol->storage == STORAGE_AUTOMATIC) {
            add_symbol(arena, &effects->places, &effects->place_count, symbol);
        }
        if (use & USE_READ) {
            add_read(walk, in_callee ? NULL : lvalue, symbol);
        }
    }
}

static void use_lvalue(struct walk *walk, const struct source_node *lvalue)
{
    unsigned use = source_use_of(lvalue);
    const struct source_node *whole = lvalue;

    if (use == 0) {
        return;
    }
    if (use != USE_ADDRESS && type_has_volatile(lvalue->type)) {
        object_to(walk, "uses a volatile, atomic or complex object", "");
    }
    while (lvalue_whole(whole)) {
        whole = lvalue_whole(whole);
    }
    if (whole->kind == NODE_NAME) {
        if (whole->symbol->kind != SYMBOL_FUNCTION) {
            use_variable(walk, lvalue, whole->symbol, use);
        }
    } else if (!is_selection(whole)) {
        if (whole->kind != NODE_STRING && (use & USE_ADDRESS)) {
            object_to(walk, "takes the address of a temporary", "");
        }
    } else if (use & USE_WRITE) {
        object_to(walk, "writes through a pointer", "");
    } else if ((use & USE_READ) && walk->root->kind == NODE_FUNCTION) {
        object_to(walk, "reads through a pointer", "");
    } else if (use & USE_READ) {
        add_read(walk, lvalue, NULL);
    }
}

bool calls_library(const struct program *program, const struct source_node *call)
{
    size_t count;

    if (!call->symbol || library_classify(call->symbol->name) == LIBRARY_UNKNOWN) {
        return false;
    }

    const struct source_node *definition = symbol_definitions(program, call->symbol, &count);

    return call->symbol->is_system && (!definition || definition->range.file->is_system);
}

static void add_callee(struct walk *walk, const struct source_node *call)
{
    size_t count;

    if (!call->symbol) {
        object_to(walk, "calls through a pointer", "");
        return;
    }
    if (calls_library(walk->program, call)) {
        walk->effects->may_set_errno |= library_classify(call->symbol->name) == LIBRARY_MATH;
        return;
    }

    const struct source_node *function = symbol_definitions(walk->program, call->symbol, &count);

    if (count != 1 || function->kind != NODE_FUNCTION ||
        source_has_attribute(function->symbol, "weak")) {
        object_to(walk, "calls ", call->symbol->name);
        return;
    }
    for (size_t index = 0; index < walk->callee_count; index++) {
        if (walk->callees[index] == function) {
            return;
        }
    }
    ARENA_APPEND(walk->program->arena, walk->callees, walk->callee_count, function);
}

static void visit_jump(struct walk *walk, const struct source_node *node)
{
    if (node->kind == NODE_GOTO && node->children[0]) {
        object_to(walk, "has a computed goto", "");
    } else if (walk->root->kind == NODE_FUNCTION) {
        return;
    } else if (node->kind == NODE_RETURN) {
        walk->effects->returns = true;
    } else if (node->kind == NODE_GOTO || node->kind == NODE_LABEL) {
        object_to(walk, "has a goto or a label", "");
    } else if (node->kind == NODE_CASE || node->kind == NODE_DEFAULT) {
        if (!source_contains(walk->root, source_enclosing(node, NODE_SWITCH))) {
            object_to(walk, "can be entered by a case label", "");
        }
    } else if (!source_contains(source_body(source_jump_target(node)), node)) {
        object_to(walk, "jumps out of a loop's condition", "");
    }
}

static void visit(struct walk *walk, const struct source_node *node)
{
    if (has_hidden_length(node)) {
        object_to(walk, "uses the size of a variable-length array", "");
    }
    switch (node->kind) {
    case NODE_ASM:
        object_to(walk, "has an asm statement", "");
        break;
    case NODE_OTHER:
        if (!node->is_constant && node->parent->kind != NODE_DECLARATION) {
            object_to(walk, "has a construct that the analysis does not know", "");
        }
        break;
    case NODE_VARIABLE:
        if (node->symbol->storage == STORAGE_AUTOMATIC
                ? node->symbol->attributes != NULL
                : walk->root->kind != NODE_FUNCTION &&
                      !symbol_never_changes(walk->program, node->symbol)) {
            object_to(walk, "declares ", node->symbol->name);
        }
        break;
    case NODE_CALL:
        add_callee(walk, node);
        break;
    case NODE_GOTO:
    case NODE_LABEL:
    case NODE_CASE:
    case NODE_DEFAULT:
    case NODE_BREAK:
    case NODE_CONTINUE:
    case NODE_RETURN:
        visit_jump(walk, node);
        break;
    default:
        if (node->kind == NODE_NAME || node->kind == NODE_COMPOUND || is_selection(node)) {
            use_lvalue(walk, node);
        }
    }
}

static void visit_all(struct walk *walk, const struct source_node *root)
{
    walk->root = root;
    for (const struct source_node *node = root; node && !walk->effects->obstacle;
         node = source_next(node, root)) {
        visit(walk, node);
    }
}

static void visit_callees(struct walk *walk)
{
    for (size_t index = 0; index < walk->callee_count; index++) {
        visit_all(walk, walk->callees[index]);
    }
}

struct effects effects_of(const struct program *program, const struct source_node *root)
{
    struct effects effects = {0};
    struct walk walk = {.program = program, .site = root, .effects = &effects};

    visit_all(&walk, root);
    visit_callees(&walk);
    return effects;
}

void effects_add_call(const struct program *program, const struct source_node *call,
                      struct effects *effects)
{
    struct walk walk = {.program = program, .site = call, .effects = effects, .root = call};

    add_callee(&walk, call);
    visit_callees(&walk);
}
