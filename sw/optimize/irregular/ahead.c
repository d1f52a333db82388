/* The `ahead` pass: each iteration computes the addresses of later ones, and prefetches them.
 *
 * A reference of level n needs n - 1 others to arrive first. So the levels form a pipeline: the
 * first is fetched several stages ahead, the second a stage later, and so on. The levels that are
 * left are fetched for the present iteration, breadth first, so that their waits overlap. */
#include <string.h>

#include "sw/optimize/irregular/passes.h"
#include "sw/optimize/irregular/target.h"
#include "sw/simulate/config.h"

#define LEAST_GAIN 0.004

enum {
    ALL = 100,
    MOST_STAGES = 4,
    MOST_DISTANCE = 16,
    MOST_OPERATIONS = 1500,
    MOST_ALTERNATIVES = 6,
    PRIMED = 0, /* variables of the generated code */
    TURN,
    FIRST_SHADOW
};

struct recipe {
    int reach, stages, levels;
    double distance_factor;
    bool expects_change;
};

/* The likeliest first. One that gives the same code as an earlier one is left out. */
static const struct recipe recipes[] = {
    {3, MOST_STAGES, ALL, 1, true}, {3, 0, ALL, 1, true}, {1, 2, 2, 1, true},
    {3, 1, ALL, 1, false},          {2, 2, ALL, 1, true}, {1, 1, 1, 1, true},
    {2, 2, ALL, 0.5, true},         {2, 2, ALL, 2, true}, {2, 0, ALL, 1, true},
    {1, 0, ALL, 1, true},
};

struct pipeline {
    struct study *study;
    struct targets targets;
    struct snippet code;
    int stages, distance;
    uint32_t block_bytes;
    struct text declarations; /* before the loop */
    struct text statements;   /* in each iteration */
    size_t shadow_count;
    struct targets fetched;
};

static const struct formula *constant(const struct pipeline *pipeline, int64_t value)
{
    return formula_constant(pipeline->study->formulas, (uint64_t)value, false);
}

static int stage_of(const struct pipeline *pipeline, const struct target *target)
{
    return target->level <= pipeline->stages ? pipeline->stages + 1 - target->level : 0;
}

static void mark_cells(struct study *study, const struct formula *formula, bool *is_needed,
                       struct formula_notes *seen)
{
    bool *was_seen = formula ? formula_note(study->arena, seen, formula, sizeof(bool)) : NULL;

    if (!was_seen || *was_seen) {
        return;
    }
    *was_seen = true;
    for (size_t index = 0; index < study->cell_count; index++) {
        if (study->cells[index].value == formula && !study->cells[index].step) {
            is_needed[index] = true;
            mark_cells(study, study->cells[index].next, is_needed, seen);
        }
    }
    for (size_t index = 0; index < 3; index++) {
        mark_cells(study, formula->operands[index], is_needed, seen);
    }
}

/* The counters, some iterations on, with the shadows in place of the other cells. */
static struct substitution *with_shadows(struct pipeline *pipeline, const struct formula **shadows,
                                         const struct formula *iterations)
{
    struct substitution *state = substitution_counted(pipeline->study, iterations);

    for (size_t index = 0; index < pipeline->study->cell_count; index++) {
        state->values[index] = shadows[index] ? shadows[index] : state->values[index];
    }
    return state;
}

/* Sets all shadows at once. One whose value is unknown stays as it is. */
static const char *assign_shadows(struct pipeline *pipeline, const struct formula **shadows,
                                  const struct substitution *state)
{
    struct study *study = pipeline->study;
    struct snippet *code = &pipeline->code;
    struct text copies = {0}, assignments = {0};

    for (size_t index = 0; index < study->cell_count; index++) {
        if (shadows[index] && state->values[index]) {
            const char *shadow = snippet_value(code, shadows[index]);

            text_add(&copies, " spm_u%d %s_ = %s;", shadows[index]->is_wide ? 64 : 32, shadow,
                     snippet_value(code, state->values[index]));
            text_add(&assignments, " %s = %s_;", shadow, shadow);
        }
    }
    snippet_statement(code, "{%s%s }", text_string(&copies), text_string(&assignments));
    text_free(&copies);
    text_free(&assignments);
    return snippet_finish(code);
}

/* Far ahead, a cell that is no counter gets a shadow, which takes one step in each iteration. */
static struct substitution *shadowed_state(struct pipeline *pipeline, int stage)
{
    struct study *study = pipeline->study;
    const struct formula **shadows =
        ARENA_NEW(study->arena, const struct formula *, study->cell_count);
    bool *is_needed = ARENA_NEW(study->arena, bool, study->cell_count);
    struct formula_notes seen = {0};
    size_t known_shadows = pipeline->shadow_count;
    int ahead = stage * pipeline->distance;

