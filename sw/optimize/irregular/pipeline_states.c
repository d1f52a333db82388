/* The cells of a loop as each stage of a pipeline sees them, some iterations on. */
#include "sw/optimize/irregular/pipeline.h"

enum {
    TRUSTED_ITERATIONS = 128 /* after which the shadows start again from the cells */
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

const struct formula *pipeline_new_variable(struct pipeline *pipeline, bool is_wide)
{
    const struct formula *variable = formula_variable(
        pipeline->study->formulas, FIRST_FREE + pipeline->variable_count++, is_wide);

    text_add(&pipeline->declarations, "%sspm_u%d %s = 0;", snippet_new_line(&pipeline->code),
             is_wide ? 64 : 32, snippet_variable(&pipeline->code, variable));
    return variable;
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

        if (pipeline->hands_on || pipeline_stage_of(pipeline, target) == stage) {
            mark_cells(study, target->base, is_needed, &seen);
            for (size_t condition = 0; condition < target->conditions.count; condition++) {
                mark_cells(study, target->conditions.items[condition], is_needed, &seen);
            }
        }
    }
    for (size_t index = 0; index < study->cell_count; index++) {
        if (is_needed[index] && study->cells[index].next) {
            shadows[index] = pipeline_new_variable(pipeline, study->cells[index].value->is_wide);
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

void pipeline_find_states(struct pipeline *pipeline)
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

void pipeline_age_shadows(struct pipeline *pipeline)
{
    const char *prefix = pipeline->code.prefix;

    text_add(&pipeline->declarations, "%sspm_u32 %sv%d = 0, %sv%d;",
             snippet_new_line(&pipeline->code), prefix, AGE, prefix, TURN);
    snippet_statement(&pipeline->code, "%sv%d = (%sv%d + 1) %% %d;", prefix, AGE, prefix, AGE,
                      TRUSTED_ITERATIONS);
}

/* A list cannot be followed faster than one link in an iteration, unless its links are on chip. */
bool pipeline_chases_pointers(struct pipeline *pipeline)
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
