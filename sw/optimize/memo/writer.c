#include "sw/optimize/memo/writer.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "sw/profile/loops/observer.h"
#include "sw/source/print.h"

enum {
    INDENT = 4
};

struct writer writer_create(struct arena *arena, const struct source_unit *unit)
{
    return (struct writer){
        .arena = arena,
        .choices = ARENA_NEW(arena, const struct choice *, unit->node_count),
        .texts = ARENA_NEW(arena, const char *, unit->node_count),
    };
}

void writer_add(struct writer *writer, struct choice *choice)
{
    const struct choice **place = &writer->choices[choice->region->node->index];

    if (*place) {
        struct choice *outer = ARENA_NEW(writer->arena, struct choice, 1);

        *outer = **place;
        outer->inner = choice;
        choice = outer;
    }
    *place = choice;
}

void code_line(struct code *code, const char *format, ...)
{
    struct text line = {0};
    va_list arguments;

    va_start(arguments, format);
    text_add_list(&line, format, arguments);
    va_end(arguments);

    code->depth -= format[0] == '}';
    for (const char *at = text_string(&line), *end; *at; at = *end ? end + 1 : end) {
        const struct text *text = &code->text;
        bool continues = text->length > 0 && text->bytes[text->length - 1] == '\\';

        continues |= text->length > 1 && strcmp(text->bytes + text->length - 2, "\\\r") == 0;
        end = at + strcspn(at, "\n");
        text_add(&code->text, "%s%*s%.*s", text->length ? "\n" : "",
                 continues || !text->length || *at == '#' ? 0 : (int)code->depth * INDENT, "",
                 (int)(end - at), at);
    }
    code->depth += format[strlen(format) - 1] == '{';
    text_free(&line);
}

const char *code_finish(struct writer *writer, struct code *code)
{
    const char *text = arena_format(writer->arena, "%s", text_string(&code->text));

    text_free(&code->text);
    return text;
}

static const char *adopt(struct writer *writer, char *text)
{
    const char *copy = arena_format(writer->arena, "%s", text ? text : "");

    writer->failed |= !text;
    free(text);
    return copy;
}

const char *write_declaration(struct writer *writer, const struct source_type *type,
                              const char *name)
{
    if (type->kind == TYPE_INTEGER && !type->unqualified->spelling && type->size_bytes == 4) {
        return arena_format(writer->arena, "%s %s", type->is_signed ? "int" : "unsigned", name);
    }
    return adopt(writer, source_print_declaration(type->unqualified, name));
}

static unsigned at_least_one(unsigned words)
{
    return words ? words : 1;
}

static void write_storage(struct code *code, const struct choice *choice)
{
    const struct region *region = choice->region;

    if (!choice->history) {
        code_line(code, "spm_word spm_key[%u] = {0};", at_least_one(region->key_words));
        return;
    }
    if (region->range_count) {
        code_line(code, "SPM_MEMO_TRACKED(spm_memo_%zu, %u, %u, %u, %u, %zu, %u);", region->number,
                  region->key_words, region->value_words, choice->history, choice->worth,
                  region->range_count, choice->parts);
    } else {
        code_line(code, "SPM_MEMO(spm_memo_%zu, %u, %u, %u, %u);", region->number,
                  region->key_words, region->value_words, choice->history, choice->worth);
    }
    code_line(code, "spm_word spm_key[%u] = {0}, spm_value[%u] = {0};",
              at_least_one(region->key_words), region->value_words);
}

void write_key_ending(struct code *code, const struct region *region)
{
    const struct effects *effects = &region->effects;

    for (size_t index = 0; index < effects->place_count; index++) {
        code_line(code, "spm_key[%zu] = (spm_word)&%s;", region->places_at + index,
                  effects->places[index]->name);
    }
    if (effects->may_set_errno) {
        code_line(code, "spm_key[%u] = spm_memo_errno();", region->key_words - 1);
    }
}

