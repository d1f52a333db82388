#include "greatest.h"
#include "json.h"
#include "shell.h"

#define FIGURE_1 "--function kernel $ROOT/sim/estimate/figure1_a.c $ROOT/sim/estimate/figure1_b.c"
#define CODERS "--function encode $ROOT/sim/estimate/coder_plain.c $ROOT/sim/estimate/coder_local.c"

static json_t *result;

static struct outcome estimate(const char *arguments)
{
    struct outcome outcome =
        shell("cd $SCRATCH && rm -f out.json && spmkit estimate --json out.json %s", arguments);

    result = scratch_json("out.json");
    return outcome;
}

static struct outcome estimate_text(const char *source, const char *options)
{
    scratch_file("f.c", source);
    return estimate(formatted("-f f f.c %s", options));
}

/* As "size:misses ...". */
static const char *pairs(const char *path, const char *size_key)
{
    const char *text = "";
    json_t *list = json_at(result, path);

    for (size_t i = 0; i < json_array_size(list); i++) {
        json_t *item = json_array_get(list, i);

        if (!json_is_false(json_object_get(item, "useful"))) {
            text = formatted("%s%s%.0f:%.0f", text, text[0] ? " " : "", number_at(item, size_key),
                             number_at(item, "misses"));
        }
    }
    return text;
}

static const char *curve(int version)
{
    return pairs(formatted("versions/%d/pareto", version), "size_bytes");
}

TEST gives_the_papers_figure_1(void)
{
    ASSERT_CONTAINS(estimate(FIGURE_1).out, "figure1_a.c: it is dominated by");
    ASSERT_EQ(6000, number_at(result, "versions/0/accesses"));
    ASSERT_STR_EQ("1:1000 10:100 1:1000 10:100 100:100", pairs("versions/0/copies", "size"));
    ASSERT_STR_EQ("1:1000 10:100", pairs("versions/1/copies", "size"));
    ASSERT_STR_EQ("0:6000 4:2000 40:200 400:100", curve(0));
    ASSERT_STR_EQ("0:6000 4:1000 40:100", curve(1));
    ASSERT(json_is_true(json_at(result, "versions/0/dominated")));
    ASSERT(json_is_false(json_at(result, "versions/1/dominated")));

    estimate("--no-sharing " FIGURE_1);
    ASSERT_STR_EQ("0:6000 4:4000 8:2000 44:1100 80:200 400:100", curve(0));
    PASS();
}

TEST takes_energy_from_the_table(void)
{
    estimate("--set energy.sram_8k=7 --set energy.sram_32k=7 --set energy.sram_1m=7 "
             "--set energy.offchip=1000 --layers 4,1K " FIGURE_1);
    ASSERT_EQ(6000 * 1000, number_at(result, "versions/1/pareto/0/energy_pj"));
    ASSERT_EQ(6100 * 7 + 100 * 1000, number_at(result, "versions/1/pareto/2/energy_pj"));
    ASSERT_EQ(7000 * 7 + 1100 * 7 + 100 * 1000,
              number_at(result, "versions/1/hierarchies/0/energy_pj"));
    ASSERT_EQ(40, number_at(result, "versions/1/best_size_bytes"));
    PASS();
}

TEST names_a_winner_for_each_size(void)
{
    scratch_file("small.c",
                 "char a[90]; int s; void f(void) {\n"
                 "for (int i = 0; i < 90; i++) for (int j = 0; j < 10; j++) s += a[i]; }");
    scratch_file("large.c",
                 "char a[10]; int s; void f(void) {\n"
                 "for (int i = 0; i < 80; i++) for (int j = 0; j < 10; j++) s += a[j]; }");
    ASSERT_CONTAINS(estimate("-f f small.c large.c").out, "From 1 B to below 10 B, small.c");
    ASSERT_STR_EQ("large.c", string_at(result, "winners/2/file"));
    ASSERT_EQ(10, number_at(result, "winners/2/from_bytes"));
    ASSERT(json_is_false(json_at(result, "versions/0/dominated")));
    PASS();
}

