/* The state of a walk, and how it divides and joins at a branch. */
#include "sw/nest/walker.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "sw/source/print.h"

const struct nest_loop *nest_ancestor(const struct nest_loop *loop, unsigned depth)
{
    while (loop->depth > depth) {
        loop = loop->parent;
    }
    return loop;
}

const char *nest_text(struct arena *arena, const struct source_node *node)
{
    char *printed = source_print(node, NULL, NULL);
    char *text = arena_format(arena, "%s", printed ? printed : "?");

    free(printed);
    return text;
}

void walker_fail(struct walker *walker, const struct source_node *node, const char *text)
{
    if (!walker->error->message[0]) {
        snprintf(walker->error->message, sizeof walker->error->message, "%s:%u: %s",
                 node->range.file->path, node->range.line, text);
    }
}

void walker_note(struct walker *walker, const struct source_node *node, const char *text)
{
    if (!walker->is_trial) {
        ARENA_APPEND(walker->arena, walker->nest->notes, walker->nest->note_count,
                     (struct nest_note){node, text});
    }
}

bool symbols_have(struct symbols symbols, const struct source_symbol *symbol)
{
    for (size_t i = 0; i < symbols.count; i++) {
        if (symbols.items[i] == symbol) {
            return true;
        }
    }
    return false;
}

bool walker_follows(const struct walker *walker, const struct source_symbol *function)
{
    return walker->options->follows_calls && function && function->definition &&
           !function->is_system;
}

/* Functions that were entered are listed too, which ends a recursion. */
static void collect(struct walker *walker, const struct source_node *root, unsigned use,
                    struct symbols *symbols)
{
    SOURCE_FOR_EACH (node, root) {
        bool is_call = node->kind == NODE_CALL && walker_follows(walker, node->symbol);

        if ((is_call || (node->kind == NODE_VARIABLE && use == USE_WRITE) ||
             (node->kind == NODE_NAME && source_use_of_whole(node) & use)) &&
            !symbols_have(*symbols, node->symbol)) {
            ARENA_APPEND(walker->arena, symbols->items, symbols->count, node->symbol);
            if (is_call) {
                collect(walker, node->symbol->definition, use, symbols);
            }
        }
    }
}

struct symbols walker_assigned(struct walker *walker, const struct source_node *root)
{
    struct symbols symbols = {0};

    collect(walker, root, USE_WRITE, &symbols);
    return symbols;
}

static struct binding *find(struct binding *binding, const struct source_symbol *symbol)
{
    while (binding && binding->symbol != symbol) {
        binding = binding->older;
    }
    return binding;
}

struct binding *walker_lookup(const struct walker *walker, const struct source_symbol *symbol)
{
    return find(walker->state.bindings, symbol);
}

void walker_bind(struct walker *walker, const struct source_symbol *symbol, struct value value)
{
    if (symbol->type->kind == TYPE_INTEGER || symbol->type->kind == TYPE_POINTER) {
        struct binding *binding = ARENA_NEW(walker->arena, struct binding, 1);

        *binding = (struct binding){.older = walker->state.bindings,
                                    .symbol = symbol,
                                    .value = value,
                                    .depth = walker->loop->depth};
        walker->state.bindings = binding;
    }
}

void walker_forget(struct walker *walker, struct symbols symbols)
{
    for (size_t i = 0; i < symbols.count; i++) {
        walker_bind(walker, symbols.items[i], (struct value){0});
    }
}

const struct formula *walker_condition(struct walker *walker, struct value value)
{
    return formula_has(value.number, ATOM_OFFSET) ? NULL
                                                  : formula_truth(walker->algebra, value.number);
}

struct branch walker_branch(struct walker *walker, const struct source_node *condition)
{
    struct value value = walker_expression(walker, condition);

    return (struct branch){.before = walker->state,
                           .condition = walker_condition(walker, value),
                           .jump_count = walker->jump_count};
}

bool walker_enter(struct walker *walker, struct branch *branch, bool outcome)
{
    struct nest_guard *guard = &walker->state.guard;

    branch->first = walker->state;
    walker->state = branch->before;

    const struct formula *condition =
        formula_and(walker->algebra, guard->condition,
                    outcome ? branch->condition : formula_not(walker->algebra, branch->condition));

    guard->is_uncertain |= !condition;
    guard->condition = condition ? condition : guard->condition;
    return !formula_is(guard->condition, 0);
}