void write_object_ranges(struct code *code, const struct region *region)
{
    code_line(code, "struct spm_memo_run spm_run;");
    code_line(code, "struct spm_memo_range spm_ranges[%zu] = {{0, 0}};", region->range_count);
    for (size_t index = 0; index < region->range_count; index++) {
        const struct region_range *range = &region->ranges[index];

        if (range->kind != RANGE_OBJECT) {
            continue;
        }

        const char *name = range->object->name;
        bool is_unseen = range->in_callee && range->object->storage == STORAGE_EXTERNAL;

        if (is_unseen) {
            code_line(code, "extern char spm_object_%s[] __asm__(\"%s\");", name, name);
        }
        code_line(code, "spm_ranges[%zu] = spm_memo_elements(%s%s, 1, %lld);", index,
                  is_unseen ? "spm_object_" : "&", name, (long long)range->size_bytes);
    }
}

void write_saving(struct code *code, const struct region *region)
{
    char *errno_holds = string_format("spm_memo_errno() == spm_key[%u]", region->key_words - 1);

    if (region->range_count && region->effects.may_set_errno) {
        code_line(code, "spm_memo_end(&spm_memo_%zu, &spm_run, %s ? spm_value : 0);",
                  region->number, errno_holds);
    } else if (region->range_count) {
        code_line(code, "spm_memo_end(&spm_memo_%zu, &spm_run, spm_value);", region->number);
    } else if (region->effects.may_set_errno) {
        code_line(code, "if (%s) {", errno_holds);
        code_line(code, "spm_memo_save(&spm_memo_%zu, spm_key, spm_value);", region->number);
        code_line(code, "}");
    } else {
        code_line(code, "spm_memo_save(&spm_memo_%zu, spm_key, spm_value);", region->number);
    }
    free(errno_holds);
}

static enum loop_form form_of(const struct region *region)
{
    if (region->effects.obstacle) {
        return FORM_UNSAFE;
    }
    return region->has_parts ? FORM_PARTS : region->range_count ? FORM_TRACKED : FORM_SCALAR;
}

void write_markers(struct code *code, const struct region *region)
{
    const struct source_node *node = region->node;
    const char *obstacle = region->effects.obstacle;
    char *site =
        string_format(LOOP_SITE_FORMAT, region->number, (char)form_of(region), source_is_loop(node),
                      node->range.line, source_enclosing(node, NODE_FUNCTION)->symbol->name,
                      obstacle ? obstacle : "", node->range.file->path);
    struct text literal = {0};

    text_add_literal(&literal, site);
    if (!obstacle) {
        code_line(code, "spm_loop_inputs(spm_key, %u);", region->key_words);
    }
    code_line(code, "const char *const spm_site __attribute__((__cleanup__(spm_loop_exit))) =");
    code_line(code, "    spm_loop_entrance(%s);", text_string(&literal));
    text_free(&literal);
    free(site);
}

/* A copy lies on other lines. */
static bool may_be_line_number(const struct source_node *node)
{
    const struct source_range *range = &node->range;

    return node->kind == NODE_LITERAL && node->type->kind == TYPE_INTEGER &&
           node->type->is_signed && node->type->size_bytes == 4 && node->integer >= range->line &&
           node->integer <= range->end_line &&
           !isdigit((unsigned char)range->file->text[range->begin]);
}

static char *replacement(const struct source_node *node, void *context)
{
    const char *text = ((const struct writer *)context)->texts[node->index];

    if (!text && may_be_line_number(node)) {
        return string_format("%d", (int)node->integer);
    }
    return text ? string_format("%s", text) : NULL;
}

static const char *write_expression(struct writer *writer, const struct choice *choice);

/* The node's text, with the chosen expressions below it. */
static const char *write_below(struct writer *writer, const struct source_node *root)
{
    size_t *written = NULL, count = 0;

    for (const struct source_node *node = source_next(root, root); node;
         node = writer->texts[node->index] ? source_skip(node, root) : source_next(node, root)) {
        if (writer->choices[node->index] && !writer->texts[node->index]) {
            writer->texts[node->index] = write_expression(writer, writer->choices[node->index]);
            ARENA_APPEND(writer->arena, written, count, node->index);
        }
    }

    const char *text = adopt(writer, source_print(root, replacement, writer));

    while (count) {
        writer->texts[written[--count]] = NULL;
    }
    return text;
}