TEST shows_the_heuristics_gap(void)
{
    struct outcome outcome =
        estimate_text("char a[6], b[10]; int s; void f(void) { for (int i = 0; i < 10; i++) {\n"
                      "  for (int j = 0; j < 6; j++) s += a[j] + a[j] + a[j] + a[j];\n"
                      "  for (int j = 0; j < 10; j++) s += b[j] + b[9 - j] + b[j / 2]; } }",
                      "--no-sharing");

    ASSERT_CONTAINS(outcome.out, "An exact assignment gains most at");
    ASSERT_CONTAINS(pairs("versions/0/exact_pareto", "size_bytes"), " 11:70 ");
    ASSERT_FALSE(strstr(curve(0), " 11:70 "));
    PASS();
}

TEST computes_only_changed_chains(void)
{
    const char *source = "int a[50][50], b[60], s; void f(void) {\n"
                         "for (int i = 0; i < 50; i++) for (int j = 0; j < i; j++) s += a[j][i];\n"
                         "for (int i = 0; i < 50; i++) s += b[i] + b[i + ";

    scratch_file("one.c", formatted("%s1]; }", source));
    scratch_file("two.c", formatted("\n\n%s2]; }", source));
    estimate("-f f one.c two.c --no-incremental");

    const char *from_scratch = curve(1);

    ASSERT(json_is_true(json_at(result, "versions/1/arrays/a/recomputed")));
    ASSERT_CONTAINS(estimate("-f f one.c two.c").out, "chains of 1 of 2 arrays");
    ASSERT(json_is_false(json_at(result, "versions/1/arrays/a/recomputed")));
    ASSERT_STR_EQ(from_scratch, curve(1));
    PASS();
}

/* Each is the same 3-point window over 8 rows of 100. */
TEST reads_a_nest_however_it_is_written(const char *source)
{
    struct outcome outcome = estimate_text(source, "-p n=100 -D ROWS=8");

    ASSERTm(outcome.err, outcome.status == 0);
    ASSERT_CONTAINS(outcome.out, "All figures are exact");
    ASSERT_STR_EQ("0:2352 6:800", curve(0));
    PASS();
}

TEST reports_what_is_not_affine(void)
{
    struct outcome outcome =
        estimate_text("int x[9], at[9], w[3], s; void f(void) {\n"
                      "for (int i = 0; i < 9; i++) for (int j = 0; j < 3; j++)\n"
                      "  s += w[j] * x[at[i] + j]; }",
                      "");

    ASSERT_CONTAINS(outcome.out, "f.c:3: x[at[i] + j] is counted as off-chip");
    ASSERT_EQ(1, number_at(result, "versions/0/uncovered_references"));
    ASSERT_STR_EQ("0:81 4:63 16:39", curve(0));
    PASS();
}

TEST follows_unsigned_arithmetic(void)
{
    struct outcome outcome = estimate_text(
        "char a[99], b[7]; int s; void f(void) { for (unsigned i = 0; i < 20; i++) {\n"
        "  if (i + -5 < 10) s += a[i + -5];\n"
        "  s += b[i * 2654435761u % 7]; } }",
        "");

    ASSERT_CONTAINS(outcome.out, "f.c:3: b[i * 2654435761u % 7] is counted as off-chip");
    ASSERT_EQ(10 + 20, number_at(result, "versions/0/accesses"));
    PASS();
}

TEST refuses_with_a_line(const char *source, const char *options, const char *message)
{
    struct outcome outcome = estimate_text(source, options);

    ASSERT_EQ(125, outcome.status);
    ASSERT_CONTAINS(outcome.err, message);
    PASS();
}

