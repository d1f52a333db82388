#include "sw/optimize/irregular/pipeline.h"

#include <inttypes.h>

#include "sw/simulate/config.h"

enum {
    MOST_DISTANCE = 16,
    HINT_CYCLES = 15,         /* for each target */
    TRUSTED_ITERATIONS = 128, /* after which the shadows start again from the cells */
    MOST_OPERATIONS = 2000,
    MOST_FORCED_OPERATIONS = 120 /* as every loop of the program then gets code */
};

/* Variables of the generated code. */
enum {
    AGE,
    TURN,
    FIRST_FREE
};

static const struct formula *constant(const struct pipeline *pipeline, int64_t value)
{
    return formula_constant(pipeline->study->formulas, (uint64_t)value, false);
}

static const struct formula *new_variable(struct pipeline *pipeline, bool is_wide)
{
    const struct formula *variable = formula_variable(
        pipeline->study->formulas, FIRST_FREE + pipeline->variable_count++, is_wide);

    text_add(&pipeline->declarations, "%sspm_u%d %s = 0;", snippet_new_line(&pipeline->code),
             is_wide ? 64 : 32, snippet_variable(&pipeline->code, variable));
    return variable;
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
    const char **values = ARENA_NEW(study->arena, const char *, study->cell_count);

    for (size_t index = 0; index < study->cell_count; index++) {
        if (shadows[index] && state->values[index]) {
            values[index] = snippet_value(code, state->values[index]);
        }
    }
    for (size_t index = 0; index < study->cell_count; index++) {
        if (values[index]) {
            snippet_statement(code, "%s = %s;", snippet_variable(code, shadows[index]),
                              values[index]);
        }
    }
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
    size_t known_variables = pipeline->variable_count;
    int ahead = stage * pipeline->distance;

    for (size_t index = 0; index < pipeline->targets.count; index++) {
        const struct target *target = &pipeline->targets.items[index];

        if (pipeline->hands_on || stage_of(pipeline, target) == stage) {
            mark_cells(study, target->base, is_needed, &seen);
            for (size_t condition = 0; condition < target->conditions.count; condition++) {
                mark_cells(study, target->conditions.items[condition], is_needed, &seen);
            }
        }
    }
    for (size_t index = 0; index < study->cell_count; index++) {
        if (is_needed[index] && study->cells[index].next) {
            shadows[index] = new_variable(pipeline, study->cells[index].value->is_wide);
        }
    }
    if (pipeline->variable_count > known_variables) {
        const struct formula *turn = formula_variable(study->formulas, TURN, false);
        const char *name = snippet_variable(&pipeline->code, turn);
        const char *line = snippet_new_line(&pipeline->code);
        const char *copy = assign_shadows(pipeline, shadows, substitution_create(study));
        const char *catch_up = assign_shadows(
            pipeline, shadows, substitution_advanced(with_shadows(pipeline, shadows, turn)));
        const char *step = assign_shadows(
            pipeline, shadows,
            substitution_advanced(with_shadows(pipeline, shadows, constant(pipeline, ahead - 1))));

        text_add(&pipeline->statements,
                 "%sif (__builtin_expect(!%sv%d, 0)) {%s%sfor (%s = 0; %s < %d; %s++)%s%s}%s", line,
                 pipeline->code.prefix, AGE, copy, line, name, name, ahead - 1, name, catch_up,
                 line, step);
    }
    return with_shadows(pipeline, shadows, constant(pipeline, ahead));
}

/* A formula as it is in the iteration that a stage works for, or NULL. */
static const struct formula *at_stage(struct pipeline *pipeline, int stage,
                                      const struct formula *formula)
{
    struct study *study = pipeline->study;
    struct traits traits = study_traits(study, formula);

    if (!formula || !pipeline->hands_on || stage == pipeline->stages || traits.is_linear) {
        return substitute(pipeline->states[stage], formula);
    }

    const size_t note_bytes = sizeof(const struct formula *);
    const struct formula **note =
        formula_note(study->arena, &pipeline->staged[stage], formula, note_bytes);
    const struct formula *result = *note;
    if (result) {
        return result;
    }
    if (!substitute(pipeline->states[pipeline->stages], formula)) {
        return stage ? NULL : formula;
    }
    if (traits.depth < pipeline->stages - stage &&
        !(formula->op == OP_ADD && formula_is_constant(formula->operands[1]))) {
        result = new_variable(pipeline, formula->is_wide);
        ARENA_APPEND(study->arena, pipeline->handovers, pipeline->handover_count,
                     (struct handover){stage, formula, result});
    } else {
        const struct formula *operands[3];

        for (size_t index = 0; index < 3; index++) {
            operands[index] = at_stage(pipeline, stage, formula->operands[index]);
        }
        result = formula_rebuild(study->formulas, formula, operands);
    }
    note = formula_note(study->arena, &pipeline->staged[stage], formula, note_bytes);
    return *note = result;
}

