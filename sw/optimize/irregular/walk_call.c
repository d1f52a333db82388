/* A walk through calls, of the program's functions and of the library's. */
#include <string.h>

#include "sw/optimize/irregular/walk.h"
#include "sw/strings.h"

/* picolibc's rand() and random() step a 64-bit state, and return its bits 62 to 32. */
#define RANDOM_MULTIPLIER 6364136223846793005

enum {
    MOST_NESTED_CALLS = 10
};

static bool may_enter(const struct walk *walk, const struct source_node *function)
{
    int nested = 0, recursions = 0;

    for (const struct frame *frame = walk->frame; frame; frame = frame->caller) {
        nested++;
        recursions += frame->function == function;
    }
    return nested < MOST_NESTED_CALLS && recursions <= walk->sight.reach;
}

static bool never_returns(const struct source_symbol *function)
{
    return strcmp(function->name, "exit") == 0 || strcmp(function->name, "abort") == 0 ||
           source_has_attribute(function, "noreturn");
}

/* Keeps the list short, as every read searches it. */
static void drop_locals(struct walk *walk, const struct store *stores, const struct store *before,
                        const struct frame *frame)
{
    int32_t offset;

    if (!stores || (before && stores->length <= before->length)) {
        walk->path.stores = stores;
        return;
    }
    drop_locals(walk, stores->earlier, before, frame);

    const struct formula *base = formula_base(stores->address, &offset);
    if (base == frame->result || base->kind != FORMULA_OBJECT ||
        base->constant <= frame->instance) {
        walk_write(walk, *stores);
    }
}

static const struct formula *draw_random(struct walk *walk)
{
    static const struct source_symbol state = {.name = "spm_hint_random"};
    struct formulas *formulas = walk->formulas;
    const struct formula *address = formula_object(formulas, &state, 0);
    const struct formula *next = walk_read(walk, walk->path.stores, address, 8, false);

    next = formula_with(formulas, OP_ADD,
                        formula_with(formulas, OP_MULTIPLY, next, RANDOM_MULTIPLIER), 1);
    walk_write(walk, (struct store){address, next, .bytes = 8});
    next = formula_convert(formulas, formula_with(formulas, OP_SHIFT_RIGHT, next, 32), 4, false);
    return formula_with(formulas, OP_BIT_AND, next, INT32_MAX);
}

/* The result of a function whose source is not at hand. */
static const struct formula *call_library(struct walk *walk, const struct source_node *call,
                                          const struct formula **values)
{
    const struct subject *subject = optimizer_subject(walk->census->optimizer);
    const char *name = call->symbol ? call->symbol->name : "";
    bool reads_text = call->symbol && call->symbol->is_system &&
                      (starts_with(name, "str") || starts_with(name, "mem"));

    if (strcmp(name, "__builtin_expect") == 0) {
        return values[1];
    }
    if ((strcmp(name, "rand") == 0 || strcmp(name, "random") == 0) && subject->whole_program &&
        !subject->emits) {
        return draw_random(walk);
    }
    for (size_t index = 1; reads_text && index < call->child_count; index++) {
        if (call->children[index]->type->kind == TYPE_POINTER) {
            walk_refer(walk, (struct reference){call->children[index], values[index], 1,
                                                .is_argument = true});
        }
    }
    /* Perhaps a new object, whose fields are then known from the stores to them. */
    return call->type->kind == TYPE_POINTER
               ? formula_object(walk->formulas, NULL, ++walk->instances + 1)
               : NULL;
}

/* Returns the address of the result. */
const struct formula *walk_call(struct walk *walk, const struct source_node *call)
{
    const struct source_node *function =
        call->symbol ? census_function(walk->census, call->symbol) : NULL;
    const struct formula **values =
        ARENA_NEW(walk->arena, const struct formula *, call->child_count);

    for (size_t index = 1; index < call->child_count; index++) {
        values[index] = walk_expression(walk, call->children[index]);
    }

    struct frame frame = {function, ++walk->instances, .caller = walk->frame};
    frame.result = formula_object(walk->formulas, NULL, frame.instance + 1);
    if (!function) {
        walk_assign(walk, frame.result, call->type, call_library(walk, call, values));
    }
    if (call->symbol && never_returns(call->symbol)) {
        walk_jump(walk, NULL);
    }
    if (!function || !walk->path.is_live || !may_enter(walk, function)) {
        return frame.result;
    }

    const struct store *before = walk->path.stores;
    struct jumps *breaks = walk->breaks, *continues = walk->continues;
    walk->frame = &frame;
    walk->breaks = walk->continues = NULL;
    for (size_t index = 1; index < call->child_count && index < function->child_count; index++) {
        const struct source_symbol *parameter = function->children[index - 1]->symbol;

        walk_assign(walk, walk_object(walk, parameter), parameter->type, values[index]);
    }
    walk_statement(walk, source_body(function));
    walk_land(walk, &frame.returns);
    drop_locals(walk, walk->path.stores, before, &frame);
    walk->frame = frame.caller;
    walk->breaks = breaks;
    walk->continues = continues;
    return frame.result;
}
