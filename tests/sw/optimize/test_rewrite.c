#include "greatest.h"
#include "sw/optimize/rewrite.h"

static struct user_file file = {.path = (char[]){"a \"b\".c"}};

static struct span span_of(const char *part)
{
    size_t begin = (size_t)(strstr(file.text.bytes, part) - file.text.bytes);

    return (struct span){&file, begin, begin + strlen(part)};
}

static void load(const char *text)
{
    text_free(&file.text);
    text_add(&file.text, "%s", text);
}

TEST gives(struct edits *edits, const char *expected)
{
    struct text result = {0};

    ASSERT(edits_apply(edits, &file, &result));
    ASSERT_STR_EQ(expected, result.bytes);
    text_free(&result);
    edits_free(edits);
    PASS();
}

#define LINE(number) "#line " #number " \"a \\\"b\\\".c\"\n"

TEST insertions_nest_as_their_spans_do(void)
{
    struct edits edits = {0};

    load("x+y;z");
    edit_before(&edits, span_of("x"), "(");
    edit_after(&edits, span_of("x"), ")");
    edit_before(&edits, span_of("z"), "<");
    edit_replace(&edits, span_of("z"), "w");
    edit_before(&edits, span_of("x+y;"), "{");
    edit_after(&edits, span_of("x+y;"), "}");
    edit_before(&edits, span_of("x+y;"), "[");
    edit_after(&edits, span_of("x+y;"), "]");
    CHECK_CALL(gives(&edits, LINE(1) "{[(x)+y;]}<w"));
    PASS();
}

TEST lines_keep_their_numbers_in_any_file(void)
{
    struct edits edits = {0};

    load("\xef\xbb\xbf"
         "a\r\nb\r\tc d\ne f");
    edit_prelude(&edits, &file, "#include <x.h>");
    edit_prelude(&edits, &file, "#include <x.h>");
    edit_before(&edits, span_of("c"), "one\ntwo");
    edit_replace(&edits, span_of("d\ne"), "g");
    CHECK_CALL(gives(
        &edits, "#include <x.h>\n" LINE(1) "a\r\nb\r\tone\ntwo\n" LINE(3) "\tc g\n" LINE(4) "  f"));
    PASS();
}

TEST a_generated_file_keeps_its_own_numbering(void)
{
    struct edits edits = {0};

    load("#line 40 \"g\\\".y\"\r\n\r\nx\n # 7\ny");
    edit_before(&edits, span_of("x"), "\n");
    edit_after(&edits, (struct span){&file, 0, file.text.length}, "\n");
    CHECK_CALL(gives(&edits,
                     LINE(1) "#line 40 \"g\\\".y\"\r\n\r\n\n#line 41 \"g\\\".y\"\nx\n # 7\ny\n"
                             "#line 7 \"g\\\".y\"\n"));
    PASS();
}

TEST a_replacement_conflicts_only_with_edits_inside_it(void)
{
    struct edits replacement = {0}, around = {0}, inside = {0}, beside = {0};

    load("a b c d");
    edit_replace(&replacement, span_of("b c"), "x");
    edit_before(&around, span_of("b c"), "(");
    edit_after(&inside, span_of("c"), ")");
    edit_replace(&beside, span_of(" d"), "y");
    ASSERT_FALSE(edits_conflict(&around, &replacement));
    ASSERT_FALSE(edits_conflict(&beside, &replacement));
    ASSERT(edits_conflict(&inside, &replacement));
    ASSERT(edits_conflict(&replacement, &replacement));
    edits_free(&replacement);
    edits_free(&around);
    edits_free(&inside);
    edits_free(&beside);
    PASS();
}

GREATEST_MAIN_DEFS();

int main(int argc, char **argv)
{
    GREATEST_MAIN_BEGIN();
    RUN_TEST(insertions_nest_as_their_spans_do);
    RUN_TEST(lines_keep_their_numbers_in_any_file);
    RUN_TEST(a_generated_file_keeps_its_own_numbering);
    RUN_TEST(a_replacement_conflicts_only_with_edits_inside_it);
    GREATEST_MAIN_END();
}