/* As one condition, so that a stage hands on one value for all that it has tested. */
static const struct formula *conjunction(struct pipeline *pipeline, int stage,
                                         struct conditions conditions)
{
    const struct formula *all = NULL;

    for (size_t index = 0; index < conditions.count; index++) {
        const struct formula *condition = conditions.items[index];

        if (!stage || substitute(pipeline->states[pipeline->stages], condition)) {
            all = all ? formula_operation(pipeline->study->formulas, OP_AND, all, condition, false)
                      : condition;
        }
    }
    return all;
}

static void require(struct pipeline *pipeline, int stage, struct conditions conditions)
{
    const struct formula *all =
        pipeline->hands_on ? conjunction(pipeline, stage, conditions) : NULL;
    struct conditions staged = {
        ARENA_NEW(pipeline->study->arena, const struct formula *, conditions.count), 0};

    if (all) {
        conditions = (struct conditions){&all, 1};
    }
    for (size_t index = 0; index < conditions.count; index++) {
        const struct formula *condition = at_stage(pipeline, stage, conditions.items[index]);

        if (condition) {
            staged.items[staged.count++] = condition;
        }
    }
    snippet_require(&pipeline->code, staged);
}

static void prefetch(struct pipeline *pipeline, const struct target *target, int stage)
{
    struct study *study = pipeline->study;
    const struct subject *subject = optimizer_subject(study->walk.census->optimizer);
    uint64_t block_bytes = config_value(subject->config, "spm.block");
    size_t most = subject->forced ? MOST_FORCED_OPERATIONS : MOST_OPERATIONS;
    const struct formula *base =
        pipeline->code.operation_count < most ? at_stage(pipeline, stage, target->base) : NULL;

    if (!base) {
        return;
    }
    require(pipeline, stage, target->conditions);
    for (int64_t offset = target->first;; offset += (int64_t)block_bytes) {
        offset = offset < target->last ? offset : target->last;
        snippet_statement(&pipeline->code, "spm_hint_prefetch(%s + %" PRIu32 "u);",
                          snippet_value(&pipeline->code, base), (uint32_t)offset);
        /* Two words seldom lie in two blocks. */
        if (offset == target->last || target->last - (int64_t)target->first <= 4) {
            break;
        }
    }
    ARENA_APPEND(study->arena, pipeline->fetched.items, pipeline->fetched.count, *target);
}

/* The conditions under which the data that a formula loads has been asked for. */
static struct conditions conditions_of(const struct pipeline *pipeline,
                                       const struct formula *formula)
{
    int depth = study_traits(pipeline->study, formula).depth;
    int32_t offset;

    if (depth == 0) {
        return (struct conditions){0};
    }
    for (size_t index = 0; formula->kind == FORMULA_LOAD && index < pipeline->targets.count;
         index++) {
        if (pipeline->targets.items[index].base == formula_base(formula->operands[0], &offset)) {
            return pipeline->targets.items[index].conditions;
        }
    }

    bool is_branch = formula->kind == FORMULA_SELECT || formula->op == OP_AND;
    bool takes_second = !is_branch &&
                        study_traits(pipeline->study, formula->operands[0]).depth < depth &&
                        formula->operands[1];
    return conditions_of(pipeline, formula->operands[takes_second]);
}

