#include "sw/optimize/irregular/snippet.h"

#include <inttypes.h>
#include <string.h>

#include "sw/source/print.h"

enum {
    INDENT = 4,
    REACH_STEP_BYTES = 64,
    SPM_HINT_OBJECT_BYTES = 128, /* as in spm_hint.h */
    /* Both sides of a branch may need the same values, so branches can multiply the code. */
    MOST_NESTED_BRANCHES = 48,
    MOST_BRANCHED_OPERATIONS = 1500
};

/* Temporaries. What they stand for is true exactly if none of them is 0. */
struct facts {
    const char *name;
    const struct facts *rest;
};

struct branch {
    const struct formula *condition;
    const struct facts *facts;
    const struct branch *outer;
    size_t depth;
};

struct computed {
    const char *name; /* a constant, or a temporary, which is set at most once */
    const struct facts *facts;
    const struct branch *under; /* it holds the value wherever these have been taken */
};

static struct computed value_of(struct snippet *code, const struct formula *formula);

struct snippet snippet_for(struct study *study, const char *pass)
{
    const struct region *region = study->region;
    size_t number = (size_t)(region - study->walk.census->regions);

    return (struct snippet){study, arena_format(study->arena, "spm_%c%zu_", pass[0], number),
                            .indent = (int)region->node->range.column - 1 + INDENT};
}

const char *snippet_new_line(const struct snippet *code)
{
    return arena_format(code->study->arena, "\n%*s", code->indent, "");
}

const char *snippet_variable(const struct snippet *code, const struct formula *variable)
{
    return arena_format(code->study->arena, "%sv%" PRIu64, code->prefix, variable->constant);
}

void snippet_statement(struct snippet *code, const char *format, ...)
{
    va_list arguments;

    text_add(&code->statements, "%s%*s", snippet_new_line(code),
             INDENT * (1 + (int)(code->open ? code->open->depth : 0)), "");
    va_start(arguments, format);
    text_add_list(&code->statements, format, arguments);
    va_end(arguments);
}

static size_t depth_of(const struct branch *branch)
{
    return branch ? branch->depth : 0;
}

static const char *temporary(struct snippet *code, const struct formula *formula)
{
    const char *name =
        arena_format(code->study->arena, "%s%zu", code->prefix, code->operation_count++);

    strings_add(formula && formula->is_wide ? &code->wide : &code->narrow, "%s", name);
    return name;
}

/* What is not 0 exactly if the condition holds. */
static const struct formula *tested(const struct formula *condition)
{
    bool is_plain = condition && condition->op == OP_NOT_EQUAL &&
                    formula_is_constant(condition->operands[1]) &&
                    condition->operands[1]->constant == 0;

    return is_plain ? condition->operands[0] : condition;
}

static void open_branch(struct snippet *code, const struct formula *condition, bool is_likely)
{
    struct branch *branch = ARENA_NEW(code->study->arena, struct branch, 1);
    struct computed test = value_of(code, tested(condition));

    snippet_statement(code, is_likely ? "if (SPM_HINT_LIKELY(%s)) {" : "if (%s) {", test.name);
    *branch = (struct branch){condition, test.facts, code->open, depth_of(code->open) + 1};
    code->open = branch;
}

static void close_branch(struct snippet *code)
{
    code->open = code->open->outer;
    snippet_statement(code, "}");
}

static bool starts(const struct branch *branch, struct conditions conditions)
{
    return !branch || (conditions.items && branch->depth <= conditions.count &&
                       branch->condition == conditions.items[branch->depth - 1] &&
                       starts(branch->outer, conditions));
}

void snippet_require(struct snippet *code, struct conditions conditions)
{
    while (!starts(code->open, conditions)) {
        close_branch(code);
    }
    for (size_t index = depth_of(code->open); index < conditions.count; index++) {
        open_branch(code, conditions.items[index], true);
    }
}

static const char *integer_type(struct arena *arena, int bytes, bool is_signed)
{
    return arena_format(arena, "spm_%c%d", is_signed ? 's' : 'u', 8 * bytes);
}

/* A variable that is certainly there is read as such, which leaves it in its register. */
static const char *read_variable(struct arena *arena, const struct formula *load)
{
    int32_t offset;
    const struct source_symbol *symbol = formula_base(load->operands[0], &offset)->symbol;

    if (!symbol || !symbol->definition || symbol->type->is_volatile || offset < 0 ||
        offset + load->bytes > symbol->type->size_bytes) {
        return NULL;
    }

    const struct source_type *type = symbol->type;
    const char *cast = integer_type(arena, load->bytes, load->is_signed);
    if ((type->kind == TYPE_INTEGER || type->kind == TYPE_POINTER) &&
        type->size_bytes == load->bytes) {
        return arena_format(arena, "(%s)%s", cast, symbol->name);
    }
    return arena_format(arena, "SPM_HINT_PART(%s, %s, %" PRId32 ")", cast, symbol->name, offset);
}