static const char *write_from(struct writer *writer, const struct source_node *node,
                              const struct choice *choice)
{
    return choice ? write_expression(writer, choice) : write_below(writer, node);
}

const char *write_node(struct writer *writer, const struct source_node *node)
{
    const char *text = writer->texts[node->index];

    return text ? text : write_from(writer, node, writer->choices[node->index]);
}

const char *operand_name(struct writer *writer, const struct region *region,
                         const struct region_operand *operand)
{
    return arena_format(writer->arena, "spm_%zu_%zu", region->number, operand->number);
}

void write_opening(struct writer *writer, struct code *code, const struct choice *choice)
{
    const struct region *region = choice->region;
    const struct region_operand *end = region->operands + region->operand_count;

    for (const struct region_operand *operand = region->operands; operand < end; operand++) {
        if (!operand->is_repeat) {
            code_line(code, "%s = (%s);",
                      write_declaration(writer, operand->node->type,
                                        operand_name(writer, region, operand)),
                      write_node(writer, operand->node));
        }
    }
    write_storage(code, choice);
    for (const struct region_operand *operand = region->operands; operand < end; operand++) {
        if (!operand->is_repeat) {
            code_line(code, "SPM_MEMO_PUT(spm_key, %u, %s);", operand->key_at,
                      operand_name(writer, region, operand));
        }
    }
}

/* The expression in terms of its operands' copies. */
static const char *write_computation(struct writer *writer, const struct choice *choice)
{
    const struct region *region = choice->region;
    const char **earlier = ARENA_NEW(writer->arena, const char *, region->operand_count + 1);

    for (size_t index = 0; index < region->operand_count; index++) {
        const struct region_operand *operand = &region->operands[index];

        earlier[index] = writer->texts[operand->node->index];
        writer->texts[operand->node->index] = operand_name(writer, region, operand);
    }

    const char *text = write_from(writer, region->node, choice->inner);

    for (size_t index = 0; index < region->operand_count; index++) {
        writer->texts[region->operands[index].node->index] = earlier[index];
    }
    return text;
}

static void write_measured(struct writer *writer, struct code *code, const struct choice *choice)
{
    const struct region *region = choice->region;

    write_markers(code, region);
    for (size_t index = 0; index < region->operand_count; index++) {
        if (!region->operands[index].is_repeat) {
            code_line(code, "SPM_LOOP_PIN(%s);",
                      operand_name(writer, region, &region->operands[index]));
        }
    }
    code_line(code, "spm_result = %s;", write_computation(writer, choice));
    code_line(code, "SPM_LOOP_PIN(spm_result);");
}

static void write_checked(struct writer *writer, struct code *code, const struct choice *choice)
{
    const struct region *region = choice->region;

    code_line(code, "if (spm_memo_find(&spm_memo_%zu, spm_key, spm_value)) {", region->number);
    code_line(code, "SPM_MEMO_GET(spm_value, 0, spm_result);");
    code_line(code, "} else {");
    if (region->range_count) {
        write_object_ranges(code, region);
        code_line(code,
                  "int spm_keeps = spm_memo_begin(&spm_memo_%zu, &spm_run, spm_key, spm_ranges);",
                  region->number);
    }
    code_line(code, "spm_result = %s;", write_computation(writer, choice));
    code_line(code, "SPM_MEMO_PUT(spm_value, 0, spm_result);");
    if (region->range_count) {
        code_line(code, "if (spm_keeps) {");
        write_saving(code, region);
        code_line(code, "}");
    } else {
        write_saving(code, region);
    }
    code_line(code, "}");
}

static const char *write_expression(struct writer *writer, const struct choice *choice)
{
    const struct region *region = choice->region;
    struct code code = {0};

    code_line(&code, "(__extension__({");
    write_opening(writer, &code, choice);
    code_line(&code, "%s;", write_declaration(writer, region->node->type, "spm_result"));
    write_key_ending(&code, region);
    if (choice->history) {
        write_checked(writer, &code, choice);
    } else {
        write_measured(writer, &code, choice);
    }
    code_line(&code, "spm_result;");
    code_line(&code, "}))");
    return code_finish(writer, &code);
}
