#include "sw/optimize/irregular/target.h"

#include <stdlib.h>

enum {
    MOST_TARGETS = 128,
    MOST_OBJECT_BYTES = 128
};

/* Adds the parts of a conjunction that cost no further wait. */
static void add_condition(struct study *study, struct conditions *conditions,
                          const struct formula *condition, int level)
{
    struct traits traits = study_traits(study, condition);

    if (condition && condition->op == OP_AND) {
        add_condition(study, conditions, condition->operands[0], level);
        add_condition(study, conditions, condition->operands[1], level);
    } else if (traits.is_nameable && traits.depth < level) {
        conditions->items = arena_grow(study->arena, conditions->items, conditions->count,
                                       sizeof(const struct formula *));
        conditions->items[conditions->count++] = condition;
    }
}

static void add_guard(struct study *study, struct conditions *conditions, const struct guard *guard,
                      int level)
{
    if (guard) {
        add_guard(study, conditions, guard->outer, level);
        add_condition(study, conditions, guard->condition, level);
    }
}

static bool merge(struct target *known, const struct target *target)
{
    int64_t first = target->first < known->first ? target->first : known->first;
    int64_t last = target->last > known->last ? target->last : known->last;
    size_t shared = 0;

    if (known->base != target->base || last - first >= MOST_OBJECT_BYTES) {
        return false;
    }
    while (shared < known->conditions.count && shared < target->conditions.count &&
           known->conditions.items[shared] == target->conditions.items[shared]) {
        shared++;
    }
    known->conditions.count = shared;
    known->first = (int32_t)first;
    known->last = (int32_t)last;
    return true;
}

static void add_target(struct study *study, struct targets *targets,
                       const struct reference *reference)
{
    struct target target = {.level = study_level(study, reference->address),
                            .reference = reference};
    int64_t bytes = reference->bytes < MOST_OBJECT_BYTES ? reference->bytes : MOST_OBJECT_BYTES;

    target.base = formula_base(reference->address, &target.first);
    target.last = (int32_t)((uint32_t)target.first + (uint32_t)((bytes - 1) & -4));
    add_guard(study, &target.conditions, reference->guard, target.level);
    for (size_t index = 0; index < targets->count; index++) {
        if (merge(&targets->items[index], &target)) {
            return;
        }
    }
    ARENA_APPEND(study->arena, targets->items, targets->count, target);
}

/* Marks a formula and all that it is made of. */
static void mark(struct study *study, struct formula_notes *needed, const struct formula *formula)
{
    bool *is_needed = formula ? formula_note(study->arena, needed, formula, sizeof(bool)) : NULL;

    if (is_needed && !*is_needed) {
        *is_needed = true;
        for (size_t index = 0; index < 3; index++) {
            mark(study, needed, formula->operands[index]);
        }
    }
}

static int compare_levels(const void *left_item, const void *right_item)
{
    const struct target *left = left_item, *right = right_item;

    return left->level != right->level
               ? left->level - right->level
               : (left->reference > right->reference) - (left->reference < right->reference);
}

static bool is_irregular(struct study *study, const struct reference *reference)
{
    return !reference->is_in_long_loop && study_level(study, reference->address) > 0 &&
           study_traits(study, reference->address).is_nameable;
}

struct targets targets_find(struct study *study)
{
    const struct reference *first = study->walk.references;
    const struct reference *end = first + study->walk.reference_count;
    struct formula_notes needed = {0};
    struct targets targets = {0};

    for (const struct reference *reference = first; reference < end; reference++) {
        if (is_irregular(study, reference) && study_is_hot(study, reference)) {
            mark(study, &needed, reference->address);
        }
    }
    for (const struct reference *reference = first; reference < end; reference++) {
        int32_t offset;
        const struct formula *base = formula_base(reference->address, &offset);

        if (is_irregular(study, reference) &&
            *(bool *)formula_note(study->arena, &needed, base, sizeof(bool))) {
            add_target(study, &targets, reference);
        }
    }
    if (targets.count) {
        qsort(targets.items, targets.count, sizeof *targets.items, compare_levels);
    }
    targets.count = targets.count < MOST_TARGETS ? targets.count : MOST_TARGETS;
    return targets;
}

uint64_t targets_stalls(struct study *study, struct targets targets)
{
    const struct reference **references = NULL;
    size_t count = 0;

    for (size_t index = 0; index < study->walk.reference_count; index++) {
        const struct reference *reference = &study->walk.references[index];
        int32_t offset;
        const struct formula *base = formula_base(reference->address, &offset);
        size_t target = 0;

        while (target < targets.count && targets.items[target].base != base) {
            target++;
        }
        if (target < targets.count) {
            references =
                arena_grow(study->arena, references, count, sizeof(const struct reference *));
            references[count++] = reference;
        }
    }
    return study_stalls(study, references, count);
}

const char *targets_spelling(struct study *study, struct targets targets)
{
    const struct target *earliest = targets.items;

    for (const struct target *target = earliest; target < targets.items + targets.count; target++) {
        earliest = compare_levels(target, earliest) < 0 ? target : earliest;
    }

    const char *first = study_spelling(study, earliest->reference->node);

    return targets.count == 1
               ? first
               : arena_format(study->arena, "%s and %zu more", first, targets.count - 1);
}