static const char *deep_nest(int depth, int trips)
{
    const char *text = "int a[2]; void f(void) {\n";

    for (int i = 0; i < depth; i++) {
        text = formatted("%sfor (int i = 0; i < %d; i++)\n", text, trips);
    }
    return formatted("%sa[0]++; }", text);
}

static const char *many_references(int count)
{
    const char *text = "int a[9]; void f(void) {\n";

    for (int i = 0; i < count; i += 10) {
        text = formatted("%sa[0] = a[1] + a[2] + a[3] + a[4] + a[5] + a[6] + a[7] + a[8] + a[0];\n",
                         text);
    }
    return formatted("%s}", text);
}

/* Each function calls the next one so many times. */
static const char *call_tree(int depth, int calls)
{
    const char *text = "int a[2], s; void g0(void) { s++; }\n";

    for (int i = 1; i <= depth; i++) {
        text = formatted("%svoid g%d(void) {", text, i);
        for (int j = 0; j < calls; j++) {
            text = formatted("%s g%d();", text, i - 1);
        }
        text = formatted("%s }\n", text);
    }
    return formatted("%svoid f(void) { a[0] = 1; g%d(); }", text, depth);
}

TEST notes_what_is_past_its_reach(const char *source, const char *note)
{
    struct outcome outcome = estimate_text(source, "");

    ASSERT_EQm(outcome.err, 0, outcome.status);
    ASSERT(json_is_false(json_at(result, "versions/0/exact")));
    ASSERT_CONTAINS(string_at(result, "versions/0/notes/0/text"), note);
    PASS();
}

TEST has_an_exact_curve_up_to_32_copies(size_t count)
{
    const char *source = "void f(void) {";

    for (size_t i = 0; i < count; i++) {
        source = formatted("int a%zu[1];\n%s for (int i = 0; i < 9; i++) a%zu[0]++;", i, source, i);
    }
    estimate_text(formatted("%s }", source), "");
    ASSERT_EQ(count, json_array_size(json_at(result, "versions/0/pareto/1/copies")));
    ASSERT_EQ(count <= 32, json_array_size(json_at(result, "versions/0/exact_pareto")) > 0);
    PASS();
}

TEST prefers_the_localized_coder(void)
{
    const char *plain = shell("spmkit cc sim/estimate/coder_[mp]*.c -o $SCRATCH/plain.elf && "
                              "spmkit run --engine model $SCRATCH/plain.elf")
                            .out;
    const char *local = shell("spmkit cc sim/estimate/coder_[ml]*.c -o $SCRATCH/local.elf && "
                              "spmkit run --engine model $SCRATCH/local.elf")
                            .out;

    ASSERT_CONTAINS(plain, "first vector (-5, 2)");
    ASSERT_STR_EQ(plain, local);
    estimate("--html page.html " CODERS);
    ASSERT_CONTAINS(string_at(result, "best"), "coder_local.c");
    ASSERT_EQ(0, number_at(result, "versions/0/uncovered_references"));
    ASSERT_EQ(0, number_at(result, "versions/1/uncovered_references"));
    ASSERT_EQ(1024, number_at(result, "versions/0/energy/7/size_bytes"));
    ASSERT_GT(number_at(result, "versions/0/energy/7/energy_pj"),
              1.5 * number_at(result, "versions/1/energy/7/energy_pj"));
    ASSERT_CONTAINS(file_contents(scratch_path("page.html"), NULL), "<svg");
    PASS();
}

GREATEST_MAIN_DEFS();