/* One check serves all the fields of an object. */
static const char *read_memory(struct snippet *code, const struct formula *load)
{
    struct study *study = code->study;
    int32_t offset;
    const struct formula *base = formula_base(load->operands[0], &offset);

    if (offset < 0 || offset + load->bytes > SPM_HINT_OBJECT_BYTES || offset % load->bytes) {
        base = load->operands[0];
        offset = 0;
    }
    return arena_format(
        study->arena, "*(const %s *)(%s + %" PRId32 ")",
        integer_type(study->arena, load->bytes, load->is_signed),
        snippet_value(code, formula_checked(study->formulas, base, load->bytes,
                                            (offset / REACH_STEP_BYTES + 1) * REACH_STEP_BYTES)),
        offset);
}

static const char *operation(struct snippet *code, const struct formula *formula)
{
    struct arena *arena = code->study->arena;
    const char *left = snippet_value(code, formula->operands[0]);
    const char *right = snippet_value(code, formula->operands[1]);
    const char *symbol = source_operator_text(formula->op);
    int bytes = formula->operands[0]->is_wide ? 8 : 4;
    bool is_known = formula_is_constant(formula->operands[1]);
    uint64_t constant = formula->operands[1]->constant;

    if ((formula->op == OP_SHIFT_LEFT || formula->op == OP_SHIFT_RIGHT) &&
        !(is_known && constant < 8U * bytes)) {
        right = arena_format(arena, "(%s & %d)", right, 8 * bytes - 1);
    }
    if ((formula->op == OP_DIVIDE || formula->op == OP_REMAINDER) && !(is_known && constant)) {
        return arena_format(arena, "%s ? %s %s %s : 0", right, left, symbol, right);
    }
    if (formula->is_signed) {
        const char *type = integer_type(arena, bytes, true);

        return arena_format(arena, "(%s)%s %s (%s)%s", type, left, symbol, type, right);
    }
    return arena_format(arena, "%s %s %s", left, symbol, right);
}

static const char *expression(struct snippet *code, const struct formula *formula)
{
    struct arena *arena = code->study->arena;
    const char *type = integer_type(arena, formula->bytes, formula->is_signed);

    switch (formula->kind) {
    case FORMULA_VARIABLE:
        return snippet_variable(code, formula);
    case FORMULA_OBJECT:
        return arena_format(arena, "(spm_u32)&%s", formula->symbol->name);
    case FORMULA_LOAD: {
        const char *variable = read_variable(arena, formula);

        return variable ? variable : read_memory(code, formula);
    }
    case FORMULA_CHECKED:
        code->checks = true;
        return arena_format(arena, "SPM_HINT_CHECKED(%s, %d, %" PRIu64 ")",
                            snippet_value(code, formula->operands[0]), formula->bytes,
                            formula->constant);
    case FORMULA_CONVERT:
        return arena_format(arena, "(%s)%s",
                            formula->is_wide ? integer_type(arena, 4, formula->is_signed) : type,
                            snippet_value(code, formula->operands[0]));
    case FORMULA_SELECT: {
        const char *condition = snippet_value(code, formula->operands[0]);
        const char *if_true = snippet_value(code, formula->operands[1]);

        return arena_format(arena, "%s ? %s : %s", condition, if_true,
                            snippet_value(code, formula->operands[2]));
    }
    default:
        return operation(code, formula);
    }
}

static void assign_if(struct snippet *code, const char *name, const struct formula *condition,
                      const struct formula *value)
{
    open_branch(code, condition, false);
    snippet_statement(code, "%s = %s;", name, snippet_value(code, value));
    close_branch(code);
}

static bool holds(const struct snippet *code, const char *name)
{
    for (const struct branch *branch = code->open; branch; branch = branch->outer) {
        for (const struct facts *fact = branch->facts; fact; fact = fact->rest) {
            if (fact->name == name) {
                return true;
            }
        }
    }
    return false;
}

/* Branches are compared by the temporaries that they test, and not by formulas, whose memory an
 * interrupt may change. So a temporary is never read where it was not set. */
static bool is_computed(struct snippet *code, const struct formula *formula)
{
    const struct computed *note =
        formula_note(code->study->arena, &code->computed, formula, sizeof *note);

    for (const struct branch *there = note->under; there; there = there->outer) {
        for (const struct facts *fact = there->facts; fact; fact = fact->rest) {
            if (!holds(code, fact->name)) {
                return false;
            }
        }
    }
    return note->name;
}

