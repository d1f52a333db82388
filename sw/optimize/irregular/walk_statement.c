/* A walk through statements. */
#include "sw/optimize/irregular/walk.h"

enum {
    MOST_STEPS = 12000,
    MOST_COUNTED_ITERATIONS = 8, /* of a loop whose condition is a constant each time */
    LONG_LOOP_ITERATIONS = 24
};

bool walk_is_exhausted(const struct walk *walk)
{
    return walk->steps > MOST_STEPS;
}

const struct source_node *loop_condition(const struct source_node *loop)
{
    return loop->children[loop->kind == NODE_WHILE ? 0 : 1];
}

void walk_jump(struct walk *walk, struct jumps *jumps)
{
    if (jumps && walk->path.is_live) {
        ARENA_APPEND(walk->arena, jumps->paths, jumps->count, walk->path);
        walk->pending_jumps++;
    }
    walk->path.is_live = false;
}

static void walk_body(struct walk *walk, const struct source_node *loop)
{
    struct jumps continues = {0}, *outer = walk->continues;

    walk->continues = &continues;
    walk_statement(walk, source_body(loop));
    walk->continues = outer;
    walk_land(walk, &continues);
    if (loop->kind == NODE_FOR) {
        walk_expression(walk, loop->children[FOR_STEP]);
    }
}

void walk_iteration(struct walk *walk, const struct source_node *loop)
{
    walk_body(walk, loop);
    walk_condition(walk, loop_condition(loop));
}

static void forget_since(struct walk *walk, const struct store *before)
{
    size_t kept = before ? before->length : 0;

    for (const struct store *store = walk->path.stores; store && store->length > kept;
         store = store->earlier) {
        walk_write(walk, (struct store){store->address, NULL, .bytes = store->bytes});
    }
}

static bool has_small_bound(const struct source_node *condition)
{
    if (condition && condition->op == OP_AND) {
        return has_small_bound(condition->children[0]) || has_small_bound(condition->children[1]);
    }
    return condition && (condition->op == OP_LESS || condition->op == OP_LESS_EQUAL) &&
           condition->children[1]->is_constant && condition->children[1]->integer > 0 &&
           condition->children[1]->integer <= MOST_COUNTED_ITERATIONS;
}

static void walk_loop(struct walk *walk, const struct source_node *loop)
{
    struct jumps exits = {0}, *outer = walk->breaks;
    bool was_in_long_loop = walk->is_in_long_loop;
    bool is_long = census_trips(walk->census, loop) > LONG_LOOP_ITERATIONS;
    int usual =
        walk->sight.coverage ? census_most_trips(walk->census, loop, walk->sight.coverage) : 0;
    int most = is_long ? 2 : usual ? usual : MOST_COUNTED_ITERATIONS;
    int uncertain = 0;

    if (loop->kind == NODE_FOR) {
        walk_statement(walk, loop->children[FOR_START]);
    }
    walk->breaks = &exits;
    walk->is_in_long_loop |= is_long;

    const struct store *before = walk->path.stores;
    for (int count = 0; walk->path.is_live && !walk_is_exhausted(walk); count++) {
        size_t known_exits = exits.count;

        if (loop->kind != NODE_DO || count) {
            struct path done = walk_fork(walk, walk_condition(walk, loop_condition(loop)));

            if (done.is_live) {
                ARENA_APPEND(walk->arena, exits.paths, exits.count, done);
                walk->pending_jumps++;
            }
        }
        if ((!usual && uncertain == walk->sight.reach) || count == most) {
            forget_since(walk, before);
            break;
        }
        walk_body(walk, loop);
        uncertain += exits.count > known_exits && !has_small_bound(loop_condition(loop));
    }
    walk->is_in_long_loop = was_in_long_loop;
    walk->breaks = outer;
    walk_land(walk, &exits);
}

static void walk_if(struct walk *walk, const struct source_node *statement)
{
    const struct guard *guard = walk->path.guard;
    size_t pending_jumps = walk->pending_jumps;
    struct path other = walk_fork(walk, walk_condition(walk, statement->children[0]));

    walk_statement(walk, statement->children[1]);

    struct path first = walk->path;
    walk->path = other;
    walk_statement(walk, statement->children[2]);
    walk_join(walk, first);

    /* A branch that never comes back, as on an error, is no condition worth testing. */
    if (walk->pending_jumps == pending_jumps) {
        walk->path.guard = guard;
    }
}

static void walk_switch(struct walk *walk, const struct source_node *statement)
{
    struct jumps exits = {0}, *outer = walk->breaks;
    const struct formula *outer_value = walk->switch_value;
    struct path outer_entry = walk->switch_entry;

    walk->switch_value = walk_expression(walk, statement->children[0]);
    walk->switch_entry = walk->path;
    walk->breaks = &exits;
    walk->path.is_live = false;
    walk_statement(walk, source_body(statement));
    walk_jump(walk, &exits);
    walk->path = walk->switch_entry;
    walk_land(walk, &exits);
    walk->breaks = outer;
    walk->switch_value = outer_value;
    walk->switch_entry = outer_entry;
}

/* `default` is taken to come last. */
static void walk_case(struct walk *walk, const struct source_node *label)
{
    struct path fallen = walk->path;

    walk->path = walk->switch_entry;
    walk->switch_entry =
        walk_fork(walk, label->kind == NODE_DEFAULT
                            ? formula_constant(walk->formulas, 1, false)
                            : formula_with(walk->formulas, OP_EQUAL, walk->switch_value,
                                           label->children[0]->integer));
    walk_join(walk, fallen);
    walk_statement(walk, label->children[label->child_count - 1]);
}

static void walk_return(struct walk *walk, const struct source_node *statement)
{
    const struct source_node *value = statement->children[0];

    if (value) {
        walk_assign(walk, walk->frame->result, value->type, walk_expression(walk, value));
    }
    walk_jump(walk, walk->frame->caller ? &walk->frame->returns : NULL);
}

static void walk_variable(struct walk *walk, const struct source_node *variable)
{
    const struct source_symbol *symbol = variable->symbol;

    if (symbol->storage == STORAGE_AUTOMATIC && walk->path.is_live) {
        walk_assign(walk, walk_object(walk, symbol), symbol->type,
                    walk_expression(walk, variable->children[0]));
    }
}

void walk_statement(struct walk *walk, const struct source_node *statement)
{
    if (!statement || walk_is_exhausted(walk)) {
        return;
    }
    switch (statement->kind) {
    case NODE_BLOCK:
    case NODE_DECLARATION:
    case NODE_EXPRESSION:
    case NODE_LABEL:
        for (size_t index = 0; index < statement->child_count; index++) {
            walk_statement(walk, statement->children[index]);
        }
        break;
    case NODE_VARIABLE:
        walk_variable(walk, statement);
        break;
    case NODE_IF:
        walk_if(walk, statement);
        break;
    case NODE_FOR:
    case NODE_WHILE:
    case NODE_DO:
        walk_loop(walk, statement);
        break;
    case NODE_SWITCH:
        walk_switch(walk, statement);
        break;
    case NODE_CASE:
    case NODE_DEFAULT:
        walk_case(walk, statement);
        break;
    case NODE_RETURN:
        walk_return(walk, statement);
        break;
    case NODE_BREAK:
        walk_jump(walk, walk->breaks);
        break;
    case NODE_CONTINUE:
        walk_jump(walk, walk->continues);
        break;
    case NODE_GOTO:
        walk_jump(walk, NULL);
        break;
    default:
        walk_expression(walk, statement);
    }
}
