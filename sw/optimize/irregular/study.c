#include "sw/optimize/irregular/study.h"

#include <stdlib.h>

enum {
    MOST_STREAM_STEP_BYTES = 64
};

struct traits_note {
    struct traits traits;
    bool is_known;
};

struct result_note {
    const struct formula *result;
    bool is_known;
};

static const struct cell_state *cell_of(const struct study *study, const struct formula *formula)
{
    for (size_t index = 0; formula->kind == FORMULA_LOAD && index < study->cell_count; index++) {
        if (study->cells[index].value->operands[0] == formula->operands[0]) {
            return &study->cells[index];
        }
    }
    return NULL;
}

static bool is_stream(struct traits address)
{
    return address.is_linear && abs(address.step) <= MOST_STREAM_STEP_BYTES;
}

static void derive_step(struct traits *traits, const struct formula *formula, struct traits left,
                        struct traits right)
{
    uint32_t step = (uint32_t)left.step;

    if (formula->op == OP_ADD || formula->op == OP_SUBTRACT) {
        step += formula->op == OP_ADD ? (uint32_t)right.step : -(uint32_t)right.step;
    } else if (formula->op == OP_MULTIPLY && formula->operands[1] &&
               formula_is_constant(formula->operands[1])) {
        step *= (uint32_t)formula->operands[1]->constant;
    } else if (formula->kind != FORMULA_CONVERT) {
        traits->is_linear = !traits->varies;
    }
    traits->step = traits->is_linear ? (int32_t)step : 0;
}

static struct traits derive_traits(struct study *study, const struct formula *formula)
{
    const struct cell_state *cell = cell_of(study, formula);
    struct traits traits = {.is_counted = true, .is_linear = true};
    struct traits parts[3] = {{0}};

    if (formula->kind == FORMULA_VARIABLE) {
        return (struct traits){.varies = true, .is_nameable = true};
    }
    traits.is_nameable = !formula->is_nameless;
    for (size_t index = 0; index < 3 && formula->operands[index]; index++) {
        struct traits part = parts[index] = study_traits(study, formula->operands[index]);

        traits.varies |= part.varies;
        traits.is_counted &= part.is_counted;

        traits.is_linear &= part.is_linear;
        traits.depth = part.depth > traits.depth ? part.depth : traits.depth;
    }
    if (cell) {
        return (struct traits){
            true, cell->step != 0, traits.is_nameable, cell->step != 0, cell->step, 0};
    }
    traits.depth += formula->kind == FORMULA_LOAD && !is_stream(parts[0]);
    derive_step(&traits, formula, parts[0], parts[1]);
    return traits;
}

struct traits study_traits(struct study *study, const struct formula *formula)
{
    if (!formula) {
        return (struct traits){.varies = true};
    }

    struct traits_note *note = formula_note(study->arena, &study->traits, formula, sizeof *note);
    if (!note->is_known) {
        struct traits traits = derive_traits(study, formula);

        note = formula_note(study->arena, &study->traits, formula, sizeof *note);
        *note = (struct traits_note){traits, true};
    }
    return note->traits;
}

int study_level(struct study *study, const struct formula *address)
{
    struct traits traits = study_traits(study, address);

    return is_stream(traits) ? 0 : traits.depth + 1;
}

/* Rebuilds a formula from its leaves. `visit` may change each part, before or after its operands.
 */
struct rebuilding {
    struct study *study;
    struct formula_notes *results;
    bool (*visit)(const struct rebuilding *rebuilding, const struct formula *formula,
                  const struct formula **result);
    const void *context;
};

static const struct formula *rebuild(const struct rebuilding *rebuilding,
                                     const struct formula *formula)
{
    struct arena *arena = rebuilding->study->arena;

    if (!formula) {
        return NULL;
    }

    struct result_note *note = formula_note(arena, rebuilding->results, formula, sizeof *note);
    const struct formula *result = note->result;
    if (!note->is_known && !rebuilding->visit(rebuilding, formula, &result)) {
        const struct formula *operands[3];

        for (size_t index = 0; index < 3; index++) {
            operands[index] = rebuild(rebuilding, formula->operands[index]);
        }
        result = formula_rebuild(rebuilding->study->formulas, formula, operands);
    }
    note = formula_note(arena, rebuilding->results, formula, sizeof *note);
    *note = (struct result_note){result, true};
    return result;
}

