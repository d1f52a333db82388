/* Loops. A trial walk of one iteration shows by how much each variable changes. Those that change
 * by a fixed amount become formulas in the counter, and the condition then gives the trips. */
#include <stdlib.h>

#include "sw/nest/walker.h"

struct induction {
    const struct source_symbol *symbol;
    struct value first;
    const struct atom *pending;
    const struct formula *stride; /* NULL if it is not fixed */
};

struct survey {
    struct walker *walker;
    struct nest_loop *loop;
    const struct source_node *condition, *step;
    struct induction *variables;
    size_t count;
};

/* The part of a value that a loop steps. */
static const struct formula **position_of(struct value *value)
{
    return value->base && value->rank ? &value->subscripts[value->rank - 1] : &value->number;
}

static struct value after(const struct survey *survey, const struct induction *variable,
                          const struct formula *iterations)
{
    struct algebra *algebra = survey->walker->algebra;
    struct value value = variable->first;
    const struct formula **position = position_of(&value);

    *position =
        formula_add(algebra, *position, 1, formula_multiply(algebra, variable->stride, iterations));
    return variable->stride ? value : (struct value){0};
}

static void bind_all(const struct survey *survey, const struct formula *iterations)
{
    for (size_t i = 0; i < survey->count; i++) {
        walker_bind(survey->walker, survey->variables[i].symbol,
                    after(survey, &survey->variables[i], iterations));
    }
}

static const struct formula *walk_condition(const struct survey *survey)
{
    struct walker *walker = survey->walker;

    if (!survey->condition) {
        return NULL;
    }
    walker->in_condition = true;

    struct value value = walker_expression(walker, survey->condition);

    walker->in_condition = false;
    return formula_truth(walker->algebra, value.number);
}

/* Returns the condition's value. */
static const struct formula *walk_iteration(const struct survey *survey)
{
    struct walker *walker = survey->walker;
    const struct source_node *node = survey->loop->node;
    struct nest_guard always = {formula_number(walker->algebra, 1), false};
    const struct formula *condition = NULL;
    size_t jump_count = walker->jump_count;

    walker->state.guard = always;
    if (node->kind != NODE_DO) {
        condition = walk_condition(survey);
    }
    walker_statement(walker, source_body(node));
    if (walker->jump_count != jump_count) {
        walker_forget(walker, walker_assigned(walker, source_body(node)));
    }
    walker->jump_count = jump_count;
    walker->state.guard = always;
    walker_statement(walker, survey->step);
    return node->kind == NODE_DO ? walk_condition(survey) : condition;
}

static void make_pending(struct survey *survey, struct symbols assigned)
{
    struct walker *walker = survey->walker;

    survey->variables = ARENA_NEW(walker->arena, struct induction, assigned.count);
    for (size_t i = 0; i < assigned.count; i++) {
        const struct binding *binding = walker_lookup(walker, assigned.items[i]);
        struct induction *variable = &survey->variables[survey->count++];
        struct value value = binding ? binding->value : (struct value){0};

        *variable = (struct induction){
            .symbol = assigned.items[i],
            .first = value,
            .pending = atom_create(walker->algebra, ATOM_PENDING, survey->loop->depth)};
        *position_of(&value) = formula_atom(walker->algebra, variable->pending);
        walker_bind(walker, variable->symbol, value);
    }
}

static void find_strides(struct survey *survey)
{
    struct algebra *algebra = survey->walker->algebra;

    for (size_t i = 0; i < survey->count; i++) {
        struct induction *variable = &survey->variables[i];
        struct binding *binding = walker_lookup(survey->walker, variable->symbol);

        if (binding &&
            (!variable->first.base || value_is_in_row(&variable->first, &binding->value))) {
            const struct formula *stride = formula_add(algebra, *position_of(&binding->value), -1,
                                                       formula_atom(algebra, variable->pending));

            variable->stride = stride && stride->depth < survey->loop->depth ? stride : NULL;
        }
    }
}

static const struct formula *resolve(const struct atom *atom, const struct formula *same,
                                     void *context)
{
    const struct survey *survey = context;
    struct algebra *algebra = survey->walker->algebra;
    const struct formula *counter = formula_atom(algebra, survey->loop->counter);
    const struct atom *wrapped = formula_as_atom(same);

    for (size_t i = 0; i < survey->count; i++) {
        if (survey->variables[i].pending == atom) {
            struct value value = after(survey, &survey->variables[i], counter);

            return *position_of(&value);
        }
    }
    /* An unsigned variable may have wrapped at the start, but meets its limit before it wraps. */
    if (wrapped && wrapped->kind == ATOM_UNSIGNED) {
        const struct formula *moved = formula_multiply(
            algebra, formula_coefficient(algebra, wrapped->operands[0], survey->loop->counter),
            counter);
        const struct formula *first = formula_add(algebra, wrapped->operands[0], -1, moved);

        return formula_add(algebra, formula_apply(algebra, ATOM_UNSIGNED, first, NULL, NULL), 1,
                           moved);
    }
    return same;
}

