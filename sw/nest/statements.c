/* Statements other than loops, and calls. */
#include "sw/nest/walker.h"

enum {
    MOST_STEPS = 200000,
    MOST_CALLS_DEEP = 16
};

static void stop(struct walker *walker)
{
    walker->state.guard.condition = formula_number(walker->algebra, 0);
    walker->jump_count++;
}

static void walk_variable(struct walker *walker, const struct source_node *node)
{
    const struct source_symbol *symbol = node->symbol;

    if (symbol->storage != STORAGE_AUTOMATIC) {
        return;
    }

    struct value value = {0};

    if (node->children[0]) {
        value = walker_expression(walker, node->children[0]);
    }
    walker_bind(walker, symbol, value);
    if (symbol->is_address_taken || symbol->type->kind >= TYPE_ARRAY) {
        walker_base(walker, node, true)->declared_in = walker->loop;
    }
}

static void walk_if(struct walker *walker, const struct source_node *node)
{
    struct branch branch = walker_branch(walker, node->children[0]);

    for (int arm = 1; arm <= 2; arm++) {
        if (walker_enter(walker, &branch, arm == 1)) {
            walker_statement(walker, node->children[arm]);
        }
    }
    walker_join(walker, &branch);
}

/* Takes every case as possible. */
static void walk_switch(struct walker *walker, const struct source_node *node)
{
    walker_expression(walker, node->children[0]);

    const struct source_node *body = source_body(node);
    struct symbols assigned = walker_assigned(walker, body);
    struct nest_guard guard = walker->state.guard;
    size_t jump_count = walker->jump_count;

    for (size_t i = 0; i < (body->kind == NODE_BLOCK ? body->child_count : 1); i++) {
        const struct source_node *part = body->kind == NODE_BLOCK ? body->children[i] : body;

        walker->state.guard = (struct nest_guard){guard.condition, true};
        walker_statement(walker, part);
    }
    walker_forget(walker, assigned);
    guard.is_uncertain |= walker->jump_count != jump_count;
    walker->state.guard = guard;
}

static void walk_return(struct walker *walker, const struct source_node *node)
{
    struct frame *frame = walker->frame;
    struct value value = {0};

    if (node->children[0]) {
        value = walker_expression(walker, node->children[0]);
    }
    if (walker->loop != frame->loop) {
        value = (struct value){0};
    }
    if (frame->return_count++ > 0) {
        const struct nest_guard *guard = &walker->state.guard;

        value = walker_select(walker, guard->is_uncertain ? NULL : guard->condition, value,
                              frame->result);
    }
    frame->result = value;
    stop(walker);
}

/* Anything may have been assigned on the way to it. */
static void walk_target(struct walker *walker, const struct source_node *node)
{
    const struct source_node *scope =
        node->kind == NODE_LABEL ? walker->root : source_enclosing(node, NODE_SWITCH);

    walker_forget(walker, walker_assigned(walker, scope));
    walker_statement(walker, node->children[node->child_count - 1]);
}

void walker_statement(struct walker *walker, const struct source_node *node)
{
    if (!node || walker->error->message[0] || formula_is(walker->state.guard.condition, 0)) {
        return;
    }
    if (++walker->steps > MOST_STEPS) {
        walker_fail(
            walker, node,
            arena_format(
                walker->arena,
                "with the functions that it calls, the code takes more than %d steps to read",
                MOST_STEPS));
    }
    switch (node->kind) {
    case NODE_BLOCK:
    case NODE_DECLARATION:
    case NODE_EXPRESSION:
    case NODE_EMPTY:
        for (size_t i = 0; i < node->child_count; i++) {
            walker_statement(walker, node->children[i]);
        }
        break;
    case NODE_VARIABLE:
        walk_variable(walker, node);
        break;
    case NODE_IF:
        walk_if(walker, node);
        break;
    case NODE_FOR:
    case NODE_WHILE:
    case NODE_DO:
        walker_loop(walker, node);
        break;
    case NODE_SWITCH:
        walk_switch(walker, node);
        break;
    case NODE_CASE:
    case NODE_DEFAULT:
    case NODE_LABEL:
        walk_target(walker, node);
        break;
    case NODE_GOTO:
        walker_note(walker, node, "a goto is counted as if it were never taken");
        break;
    case NODE_BREAK:
    case NODE_CONTINUE:
        if (source_jump_target(node)->kind != NODE_SWITCH) {
            stop(walker);
        }
        break;
    case NODE_RETURN:
        walk_return(walker, node);
        break;
    case NODE_ASM:
        walker_forget(walker, walker_assigned(walker, node));
        break;
    default:
        walker_expression(walker, node);
    }
}

static bool can_enter(const struct walker *walker, const struct source_node *call)
{
    unsigned depth = 0;

    if (!walker_follows(walker, call->symbol) ||
        call->child_count < call->symbol->definition->child_count) {
        return false;
    }
    for (const struct frame *frame = walker->frame; frame; frame = frame->caller) {
        if (frame->function == call->symbol->definition || ++depth == MOST_CALLS_DEEP) {
            return false;
        }
    }
    return true;
}

static struct value follow(struct walker *walker, const struct source_node *function,
                           const struct value *arguments)
{
    struct frame frame = {.caller = walker->frame, .function = function, .loop = walker->loop};
    struct frame *caller = walker->frame;
    struct nest_guard guard = walker->state.guard;
    size_t jump_count = walker->jump_count;

    for (size_t i = 0; i + 1 < function->child_count; i++) {
        walker_bind(walker, function->children[i]->symbol, arguments[i]);
    }
    walker->frame = &frame;
    walker_statement(walker, source_body(function));
    walker->frame = caller;
    if (frame.return_count + !formula_is(walker->state.guard.condition, 0) > 1) {
        walker_forget(walker, walker_assigned(walker, function));
    }
    walker->state.guard = guard;
    walker->jump_count = jump_count;
    return frame.result;
}

struct value walker_call(struct walker *walker, const struct source_node *call)
{
    struct value *values = ARENA_NEW(walker->arena, struct value, call->child_count);
    bool passes_array = false;

    for (size_t i = call->symbol != NULL; i < call->child_count; i++) {
        values[i] = walker_expression(walker, call->children[i]);
        passes_array |= values[i].base != NULL;
    }
    if (call->symbol && can_enter(walker, call)) {
        return follow(walker, call->symbol->definition, values + 1);
    }
    if (passes_array || !call->symbol || !call->symbol->is_system) {
        const char *cause =
            walker_follows(walker, call->symbol)
                ? arena_format(walker->arena,
                               ": it recurses, lacks arguments, or is nested more than %d deep",
                               MOST_CALLS_DEEP - 1)
                : "";

        walker_note(walker, call,
                    arena_format(walker->arena, "the accesses of this call to %s are not counted%s",
                                 nest_text(walker->arena, call->children[0]), cause));
    }
    return (struct value){0};
}