    for (size_t index = 0; index < pipeline->targets.count; index++) {
        if (stage_of(pipeline, &pipeline->targets.items[index]) == stage) {
            mark_cells(study, pipeline->targets.items[index].base, is_needed, &seen);
        }
    }
    for (size_t index = 0; index < study->cell_count; index++) {
        if (is_needed[index] && study->cells[index].next) {
            bool is_wide = study->cells[index].value->is_wide;

            shadows[index] =
                formula_variable(study->formulas, FIRST_SHADOW + pipeline->shadow_count++, is_wide);
            text_add(&pipeline->declarations, " spm_u%d %s = 0;", is_wide ? 64 : 32,
                     snippet_value(&pipeline->code, shadows[index]));
        }
    }
    if (pipeline->shadow_count > known_shadows) {
        const struct formula *turn = formula_variable(study->formulas, TURN, false);
        const char *name = snippet_value(&pipeline->code, turn);
        const char *line = snippet_new_line(&pipeline->code);
        const char *copy = assign_shadows(pipeline, shadows, substitution_create(study));
        const char *catch_up = assign_shadows(
            pipeline, shadows, substitution_advanced(with_shadows(pipeline, shadows, turn)));
        const char *step = assign_shadows(
            pipeline, shadows,
            substitution_advanced(with_shadows(pipeline, shadows, constant(pipeline, ahead - 1))));

        text_add(&pipeline->statements,
                 "%sif (__builtin_expect(!%sv%d, 0)) {%s%sfor (%s = 0; %s < %d; %s++)%s%s}%s", line,
                 pipeline->code.prefix, PRIMED, copy, line, name, name, ahead - 1, name, catch_up,
                 line, step);
    }
    return with_shadows(pipeline, shadows, constant(pipeline, ahead));
}

static void prefetch(struct pipeline *pipeline, const struct target *target,
                     struct substitution *state)
{
    struct study *study = pipeline->study;
    const struct formula *base = substitute(state, target->base);
    struct conditions conditions = {
        ARENA_NEW(study->arena, const struct formula *, target->conditions.count), 0};

    if (!base || pipeline->code.operation_count > MOST_OPERATIONS) {
        return;
    }
    for (size_t index = 0; index < target->conditions.count; index++) {
        const struct formula *condition = substitute(state, target->conditions.items[index]);

        if (condition) {
            conditions.items[conditions.count++] = condition;
        }
    }
    snippet_require(&pipeline->code, conditions);
    for (int64_t offset = target->first;; offset += pipeline->block_bytes) {
        offset = offset < target->last ? offset : target->last;
        snippet_statement(
            &pipeline->code, "spm_hint_prefetch(%s);",
            snippet_value(&pipeline->code, formula_with(study->formulas, OP_ADD, base, offset)));
        if (offset == target->last) {
            break;
        }
    }
    ARENA_APPEND(study->arena, pipeline->fetched.items, pipeline->fetched.count, *target);
}

/* Fetching one object for the present iteration overlaps with nothing. */
static bool has_company(const struct pipeline *pipeline, const struct target *target)
{
    for (size_t index = 0; index < pipeline->targets.count; index++) {
        const struct target *other = &pipeline->targets.items[index];

        if (other != target && other->level == target->level) {
            return true;
        }
    }
    return !source_is_loop(pipeline->study->region->node) && target->level > 1;
}

static void build(struct pipeline *pipeline)
{
    struct substitution *states[MOST_STAGES + 1] = {substitution_create(pipeline->study)};

    for (int stage = 1; stage <= pipeline->stages; stage++) {
        states[stage] = pipeline->distance == 1 ? substitution_advanced(states[stage - 1])
                                                : shadowed_state(pipeline, stage);
    }
    if (pipeline->shadow_count) {
        const char *prefix = pipeline->code.prefix;

        text_add(&pipeline->declarations, " spm_u32 %sv%d = 0, %sv%d;", prefix, PRIMED, prefix,
                 TURN);
        snippet_statement(&pipeline->code, "%sv%d = 1;", prefix, PRIMED);
    }
    for (size_t index = 0; index < pipeline->targets.count; index++) {
        const struct target *target = &pipeline->targets.items[index];
        int stage = stage_of(pipeline, target);

        if (stage && substitute(states[stage], target->base)) {
            prefetch(pipeline, target, states[stage]);
        } else if (has_company(pipeline, target)) {
            prefetch(pipeline, target, states[0]);
        }
    }
    text_add(&pipeline->statements, "%s", snippet_finish(&pipeline->code));
}

