/* A memoized loop is a check, a copy of the loop for a miss, and then the original for when the
 * memo is busy or off. The copy works on copies of the outside variables, so that the key and the
 * value are its own even if an interrupt changes those variables meanwhile. */
#include "sw/optimize/memo/writer.h"

#define FOR_EACH_VARIABLE(variable, region)                                                        \
    for (const struct region_variable *(variable) = (region)->variables;                           \
         (variable) < (region)->variables + (region)->variable_count; (variable)++)

struct loop_code {
    struct writer *writer;
    const struct region *region;
    struct code code;
};

/* Its value is what the loop adds, whatever the variable held before. */
static bool is_difference(const struct region_variable *variable)
{
    return variable->reduction == REDUCTION_ADD || variable->reduction == REDUCTION_XOR;
}

static bool may_alias_ranges(const struct region *region, const struct region_variable *variable)
{
    return region->range_count && variable->is_written && !symbol_is_private(variable->symbol);
}

/* Parts of a sum may overflow where the whole does not, so they are unsigned. */
static const char *reduction_type(struct loop_code *loop, const struct region_variable *variable)
{
    static const char *const names[] = {
        [1] = "char", [2] = "short", [4] = "int", [8] = "long long"};
    const struct source_symbol *symbol = variable->symbol;

    return is_difference(variable)
               ? arena_format(loop->writer->arena, "unsigned %s", names[symbol->type->size_bytes])
               : arena_format(loop->writer->arena, "__typeof__(%s)", symbol->name);
}

static void declare_reduction(struct loop_code *loop, const struct region_variable *variable,
                              const char *role)
{
    const char *name = variable->symbol->name;

    code_line(&loop->code, "%s spm_%s_%s = %s;", reduction_type(loop, variable), role, name,
              is_difference(variable) || !variable->is_input ? "0" : name);
}

static const char *write_index(struct loop_code *loop)
{
    const struct source_symbol *index = loop->region->counted.index;

    return write_declaration(loop->writer, index->type, index->name);
}

static void write_element_ranges(struct loop_code *loop)
{
    const struct region *region = loop->region;
    const struct counted_loop *counted = &region->counted;
    struct writer *writer = loop->writer;
    struct code *code = &loop->code;
    bool is_open = false;

    for (size_t index = 0; index < region->range_count; index++) {
        const struct region_range *range = &region->ranges[index];

        if (range->kind == RANGE_ELEMENTS && !is_open) {
            is_open = true;
            code_line(code, "spm_word spm_first = (%s), spm_count = 0;",
                      counted->first ? write_node(writer, counted->first) : counted->index->name);
            code_line(code, "{");
            code_line(code, "%s = spm_first;", write_index(loop));
            code_line(code, "if (%s) {", write_node(writer, region->node->children[FOR_CONDITION]));
            code_line(code, "spm_count = (%s) - spm_first%s;", write_node(writer, counted->limit),
                      counted->includes_limit ? " + 1" : "");
            code_line(code, "}");
        }
        if (range->kind == RANGE_ELEMENTS) {
            code_line(code, "spm_ranges[%zu] = spm_memo_elements(&(%s), spm_count, %lld);", index,
                      write_node(writer, range->node), (long long)range->node->type->size_bytes);
        }
    }
    if (is_open) {
        code_line(code, "}");
    }
}

static void forget_texts(struct loop_code *loop)
{
    SOURCE_FOR_EACH (node, loop->region->node) {
        loop->writer->texts[node->index] = NULL;
    }
}

static void write_one_part(struct loop_code *loop)
{
    const struct region *region = loop->region;
    const char *index = region->counted.index->name;
    struct code *code = &loop->code;

    FOR_EACH_VARIABLE (variable, region) {
        if (variable->reduction == REDUCTION_NONE) {
            continue;
        }
        declare_reduction(loop, variable, "part");
        SOURCE_FOR_EACH (node, region->node) {
            if (node->kind == NODE_NAME && node->symbol == variable->symbol) {
                loop->writer->texts[node->index] =
                    arena_format(loop->writer->arena, "spm_part_%s", node->symbol->name);
            }
        }
    }
    code_line(code, "if (spm_part.spm_changed) {");
    code_line(code, "%s = spm_first + spm_part.spm_first;", write_index(loop));
    code_line(code, "spm_word spm_left = spm_part.spm_end - spm_part.spm_first;");
    code_line(code, "for (; spm_left; spm_left--, %s++) %s", index,
              write_node(loop->writer, source_body(region->node)));
    FOR_EACH_VARIABLE (variable, region) {
        if (variable->reduction != REDUCTION_NONE && variable->is_output) {
            code_line(code, "SPM_MEMO_PUT(spm_value, %u, spm_part_%s);", variable->value_at,
                      variable->symbol->name);
        }
    }
    code_line(code, "spm_memo_copy(spm_part.spm_value, spm_value, %u);", region->value_words);
    code_line(code, "}");
    code_line(code, "spm_memo_copy(spm_value, spm_part.spm_value, %u);", region->value_words);
}