int main(int argc, char **argv)
{
    static const char *const windows[] = {
        "typedef short row[100]; int f(int n, const row a[]) { int s = 0;\n"
        "  for (int y = 0; y < ROWS; y++) for (int x = n - 2; x > 0; x--)\n"
        "    s += a[y][x - 1] + a[y][x] + a[y][x + 1]; return s; }",
        "\357\273\277int f(unsigned n, short a[][n]) { int s = 0;\r\n"
        "  for (unsigned y = ROWS; y-- > 0;) for (unsigned x = 0; x != n; ++x) {\r\n"
        "    if (x == 0 || x + 1 >= n) continue; s += a[y][x - 1] + a[y][x] + a[y][x + 1]; }\r\n"
        "  return s; }\r\n",
        "int f(int n, short *a) { int s = 0; for (char y = 0; y < ROWS; y++) {\n"
        "  short *end = a + n - 2; do { s += a[0] + a[1] + a[2]; } while (++a < end); a += 2; }\n"
        "  return s; }",
        "static int near(short *p) { return p[-1] + *p + p[1]; }\n"
        "int n; short a[800]; int f(void) { int s = 0, y = 0;\n"
        "  while (y < ROWS) { for (int x = 1; x < n - 1; x++) s += near(&a[y * n + x]); y++; }\n"
        "  return s; }",
    };

    GREATEST_MAIN_BEGIN();
    RUN_TEST(gives_the_papers_figure_1);
    RUN_TEST(takes_energy_from_the_table);
    RUN_TEST(names_a_winner_for_each_size);
    RUN_TEST(shows_the_heuristics_gap);
    RUN_TEST(computes_only_changed_chains);
    for (size_t i = 0; i < sizeof windows / sizeof *windows; i++) {
        RUN_TEST1(reads_a_nest_however_it_is_written, windows[i]);
    }
    RUN_TEST(reports_what_is_not_affine);
    RUN_TEST(follows_unsigned_arithmetic);
    RUN_TESTp(refuses_with_a_line, "void f(void) {\n int x = ; }", "",
              "f.c:2: expected expression");
    RUN_TESTp(refuses_with_a_line, "\nvoid g(void) {}", "",
              "f.c:2: there is no function f; it defines g");
    RUN_TESTp(refuses_with_a_line, "void f(int n, int *a) {\n while (n-- > 0) a[n] = 0; }", "",
              "f.c:2: the value of n is not known");
    RUN_TESTp(refuses_with_a_line, "void f(void) {}", "-p m=1", "--param m: f reads no integer");
    RUN_TESTp(refuses_with_a_line, "", "-p m=1k", "--param takes NAME=NUMBER");
    RUN_TESTp(refuses_with_a_line, "", "--layers 4K,1K", "--layers takes growing sizes");
    RUN_TESTp(refuses_with_a_line, deep_nest(13, 2), "", "f.c:14: loops are nested more than 12");
    RUN_TESTp(refuses_with_a_line, deep_nest(4, 1000000), "", "f.c:5: the loop runs more than");
    RUN_TESTp(refuses_with_a_line, deep_nest(3, 999999), "",
              "f.c:5: the function makes more than 10^18");
    RUN_TESTp(refuses_with_a_line, many_references(2010), "", "f.c:202: there are more than 2000");
    RUN_TESTp(refuses_with_a_line, call_tree(12, 9), "", "takes more than 200000 steps");
    RUN_TESTp(refuses_with_a_line, "", "$(yes f.c | head -31)", "at most 31 versions");
    RUN_TESTp(notes_what_is_past_its_reach, call_tree(20, 1), "nested more than 15 deep");
    RUN_TESTp(notes_what_is_past_its_reach,
              "char a[2][2][2][2][2][2][2][2][2]; void f(void) { a[1][1][1][1][1][1][1][1][1]++; }",
              "counted as off-chip");
    RUN_TESTp(notes_what_is_past_its_reach,
              "int a[999]; void f(int *b) { for (int k = 0; k < 9; k++) { int v = b[k] & 255;\n"
              "for (int i = 0; i < 9; i++) a[v + i]++; } }",
              "depends on v, which is not affine");
    RUN_TEST1(has_an_exact_curve_up_to_32_copies, 32);
    RUN_TEST1(has_an_exact_curve_up_to_32_copies, 33);
    RUN_TEST(prefers_the_localized_coder);
    GREATEST_MAIN_END();
}