/* A list cannot be followed faster than one link in an iteration. */
static bool chases_pointers(struct pipeline *pipeline)
{
    struct study *study = pipeline->study;
    bool *is_needed = ARENA_NEW(study->arena, bool, study->cell_count);
    struct formula_notes seen = {0};
    bool chases = false;

    mark_cells(study, pipeline->targets.items[0].base, is_needed, &seen);
    for (size_t index = 0; index < study->cell_count; index++) {
        chases |= is_needed[index] && study_traits(study, study->cells[index].next).depth > 0;
    }
    return chases;
}

static struct pipeline plan_pipeline(struct study *study, const struct recipe *recipe)
{
    const spmkit_config *config = optimizer_subject(study->walk.census->optimizer)->config;
    struct pipeline pipeline = {study, targets_find(study), .code = snippet_for(study, "ahead"),
                                .block_bytes = (uint32_t)config_value(config, "spm.block")};
    struct targets *targets = &pipeline.targets;

    while (targets->count && targets->items[targets->count - 1].level > recipe->levels) {
        targets->count--;
    }
    if (!targets->count) {
        return pipeline;
    }

    int levels = targets->items[targets->count - 1].level;
    double distance = (double)config_value(config, "memory.latency") /
                      (double)study->region->iteration_cycles * recipe->distance_factor;
    pipeline.stages = !source_is_loop(study->region->node) ? 0
                      : levels < recipe->stages            ? levels
                                                           : recipe->stages;
    pipeline.distance = chases_pointers(&pipeline) ? 1
                        : distance < MOST_DISTANCE ? (int)distance + 1
                                                   : MOST_DISTANCE;
    build(&pipeline);
    return pipeline;
}

static void propose(struct optimizer *optimizer, struct pipeline *pipeline, unsigned group,
                    uint64_t stalls)
{
    const struct region *region = pipeline->study->region;
    int ahead = pipeline->stages * pipeline->distance;
    struct candidate *candidate =
        optimizer_propose(optimizer, node_site(region->node), "prefetch %s, %s",
                          targets_spelling(pipeline->study, pipeline->fetched),
                          ahead ? arena_format(pipeline->study->arena, "up to %d iteration%s ahead",
                                               ahead, ahead == 1 ? "" : "s")
                                : "breadth first");

    candidate->group = group;
    candidate->expected_cycles = stalls / 2;
    candidate->least_gain = LEAST_GAIN;
    snippet_support(region, candidate);
    if (pipeline->declarations.length) {
        region_edit_entry(region, &candidate->edits, pipeline->declarations.bytes);
    }
    region_edit_body(region, &candidate->edits, pipeline->statements.bytes);
}

static void propose_for(struct optimizer *optimizer, const struct census *census, size_t number)
{
    const struct subject *subject = optimizer_subject(optimizer);
    const struct region *region = &census->regions[number];
    size_t recipe_count = sizeof recipes / sizeof *recipes;
    struct strings known = {0};
    bool is_irregular = false;

    for (size_t index = 0; index < recipe_count && known.count < MOST_ALTERNATIVES; index++) {
        /* A forced build takes each region's first alternative, so let that vary. */
        const struct recipe *recipe =
            &recipes[(index + (subject->forced ? number : 0)) % recipe_count];
        struct study *study = study_create(census, region, recipe->reach, recipe->expects_change);
        struct pipeline pipeline = plan_pipeline(study, recipe);
        uint64_t stalls = targets_stalls(study, pipeline.fetched);
        bool pays = subject->forced || (double)stalls > LEAST_GAIN * (double)subject->cycles;

        is_irregular |= pipeline.fetched.count > 0;
        if (pipeline.fetched.count && pays && !region->obstacle &&
            !strings_have(&known, pipeline.statements.bytes)) {
            strings_add(&known, "%s", pipeline.statements.bytes);
            propose(optimizer, &pipeline, (unsigned)number + 1, stalls);
        }
        text_free(&pipeline.declarations);
        text_free(&pipeline.statements);
        study_destroy(study);
        if ((subject->forced && known.count) ||
            (!pipeline.targets.count && recipe->levels == ALL && recipe->reach == 3)) {
            break;
        }
    }
    if (is_irregular && region->obstacle) {
        optimizer_decline(optimizer, node_site(region->node), "%s", region->obstacle);
    }
    strings_free(&known);
}

void ahead_propose(struct optimizer *optimizer)
{
    const struct census *census = optimizer_census(optimizer);

    for (size_t number = 0; number < census->region_count; number++) {
        propose_for(optimizer, census, number);
    }
}