static bool may_wait(struct snippet *code, const struct formula *formula)
{
    return depth_of(code->open) < MOST_NESTED_BRANCHES &&
           code->operation_count < MOST_BRANCHED_OPERATIONS &&
           study_traits(code->study, formula).depth > 0 && !is_computed(code, formula);
}

static const struct facts *facts_with(struct snippet *code, const char *name,
                                      const struct facts *rest)
{
    struct facts *facts = ARENA_NEW(code->study->arena, struct facts, 1);

    *facts = (struct facts){name, rest};
    return facts;
}

static struct computed compute_both(struct snippet *code, const struct formula *formula)
{
    const struct formula *second = tested(formula->operands[1]);
    struct computed left, right, both = {temporary(code, formula), .under = code->open};

    if (may_wait(code, second)) {
        open_branch(code, formula->operands[0], true);
        left.facts = code->open->facts;
        right = value_of(code, second);
        snippet_statement(code, "%s = %s != 0;", both.name, right.name);
        close_branch(code);
    } else {
        left = value_of(code, tested(formula->operands[0]));
        right = value_of(code, second);
        snippet_statement(code, "%s = %s && %s;", both.name, left.name, right.name);
    }
    both.facts = left.facts;
    for (const struct facts *fact = right.facts; fact; fact = fact->rest) {
        both.facts = facts_with(code, fact->name, both.facts);
    }
    return both;
}

/* A side that the program would not take must not wait for memory. */
static struct computed compute(struct snippet *code, const struct formula *formula)
{
    const struct formula *const *operands = formula->operands;
    const char *name;

    if (formula->op == OP_AND) {
        return compute_both(code, formula);
    }
    if (formula->kind == FORMULA_SELECT &&
        (may_wait(code, operands[1]) || may_wait(code, operands[2]))) {
        name = temporary(code, formula);
        assign_if(code, name, operands[0], operands[1]);
        assign_if(code, name, formula_with(code->study->formulas, OP_EQUAL, operands[0], 0),
                  operands[2]);
    } else {
        const char *value = expression(code, formula);

        name = temporary(code, formula);
        snippet_statement(code, "%s = %s;", name, value);
    }
    return (struct computed){name, facts_with(code, name, NULL), code->open};
}

static struct computed value_of(struct snippet *code, const struct formula *formula)
{
    struct arena *arena = code->study->arena;

    if (!formula || formula->kind == FORMULA_CONSTANT) {
        const char *number = arena_format(arena, "%" PRIu64 "u%s", formula ? formula->constant : 0,
                                          formula && formula->is_wide ? "ll" : "");

        return (struct computed){number, .facts = facts_with(code, number, NULL)};
    }

    struct computed fresh =
        is_computed(code, formula) ? (struct computed){0} : compute(code, formula);
    struct computed *note = formula_note(arena, &code->computed, formula, sizeof *note);
    return fresh.name ? *note = fresh : *note;
}

const char *snippet_value(struct snippet *code, const struct formula *formula)
{
    return value_of(code, formula).name;
}

static void declare(const struct snippet *code, struct text *block, const char *type,
                    struct strings *names)
{
    const size_t names_in_a_line = 5;

    for (size_t index = 0; index < names->count; index++) {
        bool ends = index + 1 == names->count || (index + 1) % names_in_a_line == 0;

        if (index % names_in_a_line == 0) {
            text_add(block, "%s%*s%s", snippet_new_line(code), INDENT, "", type);
        }
        text_add(block, " %s = 0%c", names->items[index], ends ? ';' : ',');
    }
    strings_free(names);
}

const char *snippet_finish(struct snippet *code)
{
    struct text block = {0};

    snippet_require(code, (struct conditions){0});
    if (code->checks) {
        text_add(&block, "%s%*sSPM_HINT_BOUNDS;", snippet_new_line(code), INDENT, "");
    }
    code->checks = false;
    declare(code, &block, "spm_u32", &code->narrow);
    declare(code, &block, "spm_u64", &code->wide);

    const char *line = snippet_new_line(code);
    const char *result = arena_format(code->study->arena, "%s{%s%s%s}", line, text_string(&block),
                                      text_string(&code->statements), line);
    text_free(&block);
    text_free(&code->statements);
    code->computed = (struct formula_notes){0};
    return result;
}

void snippet_support(const struct region *region, struct candidate *candidate)
{
    candidate->recursions = region->recursions;
    edit_prelude(&candidate->edits, &region->unit->file, "#include <spm_hint.h>");
    strings_add(&candidate->runtime, "lib/hint.c");
    text_add(&candidate->startup, "void spm_hint_start(void);\nspm_hint_start();\n");
}