/* Sets the variables of the next stage, which must have read them. */
static void hand_on(struct pipeline *pipeline, int stage)
{
    for (size_t index = 0; index < pipeline->handover_count; index++) {
        struct handover handover = pipeline->handovers[index];
        const struct formula *value =
            handover.stage == stage - 1 ? at_stage(pipeline, stage, handover.formula) : NULL;

        if (value) {
            require(pipeline, stage, conditions_of(pipeline, handover.formula));
            snippet_statement(&pipeline->code, "%s = %s;",
                              snippet_variable(&pipeline->code, handover.variable),
                              snippet_value(&pipeline->code, value));
        }
    }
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

static void find_states(struct pipeline *pipeline)
{
    pipeline->states[0] = substitution_create(pipeline->study);
    for (int stage = 1; stage <= pipeline->stages; stage++) {
        if (pipeline->hands_on && stage < pipeline->stages) {
            pipeline->states[stage] =
                substitution_counted(pipeline->study, constant(pipeline, stage));
        } else if (pipeline->hands_on || pipeline->distance > 1) {
            pipeline->states[stage] = shadowed_state(pipeline, stage);
        } else {
            pipeline->states[stage] = substitution_advanced(pipeline->states[stage - 1]);
        }
    }
}

/* A target that its own stage cannot compute is left for the present iteration. */
static void prefetch_stage(struct pipeline *pipeline, int stage)
{
    for (size_t index = 0; index < pipeline->targets.count; index++) {
        const struct target *target = &pipeline->targets.items[index];
        int own = stage_of(pipeline, target);

        if (own && !substitute(pipeline->states[pipeline->hands_on ? pipeline->stages : own],
                               target->base)) {
            own = 0;
        }
        if (own == stage && (stage || has_company(pipeline, target))) {
            prefetch(pipeline, target, stage);
        }
    }
}

/* With each stage before the one that feeds it, few values are alive at a time. The present
 * iteration's part comes last all the same, as it waits for memory. */
static void write_stages(struct pipeline *pipeline)
{
    for (size_t index = 0; index < pipeline->handover_count; index++) {
        if (!pipeline->handovers[index].stage) {
            snippet_value(&pipeline->code, pipeline->handovers[index].variable);
        }
    }
    for (int turn = 1; turn <= pipeline->stages; turn++) {
        int stage = pipeline->hands_on ? turn : pipeline->stages + 1 - turn;

        prefetch_stage(pipeline, stage);
        hand_on(pipeline, stage);
    }
    prefetch_stage(pipeline, 0);
}

/* Only writing a stage shows what must be handed to it. */
static void find_handovers(struct pipeline *pipeline)
{
    size_t operation_count = pipeline->code.operation_count;

    for (int stage = 0; stage <= pipeline->stages; stage++) {
        prefetch_stage(pipeline, stage);
        hand_on(pipeline, stage);
    }
    snippet_finish(&pipeline->code);
    pipeline->code.operation_count = operation_count;
    pipeline->fetched.count = 0;
}

static void build(struct pipeline *pipeline)
{
    const char *prefix = pipeline->code.prefix;

    find_states(pipeline);

    bool has_shadows = pipeline->variable_count;
    find_handovers(pipeline);
    if (has_shadows) {
        text_add(&pipeline->declarations, "%sspm_u32 %sv%d = 0, %sv%d;",
                 snippet_new_line(&pipeline->code), prefix, AGE, prefix, TURN);
        snippet_statement(&pipeline->code, "%sv%d = (%sv%d + 1) %% %d;", prefix, AGE, prefix, AGE,
                          TRUSTED_ITERATIONS);
    }
    write_stages(pipeline);
    text_add(&pipeline->statements, "%s", snippet_finish(&pipeline->code));
}

/* A list cannot be followed faster than one link in an iteration, unless its links are on chip. */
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

struct pipeline pipeline_build(struct study *study, struct pipeline_shape shape)
{
    const spmkit_config *config = optimizer_subject(study->walk.census->optimizer)->config;
    struct pipeline pipeline = {
        .study = study, .targets = targets_find(study), .code = snippet_for(study, "ahead")};
    struct targets *targets = &pipeline.targets;

    while (targets->count && targets->items[targets->count - 1].level > shape.levels) {
        targets->count--;
    }
    if (!targets->count) {
        return pipeline;
    }

    int levels = targets->items[targets->count - 1].level;
    double distance = (double)config_value(config, "memory.latency") /
                      (double)(study->region->iteration_cycles + HINT_CYCLES * targets->count) *
                      shape.distance_factor;
    pipeline.stages = !source_is_loop(study->region->node) ? 0
                      : levels < shape.stages              ? levels
                                                           : shape.stages;
    pipeline.distance = (chases_pointers(&pipeline) && shape.distance_factor <= 1) ||
                                (shape.hands_on && pipeline.stages > 1 && distance < 2)
                            ? 1
                        : distance < MOST_DISTANCE ? (int)distance + 1
                                                   : MOST_DISTANCE;
    pipeline.hands_on = shape.hands_on && pipeline.distance == 1 && pipeline.stages > 0;
    build(&pipeline);
    return pipeline;
}