/* The last count for which the condition, having held so far, still holds. */
static const struct formula *solve(struct algebra *algebra, const struct formula *condition,
                                   const struct atom *counter)
{
    const struct atom *test = formula_as_atom(condition);

    if (condition && condition->depth < counter->depth) {
        return formula_is(condition, 0) ? formula_number(algebra, -1) : NULL;
    }
    if (!test) {
        return NULL;
    }
    if (test->kind == ATOM_AND) {
        const struct formula *const *sides = test->operands;
        bool is_first_fixed = sides[0]->depth < counter->depth;

        if (is_first_fixed || sides[1]->depth < counter->depth) {
            return formula_apply(algebra, ATOM_SELECT, sides[!is_first_fixed],
                                 solve(algebra, sides[is_first_fixed], counter),
                                 formula_number(algebra, -1));
        }
        return formula_extreme(algebra, false, solve(algebra, sides[0], counter),
                               solve(algebra, sides[1], counter));
    }

    const struct formula *slope = formula_coefficient(algebra, test->operands[0], counter);

    if (!formula_is_number(slope) || slope->constant == 0) {
        return NULL;
    }

    const struct formula *rest =
        formula_add(algebra, test->operands[0], -slope->constant, formula_atom(algebra, counter));

    if (!rest || rest->depth >= counter->depth) {
        return NULL;
    }
    if (test->kind == ATOM_AT_LEAST_ZERO) {
        return slope->constant < 0 ? formula_floor(algebra, rest, -slope->constant) : NULL;
    }

    /* With !=, the variable must hit its limit. */
    const struct formula *distance = formula_scale(algebra, slope->constant < 0 ? 1 : -1, rest, 0);
    const struct formula *trips = formula_floor(algebra, distance, llabs(slope->constant));

    return formula_equal(formula_scale(algebra, llabs(slope->constant), trips, 0), distance) &&
                   formula_range(algebra, trips).high >= 0
               ? formula_scale(algebra, 1, trips, -1)
               : NULL;
}

static void survey_loop(struct survey *survey, struct atom *counter)
{
    struct walker *walker = survey->walker;
    struct algebra *algebra = walker->algebra;
    const struct source_node *node = survey->loop->node;
    struct state before = walker->state;
    struct frame frame = *walker->frame;
    bool was_trial = walker->is_trial;

    walker->is_trial = true;
    make_pending(survey, walker_assigned(walker, node));

    const struct formula *condition = walk_iteration(survey);

    find_strides(survey);
    walker->is_trial = was_trial;
    walker->state = before;
    *walker->frame = frame;

    const struct formula *last =
        solve(algebra, formula_map(algebra, condition, resolve, survey), counter);

    if (node->kind == NODE_DO) {
        last = formula_is(condition, 0) ? formula_number(algebra, -1) : last;
        last = formula_extreme(algebra, true, formula_scale(algebra, 1, last, 1),
                               formula_number(algebra, 0));
    }
    counter->operands[0] = survey->loop->last = formula_has(last, ATOM_OFFSET) ? NULL : last;
}

/* Returns whether it may leave the loop around this one too. */
static bool find_exits(struct nest_loop *loop)
{
    bool returns = false;

    SOURCE_FOR_EACH (node, source_body(loop->node)) {
        returns |= node->kind == NODE_RETURN || node->kind == NODE_GOTO;
        loop->may_end_early |=
            returns || (node->kind == NODE_BREAK && source_jump_target(node) == loop->node);
    }
    return returns;
}

static void leave(const struct survey *survey)
{
    struct walker *walker = survey->walker;
    const struct nest_loop *loop = survey->loop;
    const struct formula *trips =
        formula_extreme(walker->algebra, true, formula_scale(walker->algebra, 1, loop->last, 1),
                        formula_number(walker->algebra, 0));

    bind_all(survey, loop->may_end_early ? NULL : trips);
    if (loop->node->kind != NODE_DO) {
        bool was_trial = walker->is_trial;

        /* The test that ends the loop has its side effects too. */
        walker->is_trial = true;
        walk_condition(survey);
        walker->is_trial = was_trial;
    }
}

void walker_loop(struct walker *walker, const struct source_node *node)
{
    bool is_for = node->kind == NODE_FOR;
    struct nest *nest = walker->nest;
    struct nest_loop *parent = walker->loop, *loop = ARENA_NEW(walker->arena, struct nest_loop, 1);
    struct survey survey = {.walker = walker,
                            .loop = loop,
                            .condition =
                                node->children[is_for ? FOR_CONDITION : node->kind == NODE_DO],
                            .step = is_for ? node->children[FOR_STEP] : NULL};

    if (parent->depth == NEST_MOST_LOOPS_DEEP) {
        walker_fail(walker, node,
                    arena_format(walker->arena, "loops are nested more than %d deep",
                                 NEST_MOST_LOOPS_DEEP));
        return;
    }
    walker_statement(walker, is_for ? node->children[FOR_START] : NULL);

    struct state before = walker->state;
    struct atom *counter = atom_create(walker->algebra, ATOM_COUNTER, parent->depth + 1);

    *loop = (struct nest_loop){.node = node,
                               .parent = parent,
                               .depth = counter->depth,
                               .index = nest->loop_count,
                               .guard = before.guard,
                               .counter = counter,
                               .begin = nest->reference_count};

    bool returns = find_exits(loop);

    walker->loop = loop;
    survey_loop(&survey, counter);
    if (!walker->is_trial) {
        ARENA_APPEND(walker->arena, nest->loops, nest->loop_count, loop);
        bind_all(&survey, formula_atom(walker->algebra, counter));
        walk_iteration(&survey);
    }
    loop->end = nest->reference_count;
    walker->loop = parent;
    walker->state = before;
    walker->state.guard.is_uncertain |= returns;
    walker->jump_count += returns;
    leave(&survey);
}