struct value walker_select(struct walker *walker, const struct formula *condition, struct value a,
                           struct value b)
{
    if (formula_is_number(condition)) {
        return condition->constant ? a : b;
    }
    if (value_is_in_row(&a, &b)) {
        const struct formula **last = &a.subscripts[a.rank - 1];

        *last =
            formula_apply(walker->algebra, ATOM_SELECT, condition, *last, b.subscripts[b.rank - 1]);
        return a;
    }
    return (struct value){
        .number = formula_apply(walker->algebra, ATOM_SELECT, condition, a.number, b.number)};
}

static void join_bindings(struct walker *walker, const struct branch *branch,
                          struct binding *second)
{
    struct binding *const arms[] = {branch->first.bindings, second};
    struct symbols done = {0};

    walker->state.bindings = branch->before.bindings;
    for (int arm = 0; arm < 2; arm++) {
        for (struct binding *at = arms[arm]; at != branch->before.bindings; at = at->older) {
            if (!symbols_have(done, at->symbol)) {
                const struct binding *a = find(arms[0], at->symbol), *b = find(arms[1], at->symbol);

                ARENA_APPEND(walker->arena, done.items, done.count, at->symbol);
                walker_bind(walker, at->symbol,
                            a && b ? walker_select(walker, branch->condition, a->value, b->value)
                                   : (struct value){0});
            }
        }
    }
}

/* The first arm is the one in which the condition holds. */
void walker_join(struct walker *walker, const struct branch *branch)
{
    struct state first = branch->first, second = walker->state;

    if (formula_is(second.guard.condition, 0)) {
        walker->state = first;
    } else if (!formula_is(first.guard.condition, 0)) {
        const struct formula *either =
            formula_or(walker->algebra, first.guard.condition, second.guard.condition);

        join_bindings(walker, branch, second.bindings);
        walker->state.guard =
            (struct nest_guard){either ? either : branch->before.guard.condition,
                                !either || first.guard.is_uncertain || second.guard.is_uncertain};
    }
    if (walker->jump_count == branch->jump_count) {
        walker->state.guard = branch->before.guard;
    }
}

/* A variable that is assigned later still comes in with a value. */
static void bind_inputs(struct walker *walker, const struct source_node *code)
{
    SOURCE_FOR_EACH (node, code) {
        const struct source_symbol *symbol = node->kind == NODE_NAME ? node->symbol : NULL;

        if (symbol && symbols_have(walker->assigned, symbol) && !walker_lookup(walker, symbol) &&
            !(symbol->definition && source_contains(code, symbol->definition))) {
            walker_bind(walker, symbol, walker_variable(walker, node));
        }
    }
}

struct nest *nest_build(struct arena *arena, const struct source_node *root,
                        const struct nest_options *options, struct source_error *error)
{
    const struct source_node *code = root->kind == NODE_FUNCTION ? source_body(root) : root;
    struct nest *nest = ARENA_NEW(arena, struct nest, 1);
    struct nest_loop *whole = ARENA_NEW(arena, struct nest_loop, 1);
    struct frame frame = {.function = root, .loop = whole};
    struct walker walker = {.nest = nest,
                            .algebra = &nest->algebra,
                            .arena = arena,
                            .options = options,
                            .root = code,
                            .loop = whole,
                            .frame = &frame,
                            .error = error};

    error->message[0] = '\0';
    nest->algebra.arena = arena;
    whole->node = root;
    whole->last = formula_number(walker.algebra, 0);
    whole->guard.condition = formula_number(walker.algebra, 1);
    ARENA_APPEND(arena, nest->loops, nest->loop_count, whole);

    walker.state.guard = whole->guard;
    walker.assigned = walker_assigned(&walker, code);
    collect(&walker, code, USE_ADDRESS, &walker.exposed);
    bind_inputs(&walker, code);
    walker_statement(&walker, code);
    whole->end = nest->reference_count;
    return error->message[0] ? NULL : nest;
}