static bool guess_late_branch(const struct rebuilding *rebuilding, const struct formula *formula,
                              const struct formula **result)
{
    struct study *study = rebuilding->study;

    if (formula->kind != FORMULA_SELECT) {
        return false;
    }

    const struct formula *first = rebuild(rebuilding, formula->operands[1]);
    const struct formula *second = rebuild(rebuilding, formula->operands[2]);
    int depth = study_traits(study, formula->operands[0]).depth;
    if (!first || !second || depth <= study_traits(study, first).depth ||
        depth <= study_traits(study, second).depth) {
        return false;
    }
    *result =
        (first->number > second->number) == *(const bool *)rebuilding->context ? first : second;
    return true;
}

static void add_cell(struct study *study, struct store store)
{
    const struct formula *value =
        formula_load(study->formulas, store.address, store.bytes, store.is_signed);
    int32_t step;

    if (!value || cell_of(study, value)) {
        return;
    }

    const struct formula *next = store.value;
    if (next && next->kind == FORMULA_CONVERT) {
        next = next->operands[0];
    }
    step = formula_base(next, &step) == value ? step : 0;
    if (store.value != value) {
        ARENA_APPEND(study->arena, study->cells, study->cell_count,
                     (struct cell_state){value, store.value, step});
        study->traits = (struct formula_notes){0};
    }
}

/* A cell's address is the same in each iteration. Variables come first, as they decide that. */
static void find_cells(struct study *study)
{
    for (int is_variable = 1; is_variable >= 0; is_variable--) {
        for (const struct store *store = study->walk.path.stores; store; store = store->earlier) {
            int32_t offset;

            if (is_variable ? formula_base(store->address, &offset)->kind == FORMULA_OBJECT
                            : !study_traits(study, store->address).varies) {
                struct store latest = *store;

                latest.value = walk_read(&study->walk, study->walk.path.stores, store->address,
                                         store->bytes, store->is_signed);
                add_cell(study, latest);
            }
        }
    }
}

/* Each call gets other arguments. */
static void add_parameters(struct study *study, const struct source_node *function)
{
    study->walk.path.stores = NULL;
    for (size_t index = 0; index + 1 < function->child_count; index++) {
        const struct source_symbol *parameter = function->children[index]->symbol;

        walk_assign(&study->walk, walk_object(&study->walk, parameter), parameter->type, NULL);
    }
}

static struct walk start_walk(struct study *study, const struct census *census, struct sight sight)
{
    const struct source_node *node = study->region->node;
    struct frame *frame = ARENA_NEW(study->arena, struct frame, 1);

    frame->function = source_is_loop(node) ? source_enclosing(node, NODE_FUNCTION) : node;
    return (struct walk){study->arena,         study->formulas,   census,
                         study->region->unit,  source_body(node), sight,
                         .path.is_live = true, .frame = frame};
}

struct study *study_create(const struct census *census, const struct region *region,
                           struct sight sight)
{
    struct arena *arena = arena_create();
    struct study *study = ARENA_NEW(arena, struct study, 1);
    const struct source_node *node = region->node;

    *study = (struct study){.arena = arena, .formulas = formulas_create(arena), .region = region};
    study->walk = start_walk(study, census, sight);
    if (source_is_loop(node)) {
        struct walk aside = study->walk;

        study->condition = walk_condition(&aside, loop_condition(node));
        walk_iteration(&study->walk, node);
    } else {
        walk_statement(&study->walk, source_body(node));
        add_parameters(study, node);
    }
    if (walk_is_exhausted(&study->walk) && (sight.coverage || sight.reach > 1)) {
        study_destroy(study);
        sight.reach -= !sight.coverage;
        sight.coverage = 0;
        return study_create(census, region, sight);
    }
    find_cells(study);

    struct formula_notes results = {0};
    struct rebuilding guessing = {study, &results, guess_late_branch, &sight.expects_change};
    for (struct cell_state *cell = study->cells; cell < study->cells + study->cell_count; cell++) {
        cell->next = rebuild(&guessing, cell->next);
        cell->next = study_traits(study, cell->next).is_nameable ? cell->next : NULL;
    }
    return study;
}

void study_destroy(struct study *study)
{
    arena_destroy(study->arena);
}

struct substitution *substitution_create(struct study *study)
{
    struct substitution *substitution = ARENA_NEW(study->arena, struct substitution, 1);