static void write_parts(struct loop_code *loop)
{
    static const char *const operators[] = {
        [REDUCTION_ADD] = "+", [REDUCTION_XOR] = "^", [REDUCTION_OR] = "|",
        [REDUCTION_AND] = "&", [REDUCTION_MAX] = ">", [REDUCTION_MIN] = "<",
    };
    const struct region *region = loop->region;
    struct code *code = &loop->code;

    code_line(code, "struct spm_memo_part spm_part;");
    FOR_EACH_VARIABLE (variable, region) {
        if (variable->reduction != REDUCTION_NONE && variable->is_output) {
            declare_reduction(loop, variable, "total");
        }
    }
    code_line(code, "while (spm_memo_next_part(&spm_run, %lld, &spm_part)) {",
              (long long)region->ranges[0].node->type->size_bytes);
    write_one_part(loop);
    FOR_EACH_VARIABLE (variable, region) {
        const char *name = variable->symbol->name, *op = operators[variable->reduction];

        if (variable->reduction == REDUCTION_NONE || !variable->is_output) {
            continue;
        }
        code_line(code, "SPM_MEMO_GET(spm_value, %u, spm_part_%s);", variable->value_at, name);
        if (variable->reduction < REDUCTION_MAX) {
            code_line(code, "spm_total_%s %s= spm_part_%s;", name, op, name);
        } else {
            code_line(code, "if (spm_part_%s %s spm_total_%s) {", name, op, name);
            code_line(code, "spm_total_%s = spm_part_%s;", name, name);
            code_line(code, "}");
        }
    }
    code_line(code, "}");
    FOR_EACH_VARIABLE (variable, region) {
        if (variable->symbol == region->counted.index && variable->is_output) {
            code_line(code, "%s = spm_first + spm_count;", variable->symbol->name);
        }
    }
}

static const char *write_return(struct loop_code *loop, const struct source_node *node)
{
    const struct region *region = loop->region;
    struct code code = {0};

    code_line(&code, "{");
    if (node->children[0]) {
        code_line(&code, "%s = (%s);",
                  write_declaration(loop->writer, region_return_type(region), "spm_returned"),
                  write_node(loop->writer, node->children[0]));
        code_line(&code, "SPM_MEMO_PUT(spm_value, %u, spm_returned);", region->return_at + 1);
    }
    code_line(&code, "spm_value[%u] = 1;", region->return_at);
    code_line(&code, "goto spm_left_%zu;", region->number);
    code_line(&code, "}");
    return code_finish(loop->writer, &code);
}

static void write_whole(struct loop_code *loop)
{
    const struct region *region = loop->region;
    struct writer *writer = loop->writer;
    struct code *code = &loop->code;

    for (size_t index = 0; index < region->range_count; index++) {
        if (region->ranges[index].kind == RANGE_NOTED) {
            code_line(code, "struct spm_memo_range spm_read_%zu = SPM_MEMO_NOTHING;", index);
        }
    }
    for (size_t index = region->noted_count; index-- > 0;) {
        const struct noted_read *read = &region->noted[index];

        writer->texts[read->lvalue->index] =
            arena_format(writer->arena, "SPM_MEMO_NOTED(spm_read_%zu, %s)", read->range,
                         write_node(writer, read->lvalue));
    }
    SOURCE_FOR_EACH (node, region->node) {
        if (node->kind == NODE_RETURN) {
            writer->texts[node->index] = write_return(loop, node);
        }
    }
    if (region->effects.returns) {
        code_line(code, "spm_value[%u] = 0;", region->return_at);
    }
    code_line(code, "%s", write_node(writer, region->node));
    if (region->effects.returns) {
        code_line(code, "spm_left_%zu:;", region->number);
    }
    for (size_t index = 0; index < region->range_count; index++) {
        if (region->ranges[index].kind == RANGE_NOTED) {
            code_line(code, "spm_ranges[%zu] = spm_read_%zu;", index, index);
        }
    }
}

