#include "sw/source/print.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "sw/source/arena.h"
#include "sw/source/source.h"

struct printer {
    FILE *out;
    source_replacer *replace;
    void *context;
    bool failed;
};

const char *source_operator_text(enum source_operator op)
{
    static const char *const texts[] = {"",  "+", "-",  "*", "/",  "%",  "<<", ">>", "&",  "|",
                                        "^", "<", "<=", ">", ">=", "==", "!=", "&&", "||", ",",
                                        "+", "-", "~",  "!", "&",  "*",  "++", "--", "++", "--"};

    _Static_assert(sizeof texts / sizeof *texts == OP_POST_DECREMENT + 1, "one for each");
    return texts[op];
}

/* The first bracket of an array's spelling is its own dimension. */
static const char *dimension(struct arena *arena, const struct source_type *array)
{
    const char *open = strchr(array->unqualified->spelling, '['), *close = open;

    for (int depth = 1; depth > 0;) {
        close++;
        depth += (*close == '[') - (*close == ']');
    }
    return arena_format(arena, "%.*s", (int)(close + 1 - open), open);
}

static const char *declare(struct arena *arena, const struct source_type *type, const char *inner)
{
    const char *base = type->unqualified->spelling;
    const char *qualifiers =
        arena_format(arena, "%s%s%s", type->is_const ? "const " : "",
                     type->is_volatile ? "volatile " : "", type->is_restrict ? "__restrict " : "");

    if (type->kind == TYPE_POINTER) {
        return declare(arena, type->target, arena_format(arena, "*%s%s", qualifiers, inner));
    }
    if (!base) {
        return NULL;
    }
    if (type->kind == TYPE_ARRAY) {
        return declare(arena, type->target,
                       arena_format(arena, inner[0] == '*' ? "(%s)%s" : "%s%s", inner,
                                    dimension(arena, type)));
    }
    if (type->kind == TYPE_FUNCTION) {
        base = arena_format(arena, "__typeof__(%s)", base);
    }
    return arena_format(arena, "%s%s%s%s", qualifiers, base, inner[0] ? " " : "", inner);
}

char *source_print_declaration(const struct source_type *type, const char *name)
{
    struct arena *arena = arena_create();
    const char *text = declare(arena, type, name);
    char *copy = text ? strdup(text) : NULL;

    arena_destroy(arena);
    return copy;
}

static bool is_changed(const struct printer *printer, const struct source_node *root)
{
    for (const struct source_node *node = root; node && printer->replace;
         node = source_next(node, root)) {
        char *text = printer->replace(node, printer->context);

        if (text) {
            free(text);
            return true;
        }
    }
    return false;
}

static void print(struct printer *printer, const struct source_node *node);

static void copy_text(struct printer *printer, const struct source_node *node, size_t begin,
                      size_t end)
{
    fwrite(node->range.file->text + begin, 1, end - begin, printer->out);
}

/* Whether the node's text can be kept around that of the children that change. */
static bool can_splice(const struct printer *printer, const struct source_node *node)
{
    size_t at = node->range.begin;

    for (size_t i = 0; node->range.is_exact && i < node->child_count; i++) {
        const struct source_node *child = node->children[i];

        if (child && is_changed(printer, child)) {
            if (!child->range.is_exact || child->range.file != node->range.file ||
                child->range.begin < at) {
                return false;
            }
            at = child->range.end;
        }
    }
    return node->range.is_exact;
}

static void splice(struct printer *printer, const struct source_node *node)
{
    size_t at = node->range.begin;

    for (size_t i = 0; i < node->child_count; i++) {
        const struct source_node *child = node->children[i];

        if (child && is_changed(printer, child)) {
            copy_text(printer, node, at, child->range.begin);
            /* In `return(x)`, the parenthesis is the child's. */
            fputs(node->kind < NODE_LITERAL && node->range.file->text[child->range.begin] == '('
                      ? " "
                      : "",
                  printer->out);
            print(printer, child);
            at = child->range.end;
        }
    }
    copy_text(printer, node, at, node->range.end);
}

/* Writing a range out would drop such a line. */
static bool has_directive(const struct source_range *range)
{
    const char *text = range->file->text;

    for (size_t at = range->begin; at < range->end; at++) {
        if (text[at] == '\n' && text[at + 1 + strspn(text + at + 1, " \t")] == '#') {
            return true;
        }
    }
    return false;
}

/* Keeps the text between a block's statements, though a macro may hold several of them. */
static void splice_block(struct printer *printer, const struct source_node *block)
{
    size_t at = block->range.begin;

    for (size_t i = 0; i < block->child_count; i++) {
        const struct source_range *range = &block->children[i]->range;

        if (range->file != block->range.file || range->begin == block->range.begin ||
            range->end >= block->range.end) {
            printer->failed = true;
            return;
        }
        copy_text(printer, block, at, range->begin > at ? range->begin : at);
        print(printer, block->children[i]);
        at = range->end > at ? range->end : at;
    }
    copy_text(printer, block, at, block->range.end);
}

static void print_constant(struct printer *printer, const struct source_node *node)
{
    const struct source_type *type = node->type;

    if (type->kind == TYPE_FLOAT) {
        printer->failed |= type->size_bytes > 8 || !isfinite(node->real);
        fprintf(printer->out, "(%a%s)", node->real, type->size_bytes == 4 ? "f" : "");
    } else if (type->is_signed && type->size_bytes == 4 && node->integer >= 0) {
        fprintf(printer->out, "%" PRId64, node->integer);
    } else {
        fprintf(printer->out, "((%s)%" PRId64 ")", type->unqualified->spelling, node->integer);
    }
}

