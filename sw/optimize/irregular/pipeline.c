#include "sw/optimize/irregular/pipeline.h"

#include <inttypes.h>

#include "sw/simulate/config.h"

enum {
    MOST_DISTANCE = 16,
    HINT_CYCLES = 15, /* for each target */
    MOST_OPERATIONS = 2000,
    MOST_FORCED_OPERATIONS = 120 /* as every loop of the program then gets code */
};

int pipeline_stage_of(const struct pipeline *pipeline, const struct target *target)
{
    return target->level <= pipeline->stages ? pipeline->stages + 1 - target->level : 0;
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
        result = pipeline_new_variable(pipeline, formula->is_wide);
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

/* A target that its own stage cannot compute is left for the present iteration. */
static void prefetch_stage(struct pipeline *pipeline, int stage)
{
    for (size_t index = 0; index < pipeline->targets.count; index++) {
        const struct target *target = &pipeline->targets.items[index];
        int own = pipeline_stage_of(pipeline, target);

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
    pipeline_find_states(pipeline);

    bool has_shadows = pipeline->variable_count;
    find_handovers(pipeline);
    if (has_shadows) {
        pipeline_age_shadows(pipeline);
    }
    write_stages(pipeline);
    text_add(&pipeline->statements, "%s", snippet_finish(&pipeline->code));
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
    pipeline.distance = (pipeline_chases_pointers(&pipeline) && shape.distance_factor <= 1) ||
                                (shape.hands_on && pipeline.stages > 1 && distance < 2)
                            ? 1
                        : distance < MOST_DISTANCE ? (int)distance + 1
                                                   : MOST_DISTANCE;
    pipeline.hands_on = shape.hands_on && pipeline.distance == 1 && pipeline.stages > 0;
    build(&pipeline);
    return pipeline;
}
