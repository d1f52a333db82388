#include "sw/optimize/irregular/snippet.h"

#include <inttypes.h>
#include <string.h>

#include "sw/source/print.h"

enum {
    INDENT = 4,
    /* Both sides of a branch may need the same values, so branches can multiply the code. */
    MOST_NESTED_BRANCHES = 16,

    MOST_BRANCHED_OPERATIONS = 1200
};

struct computed {
    const char *name;
    struct conditions under; /* its temporary holds the value wherever these hold */
    bool is_valid;
};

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

void snippet_statement(struct snippet *code, const char *format, ...)
{
    va_list arguments;

    text_add(&code->statements, "%s%*s", snippet_new_line(code),
             INDENT * (1 + (int)code->open.count), "");
    va_start(arguments, format);
    text_add_list(&code->statements, format, arguments);
    va_end(arguments);
}

static size_t shared_length(struct conditions left, struct conditions right)
{
    size_t length = 0;

    while (length < left.count && length < right.count &&
           left.items[length] == right.items[length]) {
        length++;
    }
    return length;
}

void snippet_require(struct snippet *code, struct conditions conditions)
{
    for (size_t shared = shared_length(code->open, conditions); code->open.count > shared;) {
        code->open.count--;
        snippet_statement(code, "}");
    }
    while (code->open.count < conditions.count) {
        snippet_statement(code, "if (%s) {",
                          snippet_value(code, conditions.items[code->open.count]));
        code->open = (struct conditions){conditions.items, code->open.count + 1};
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
    case FORMULA_OBJECT:
        return arena_format(arena, "(spm_u32)&%s", formula->symbol->name);
    case FORMULA_LOAD: {
        const char *variable = read_variable(arena, formula);

        return variable ? variable
                        : arena_format(arena, "SPM_HINT_LOAD(%s, %s)", type,
                                       snippet_value(code, formula->operands[0]));
    }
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

static const char *temporary(struct snippet *code, const struct formula *formula)
{
    const char *name =
        arena_format(code->study->arena, "%s%zu", code->prefix, code->operation_count++);

    strings_add(formula->is_wide ? &code->wide : &code->narrow, "%s", name);
    return name;
}

static void assign_if(struct snippet *code, const char *name, const struct formula *condition,
                      const struct formula *value)
{
    struct conditions outer = code->open;
    struct conditions inner = {
        ARENA_NEW(code->study->arena, const struct formula *, outer.count + 1), outer.count + 1};

    for (size_t index = 0; index < inner.count; index++) {
        inner.items[index] = index < outer.count ? outer.items[index] : condition;
    }
    snippet_require(code, inner);
    snippet_statement(code, "%s = %s;", name, snippet_value(code, value));
    snippet_require(code, outer);
}

static bool is_computed(struct snippet *code, const struct formula *formula)
{
    const struct computed *note =
        formula_note(code->study->arena, &code->computed, formula, sizeof *note);

    return note->is_valid && shared_length(note->under, code->open) == note->under.count;
}

static bool may_wait(struct snippet *code, const struct formula *formula)
{
    return code->open.count < MOST_NESTED_BRANCHES &&
           code->operation_count < MOST_BRANCHED_OPERATIONS &&
           study_traits(code->study, formula).depth > 0 && !is_computed(code, formula);
}

/* A side that the program would not take must not wait for memory. */
static const char *compute(struct snippet *code, const struct formula *formula)
{
    const struct formula *const *operands = formula->operands;
    const char *name;

    if (formula->kind == FORMULA_SELECT &&
        (may_wait(code, operands[1]) || may_wait(code, operands[2]))) {
        name = temporary(code, formula);
        assign_if(code, name, operands[0], operands[1]);
        assign_if(code, name, formula_with(code->study->formulas, OP_EQUAL, operands[0], 0),
                  operands[2]);
    } else if (formula->op == OP_BIT_AND && is_comparison(operands[1]->op) &&
               may_wait(code, operands[1]) &&
               (is_comparison(operands[0]->op) || operands[0]->op == OP_BIT_AND)) {
        name = temporary(code, formula);
        assign_if(code, name, operands[0], operands[1]);
    } else {
        const char *value = expression(code, formula);

        name = temporary(code, formula);
        snippet_statement(code, "%s = %s;", name, value);
    }
    return name;
}

const char *snippet_value(struct snippet *code, const struct formula *formula)
{
    struct arena *arena = code->study->arena;

    if (!formula) {
        return "0u";
    }
    if (formula->kind == FORMULA_CONSTANT) {
        return arena_format(arena, "%" PRIu64 "u%s", formula->constant,
                            formula->is_wide ? "ll" : "");
    }
    if (formula->kind == FORMULA_VARIABLE) {
        return arena_format(arena, "%sv%" PRIu64, code->prefix, formula->constant);
    }

    const char *name = is_computed(code, formula) ? NULL : compute(code, formula);
    struct computed *note = formula_note(arena, &code->computed, formula, sizeof *note);
    if (name) {
        *note = (struct computed){name, code->open, true};
    }
    return note->name;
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
    edit_prelude(&candidate->edits, &region->unit->file, "#include <spm_hint.h>");
    strings_add(&candidate->runtime, "lib/hint.c");
    text_add(&candidate->startup, "void spm_hint_start(void);\nspm_hint_start();\n");
}