/* In a pattern, a digit is that child, $ is the last child, @ the name and # the operator. */
static void print_pattern(struct printer *printer, const struct source_node *node,
                          const char *pattern)
{
    for (; *pattern; pattern++) {
        if (*pattern >= '0' && *pattern <= '9') {
            print(printer, node->children[*pattern - '0']);
        } else if (*pattern == '$') {
            print(printer, node->children[node->child_count - 1]);
        } else if (*pattern == '@') {
            fputs(node->name ? node->name : node->symbol->name, printer->out);
        } else if (*pattern == '#') {
            fputs(source_operator_text(node->op), printer->out);
        } else {
            fputc(*pattern, printer->out);
        }
    }
}

static const char *pattern_of(const struct source_node *node)
{
    static const char *const patterns[NODE_OTHER + 1] = {
        [NODE_EXPRESSION] = "0;",
        [NODE_EMPTY] = ";",
        [NODE_WHILE] = "while (0) 1",
        [NODE_DO] = "do 0 while (1);",
        [NODE_SWITCH] = "switch (0) 1",
        [NODE_DEFAULT] = "default: 0",
        [NODE_LABEL] = "@: 0",
        [NODE_BREAK] = "break;",
        [NODE_CONTINUE] = "continue;",
        [NODE_RETURN] = "return 0;",
        [NODE_STRING] = "@",
        [NODE_NAME] = "@",
        [NODE_BINARY] = "(0 # 1)",
        [NODE_ASSIGN] = "(0 #= 1)",
        [NODE_CONDITIONAL] = "(0 ? 1 : 2)",
        [NODE_INDEX] = "0[1]",
        [NODE_STATEMENTS] = "(0)",
    };

    switch (node->kind) {
    case NODE_IF:
        return node->children[2] ? "if (0) { 1 } else 2" : "if (0) 1";
    case NODE_FOR:
        return node->children[0] && !node->children[0]->type ? "for (0 1; 2) 3" : "for (0; 1; 2) 3";
    case NODE_CASE:
        return node->child_count > 2 ? "case 0 ... 1: $" : "case 0: $";
    case NODE_GOTO:
        return node->children[0] ? "goto *0;" : "goto @;";
    case NODE_UNARY:
        return node->op >= OP_POST_INCREMENT ? "0#" : "(# 0)";
    case NODE_MEMBER:
        return node->is_arrow ? "0->@" : "0.@";
    default:
        return node->is_implicit ? "0" : patterns[node->kind];
    }
}

static void print_list(struct printer *printer, const struct source_node *node, size_t first,
                       const char *open, const char *between, const char *close)
{
    fputs(open, printer->out);
    for (size_t i = first; i < node->child_count; i++) {
        fputs(i > first ? between : "", printer->out);
        print(printer, node->children[i]);
    }
    fputs(close, printer->out);
}

static void print_declaration(struct printer *printer, const struct source_node *node)
{
    printer->failed |= node->child_count > 1 && node->parent->kind == NODE_FOR;
    for (size_t i = 0; i < node->child_count; i++) {
        const struct source_node *variable = node->children[i];
        const struct source_symbol *symbol = variable->symbol;
        char *text = symbol ? source_print_declaration(symbol->type, symbol->name) : NULL;

        if (!text || symbol->storage != STORAGE_AUTOMATIC || symbol->attributes) {
            printer->failed = true;
        } else {
            fprintf(printer->out, "%s%s", symbol->is_register ? "register " : "", text);
            print_pattern(printer, variable, variable->children[0] ? " = 0;" : ";");
        }
        free(text);
    }
}

static void expand(struct printer *printer, const struct source_node *node)
{
    const char *pattern = pattern_of(node);

    if (node->is_constant && node->kind != NODE_NAME && !pattern) {
        print_constant(printer, node);
    } else if (pattern) {
        print_pattern(printer, node, pattern);
    } else if (node->kind == NODE_BLOCK || node->kind == NODE_LIST) {
        print_list(printer, node, 0, "{ ", node->kind == NODE_LIST ? ", " : " ", " }");
    } else if (node->kind == NODE_CALL) {
        print_pattern(printer, node,
                      node->symbol && node->symbol->has_function_macro ? "(0)" : "0");
        print_list(printer, node, 1, "(", ", ", ")");
    } else if (node->kind == NODE_DECLARATION) {
        print_declaration(printer, node);
    } else if ((node->kind == NODE_CAST || node->kind == NODE_COMPOUND) && node->type->spelling) {
        fprintf(printer->out, "((%s)", node->type->spelling);
        print_pattern(printer, node, "0)");
    } else {
        printer->failed = true;
    }
}

static void print(struct printer *printer, const struct source_node *node)
{
    if (!node) {
        return;
    }

    char *text = printer->replace ? printer->replace(node, printer->context) : NULL;

    if (text) {
        fputs(text, printer->out);
        free(text);
    } else if (can_splice(printer, node)) {
        splice(printer, node);
    } else if (node->kind == NODE_BLOCK && node->range.is_exact &&
               node->range.file->text[node->range.begin] == '{') {
        splice_block(printer, node);
    } else {
        printer->failed |= has_directive(&node->range);
        expand(printer, node);
    }
}

char *source_print(const struct source_node *node, source_replacer *replace, void *context)
{
    char *text = NULL;
    size_t size;
    struct printer printer = {open_memstream(&text, &size), replace, context, false};

    if (!printer.out) {
        return NULL;
    }
    print(&printer, node);
    if (fclose(printer.out) != 0 || printer.failed) {
        free(text);
        return NULL;
    }
    return text;
}