static void write_miss(struct loop_code *loop)
{
    const struct region *region = loop->region;
    struct code *code = &loop->code;
    struct text condition = {0};

    if (region->range_count) {
        write_object_ranges(code, region);
    }
    FOR_EACH_VARIABLE (variable, region) {
        const char *name = variable->symbol->name;

        if (may_alias_ranges(region, variable)) {
            code_line(code, "const void *spm_at_%s = &%s;", name, name);
            text_add(&condition, "spm_memo_apart(spm_ranges, %zu, spm_at_%s, sizeof %s) &&\n    ",
                     region->range_count, name, name);
        }
        if (variable->is_input) {
            code_line(code, "__typeof__(%s) %s = spm_in_%s;", name, name, name);
        } else if (!is_difference(variable)) {
            code_line(code, "__typeof__(%s) %s __attribute__((__unused__));", name, name);
        }
    }
    for (size_t index = 0; index < region->operand_count; index++) {
        const struct region_operand *operand = &region->operands[index];

        loop->writer->texts[operand->node->index] = operand_name(loop->writer, region, operand);
    }
    write_element_ranges(loop);
    if (region->range_count) {
        code_line(code, "if (%sspm_memo_begin(&spm_memo_%zu, &spm_run, spm_key, spm_ranges)) {",
                  text_string(&condition), region->number);
    } else {
        code_line(code, "if (!spm_memo_rests(&spm_memo_%zu)) {", region->number);
    }
    text_free(&condition);
    if (region->has_parts) {
        write_parts(loop);
    } else {
        write_whole(loop);
    }
    forget_texts(loop);
    FOR_EACH_VARIABLE (variable, region) {
        if (variable->is_output) {
            code_line(code, "SPM_MEMO_PUT(spm_value, %u, %s%s);", variable->value_at,
                      variable->reduction ? "spm_total_" : "", variable->symbol->name);
        }
    }
    write_saving(code, region);
    code_line(code, "spm_done = 1;");
    code_line(code, "}");
}

/* A shared variable that the loop leaves as it was gets no store. */
static void write_output(struct loop_code *loop, const struct region_variable *variable)
{
    struct code *code = &loop->code;
    const char *name = variable->symbol->name;
    bool is_shared = !symbol_is_private(variable->symbol);

    if (is_difference(variable)) {
        declare_reduction(loop, variable, "total");
        code_line(code, "SPM_MEMO_GET(spm_value, %u, spm_total_%s);", variable->value_at, name);
    }
    if (is_shared && is_difference(variable)) {
        code_line(code, "if (spm_total_%s) {", name);
    } else if (is_shared) {
        code_line(code, "if (!spm_memo_same(spm_key + %u, spm_value + %u, %u)) {", variable->key_at,
                  variable->value_at, words_of(variable->symbol->type));
    }
    if (is_difference(variable)) {
        code_line(code, "%s %s= spm_total_%s;", name,
                  variable->reduction == REDUCTION_ADD ? "+" : "^", name);
    } else {
        code_line(code, "SPM_MEMO_GET(spm_value, %u, %s);", variable->value_at, name);
    }
    if (is_shared) {
        code_line(code, "}");
    }
}

static void write_outputs(struct loop_code *loop)
{
    const struct region *region = loop->region;
    const struct source_type *type = region_return_type(region);
    struct code *code = &loop->code;

    FOR_EACH_VARIABLE (variable, region) {
        if (variable->is_output) {
            write_output(loop, variable);
        }
    }
    if (!region->effects.returns) {
        return;
    }
    code_line(code, "if (spm_value[%u]) {", region->return_at);
    if (type->kind != TYPE_VOID) {
        code_line(code, "%s;", write_declaration(loop->writer, type, "spm_returned"));
        code_line(code, "SPM_MEMO_GET(spm_value, %u, spm_returned);", region->return_at + 1);
    }
    code_line(code, "return%s;", type->kind == TYPE_VOID ? "" : " spm_returned");
    code_line(code, "}");
}

static void write_key(struct loop_code *loop, const struct choice *choice)
{
    write_opening(loop->writer, &loop->code, choice);
    FOR_EACH_VARIABLE (variable, loop->region) {
        const char *name = variable->symbol->name;

        if (variable->is_input) {
            code_line(&loop->code, "__typeof__(%s) spm_in_%s = %s;", name, name, name);
            code_line(&loop->code, "SPM_MEMO_PUT(spm_key, %u, spm_in_%s);", variable->key_at, name);
        }
    }
    write_key_ending(&loop->code, loop->region);
}

static void write_scalar_markers(struct loop_code *loop)
{
    FOR_EACH_VARIABLE (variable, loop->region) {
        const struct source_symbol *symbol = variable->symbol;

        for (unsigned word = 0; loop->region->range_count && !symbol_is_private(symbol) &&
                                !symbol->is_register && word < words_of(symbol->type);
             word++) {
            code_line(&loop->code, "spm_loop_scalar(&%s, %u);", symbol->name, 4 * word);
        }
    }
}

const char *write_loop_opening(struct writer *writer, const struct choice *choice)
{
    const struct region *region = choice->region;
    struct loop_code loop = {writer, region, {.depth = (region->node->range.column - 1) / 4}};
    struct code *code = &loop.code;

    code_line(code, "{");
    if (!region->effects.obstacle) {
        write_key(&loop, choice);
    }
    if (!choice->history) {
        write_scalar_markers(&loop);
        write_markers(code, region);
        return code_finish(writer, code);
    }
    code_line(code, "int spm_done = spm_memo_find(&spm_memo_%zu, spm_key, spm_value);",
              region->number);
    code_line(code, "if (!spm_done) {");
    write_miss(&loop);
    code_line(code, "}");
    code_line(code, "if (spm_done) {");
    write_outputs(&loop);
    code_line(code, "} else ");
    return code_finish(writer, code);
}
