#include <stdlib.h>

#include "greatest.h"
#include "shell.h"
#include "sw/source/print.h"
#include "sw/source/source.h"

static struct source_parser *parser;
static struct source_unit *unit;
static struct source_error error;

/* Returns the function f. */
static const struct source_node *parse(const char *text)
{
    source_unit_destroy(unit);
    unit = source_parse(parser, scratch_file("unit.c", text), &error);
    return unit ? source_find_function(unit, "f") : NULL;
}

static const struct source_node *find(const struct source_node *root, enum source_node_kind kind,
                                      int skipped)
{
    SOURCE_FOR_EACH (node, root) {
        if (node->kind == kind && skipped-- == 0) {
            return node;
        }
    }
    abort();
}

static const char *exact_text(const struct source_node *node)
{
    const struct source_range *range = &node->range;

    return range->is_exact ? formatted("%.*s", (int)(range->end - range->begin),
                                       range->file->text + range->begin)
                           : "inexact";
}

TEST sees_what_gcc_sees(void)
{
    const struct source_node *f =
        parse("#include <stdint.h>\n#include <math.h>\n#include <spm.h>\n"
              "#if defined __clang__ || !defined __riscv_mul\n#error\n#endif\n"
              "int32_t f(char c, double x) { return sizeof(long) * SCALE + isnan(x); }\n");

    ASSERTm(error.message, f);
    ASSERT_STR_EQ("long", f->symbol->type->target->spelling);
    ASSERT_FALSE(f->children[0]->symbol->type->is_signed);
    ASSERT_EQ(4 * 7, find(f, NODE_BINARY, 1)->integer);
    PASS();
}

TEST finds_operators_and_loop_parts_in_macros(void)
{
    const struct source_node *f =
        parse("#define SHIFT(a, b) a << b\n"
              "#define UNTIL(c) for (; !(c);)\n"
              "#define STEP(s) for (;; s)\n"
              "void f(int i) { \"for (\"; UNTIL(i) STEP(i--) SHIFT(i, 2); }");

    ASSERTm(error.message, f);

    const struct source_node *const *outer = find(f, NODE_FOR, 0)->children;
    const struct source_node *const *inner = find(f, NODE_FOR, 1)->children;

    ASSERT(!outer[FOR_START] && outer[FOR_CONDITION]->op == OP_NOT && !outer[FOR_STEP]);
    ASSERT(!inner[FOR_START] && !inner[FOR_CONDITION] && inner[FOR_STEP]->op == OP_POST_DECREMENT);
    ASSERT_EQ(OP_SHIFT_LEFT, find(f, NODE_BINARY, 0)->op);
    PASS();
}

TEST marks_the_ranges_that_macros_blur(void)
{
    const struct source_node *f = parse("#define MAX(a, b) ((a) > (b) ? (a) : (b))\n"
                                        "#define PLUS_ONE + 1\n"
                                        "#define BOTH x = 2; x = 3\n"
                                        "void f(int x) { x = MAX(x, 0) /* ; */ ;\n"
                                        "  x = x PLUS_ONE; if (x) BOTH; }");

    ASSERTm(error.message, f);
    ASSERT_STR_EQ("x = MAX(x, 0) /* ; */ ;", exact_text(find(f, NODE_EXPRESSION, 0)));
    ASSERT_STR_EQ("MAX(x, 0)", exact_text(find(f, NODE_CONDITIONAL, 0)));
    ASSERT_STR_EQ("inexact", exact_text(find(f, NODE_BINARY, 0)));
    ASSERT_STR_EQ("x PLUS_ONE", exact_text(find(f, NODE_BINARY, 1)));
    ASSERT_STR_EQ("inexact", exact_text(find(f, NODE_BINARY, 1)->children[1]));
    ASSERT_STR_EQ("inexact", exact_text(find(f, NODE_IF, 0)));
    PASS();
}

TEST knows_types_and_uses(void)
{
    const struct source_node *f =
        parse("struct s { char c; union { short h; int w; }; };\n"
              "static int table[4], kept[4]; int g(int *) __attribute__((weak));\n"
              "int f(const double a[3][5], struct s *p) { kept[1]++; return g(table) + p->h + "
              "1[a][0]; }");

    ASSERTm(error.message, f);

    const struct source_symbol *a = f->children[0]->symbol, *kept = find(f, NODE_NAME, 0)->symbol;

    ASSERT_STR_EQ("const double (*)[5]", a->type->spelling);
    ASSERT_EQ(3, a->declared_type->length);
    ASSERT_EQ(a, source_named(find(f, NODE_INDEX, 2)->children[0]));
    ASSERT_EQ(32, find(f, NODE_MEMBER, 0)->field->offset_bits);
    ASSERT(kept->is_assigned && !kept->is_address_taken && kept->storage == STORAGE_STATIC);
    ASSERT(find(f, NODE_CALL, 0)->children[1]->symbol->is_address_taken);
    ASSERT(source_has_attribute(find(f, NODE_CALL, 0)->symbol, "weak"));
    PASS();
}

static char *rename_x(const struct source_node *node, void *context)
{
    return node->kind == NODE_NAME && !strcmp(node->symbol->name, "x") ? strdup(context) : NULL;
}

TEST prints_with_replacements_inside_macros(void)
{
    const struct source_node *f =
        parse("#define TWICE(a) (2u * (a))\n#define N 3\n"
              "int f(int x) { x += N; /* kept */ return(x) + TWICE(x); }");
    char name[] = "y";

    ASSERTm(error.message, f);

    char *text = source_print(source_body(f), rename_x, name);

    ASSERT_STR_EQ("{ y += N; /* kept */ return y + (((unsigned int)2) * y); }", text);
    free(text);
    PASS();
}

TEST names_the_line_of_an_error(void)
{
    ASSERT_FALSE(parse("int f(void)\n{\n  return 1 +;\n}\n"));
    ASSERT_CONTAINS(error.message, "unit.c:3: expected expression");
    ASSERT_FALSE(parse("\n#include \"absent.h\"\n"));
    ASSERT_CONTAINS(error.message, "unit.c:2: 'absent.h' file not found");
    PASS();
}

GREATEST_MAIN_DEFS();

int main(int argc, char **argv)
{
    GREATEST_MAIN_BEGIN();
    parser = source_parser_create((const char *const[]){"-D", "SCALE=7"}, 2, &error);
    if (!parser) {
        puts(error.message);
        return EXIT_FAILURE;
    }
    RUN_TEST(sees_what_gcc_sees);
    RUN_TEST(finds_operators_and_loop_parts_in_macros);
    RUN_TEST(marks_the_ranges_that_macros_blur);
    RUN_TEST(knows_types_and_uses);
    RUN_TEST(prints_with_replacements_inside_macros);
    RUN_TEST(names_the_line_of_an_error);
    GREATEST_MAIN_END();
}