    substitution->study = study;
    substitution->values = ARENA_NEW(study->arena, const struct formula *, study->cell_count);
    for (size_t index = 0; index < study->cell_count; index++) {
        substitution->values[index] = study->cells[index].value;
    }
    return substitution;
}

static bool replace_cell(const struct rebuilding *rebuilding, const struct formula *formula,
                         const struct formula **result)
{
    const struct substitution *substitution = rebuilding->context;
    const struct cell_state *cell = cell_of(rebuilding->study, formula);

    if (cell) {
        *result = formula_convert(rebuilding->study->formulas,
                                  substitution->values[cell - rebuilding->study->cells],
                                  formula->bytes, formula->is_signed);
    }
    return cell;
}

const struct formula *substitute(struct substitution *substitution, const struct formula *formula)
{
    return rebuild(&(struct rebuilding){substitution->study, &substitution->results, replace_cell,
                                        substitution},
                   formula);
}

struct substitution *substitution_advanced(struct substitution *state)
{
    struct substitution *next = substitution_create(state->study);

    for (size_t index = 0; index < state->study->cell_count; index++) {
        next->values[index] = substitute(state, state->study->cells[index].next);
    }
    return next;
}

struct substitution *substitution_counted(struct study *study, const struct formula *iterations)
{
    struct substitution *moved = substitution_create(study);

    for (size_t index = 0; index < study->cell_count; index++) {
        const struct cell_state *cell = &study->cells[index];
        const struct formula *change =
            formula_with(study->formulas, OP_MULTIPLY, iterations, cell->step);

        moved->values[index] =
            cell->step ? formula_operation(study->formulas, OP_ADD, cell->value, change, true)
                       : NULL;
    }
    return moved;
}

static bool read_at_entry(const struct rebuilding *rebuilding, const struct formula *formula,
                          const struct formula **result)
{
    struct walk entry = *(const struct walk *)rebuilding->context;

    if (formula->kind == FORMULA_LOAD) {
        *result = walk_read(&entry, entry.path.stores, rebuild(rebuilding, formula->operands[0]),
                            formula->bytes, formula->is_signed);
    }
    return formula->kind == FORMULA_LOAD;
}

/* What the loop's own header declares has no name before the loop. */
static bool hide_own_variables(const struct rebuilding *rebuilding, const struct formula *formula,
                               const struct formula **result)
{
    const struct source_symbol *symbol = formula->symbol;

    *result = NULL;
    return symbol && symbol->definition &&
           source_contains(rebuilding->study->region->node, symbol->definition);
}

const struct formula *study_before_loop(struct study *study, const struct formula *formula)
{
    const struct source_node *loop = study->region->node;
    struct walk entry = start_walk(study, study->walk.census, (struct sight){.reach = 1});
    struct formula_notes results[2] = {{0}};

    if (loop->kind == NODE_FOR) {
        walk_statement(&entry, loop->children[FOR_START]);
    }
    formula = rebuild(&(struct rebuilding){study, &results[0], read_at_entry, &entry}, formula);
    formula = rebuild(&(struct rebuilding){study, &results[1], hide_own_variables, NULL}, formula);
    return study_traits(study, formula).is_nameable ? formula : NULL;
}

static const struct formula *trips_under(struct study *study, const struct formula *condition)
{
    struct formulas *formulas = study->formulas;

    if (condition && condition->op == OP_AND) {
        const struct formula *trips = trips_under(study, condition->operands[0]);

        return trips ? trips : trips_under(study, condition->operands[1]);
    }
    if (!condition || !is_comparison(condition->op) || condition->op == OP_EQUAL) {
        return NULL;
    }

    const struct formula *gap =
        formula_convert(formulas,
                        formula_operation(formulas, OP_SUBTRACT, condition->operands[1],
                                          condition->operands[0], false),
                        4, false);
    struct traits traits = study_traits(study, gap);
    if (!traits.is_linear || !traits.step) {
        return NULL;
    }

    int64_t step = llabs(traits.step);
    bool is_inclusive = condition->op == OP_LESS_EQUAL || condition->op == OP_GREATER_EQUAL;
    gap = formula_with(formulas, OP_MULTIPLY, gap, traits.step < 0 ? 1 : -1);
    return formula_with(formulas, OP_DIVIDE,
                        formula_with(formulas, OP_ADD, gap, step - 1 + is_inclusive), step);
}

const struct formula *study_trips(struct study *study)
{
    return trips_under(study, study->condition);
}
