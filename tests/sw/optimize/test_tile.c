#include <stdbool.h>
#include <stdlib.h>

#include "greatest.h"
#include "json.h"
#include "shell.h"
#include "tests/sw/optimize/random_tiles.h"

static struct outcome run(const char *options, const char *elf, const char *arguments)
{
    return shell("cd $SCRATCH && spmkit run --engine model --json run.json %s %s -- %s", options,
                 elf, arguments);
}

static double figure(const char *path)
{
    return number_at(scratch_json("run.json"), path);
}

/* Builds plain.elf and tiled.elf, and returns the remarks. */
static const char *build(const char *files, const char *options)
{
    struct outcome outcome = shell("cd $SCRATCH && spmkit cc -w %s -o plain.elf && "
                                   "spmkit optimize -w --only tile %s %s -o tiled.elf 2>&1",
                                   files, options, files);

    return outcome.status == 0 ? outcome.out
                               : formatted("it failed: %s%s", outcome.out, outcome.err);
}

/* The figures are then the tiled program's. */
TEST gives_the_same_output(const char *arguments)
{
    struct outcome plain = run("", "plain.elf", arguments), tiled = run("", "tiled.elf", arguments);

    ASSERTm(plain.err, plain.status == 0);
    ASSERTm(tiled.err, tiled.status == 0);
    ASSERT_STR_EQ(plain.out, tiled.out);
    PASS();
}

static double estimated_bytes(const char *remarks)
{
    static const char opening[] = "an estimated ";
    double total = 0;

    for (const char *line = remarks; (line = strstr(line, "tile: applied"));) {
        const char *digit = strstr(line, opening);
        double bytes = 0;

        line += strcspn(line, "\n");
        for (digit = digit && digit < line ? digit + strlen(opening) : " "; *digit != ' ';
             digit++) {
            bytes = *digit == ',' ? bytes : 10 * bytes + (*digit - '0');
        }
        total += bytes;
    }
    return total;
}

TEST moves_what_the_estimator_says(const char *files)
{
    const char *remarks = build(files, "--force");

    ASSERT_CONTAINS(remarks, "tile: applied");
    CHECK_CALL(gives_the_same_output(""));
    ASSERT_GT(figure("counters/copy_bytes"), 100000);
    ASSERT_IN_RANGE(1, estimated_bytes(remarks) / figure("counters/copy_bytes"), 0.01);
    PASS();
}

static json_int_t integer_in(const json_t *object, const char *key)
{
    return json_integer_value(json_object_get(object, key));
}

static const char *string_in(const json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key));
}

/* Whether a remark names it. Of two loops on a line, the outer one is tiled. */
static bool is_made(const json_t *copy, const json_t *copies, const char *remarks)
{
    const char *array = string_in(copy, "array");
    const char *end =
        strstr(remarks, formatted(" in the loop at line %lld,", integer_in(copy, "line")));
    const char *names = end ? memrchr(remarks, ':', (size_t)(end - remarks)) : NULL;
    const json_t *other;
    size_t index;

    json_array_foreach(copies, index, other)
    {
        if (integer_in(other, "line") == integer_in(copy, "line") &&
            integer_in(other, "depth") < integer_in(copy, "depth")) {
            return false;
        }
    }
    return names && !json_is_true(json_object_get(copy, "partial")) &&
           strstr(formatted("%.*s,", (int)(end - names), names),
                  formatted(" %.*s,", (int)strcspn(array, "."), array));
}

TEST moves_what_the_estimate_command_says(const char *coder)
{
    const char *path = formatted("$ROOT/sim/estimate/coder_%s.c", coder);

    shell("cd $SCRATCH && spmkit cc -c $ROOT/sim/estimate/coder_main.c && "
          "spmkit estimate --function encode --json estimate.json %s",
          path);

    const char *remarks = build(formatted("%s coder_main.o", path), "--force");
    const json_t *version =
        json_array_get(json_object_get(scratch_json("estimate.json"), "versions"), 0);
    const json_t *copies = json_object_get(version, "copies"), *copy;
    json_int_t bytes = 0;
    size_t index;

    json_array_foreach(copies, index, copy)
    {
        if (is_made(copy, copies, remarks)) {
            bytes += integer_in(copy, "misses") * integer_in(copy, "size_bytes") /
                     integer_in(copy, "size");
        }
    }
    CHECK_CALL(gives_the_same_output(""));
    ASSERT_GT(figure("counters/copy_bytes"), 100000);
    ASSERT_IN_RANGE(1, bytes / figure("counters/copy_bytes"), 0.01);
    ASSERT_IN_RANGE(1, estimated_bytes(remarks) / figure("counters/copy_bytes"), 0.01);
    PASS();
}

/* One of the tables fits. The larger has more accesses for its size. */
TEST follows_the_estimators_assignment(void)
{
    const char *remarks = build(
        scratch_file("two.c", "int small[5000], large[8000];\n"
                              "int main(void) { int sum = 0;\n"
                              "  for (int t = 0; t < 9; t++)\n"
                              "    for (int i = 0; i < 5000; i++) {\n"
                              "      sum += small[i] + large[i] * large[i + 3000] + large[i + 9];\n"
                              "      if (sum) break; }\n"
                              "  return sum; }\n"),
        "--force");

    ASSERT_CONTAINS(remarks, "applied: copy large in the loop at line 3, through 32 KiB");
    PASS();
}

TEST fetches_only_what_may_be_read_first(const char *condition, int copies)
{
    build(
        scratch_file("first.c", formatted("#include <stdio.h>\n"
                                          "int a[99][50] = {{1}, [98] = {2}}, sum;\n"
                                          "int main(void) {\n"
                                          "  for (int i = 0; i < 99; i++) {\n"
                                          "    if (%s) for (int j = 0; j < 50; j++) a[i][j] = j;\n"
                                          "    for (int j = 0; j < 50; j++) sum += a[i][j];\n"
                                          "    for (int j = 0; j < 50; j++) a[i][j] = sum; }\n"
                                          "  printf(\"%%d\\n\", a[98][0]); }\n",
                                          condition)),
        "--force");
    CHECK_CALL(gives_the_same_output(""));
    ASSERT_EQ(copies * 99 * 50 * 4, figure("counters/copy_bytes"));
    PASS();
}

TEST checks_that_two_rows_differ(void)
{
    const char *remarks = build(
        scratch_file("rows.c",
                     "#include <stdio.h>\n#include <stdlib.h>\n"
                     "int a[300][900] = {{1, 2, 3}};\n"
                     "int main(int argc, char **argv) { int i = atoi(argv[1]), k = argc - 2;\n"
                     "  for (int j = 1; j < 900; j++) a[i][j] = a[k][j - 1] + j;\n"
                     "  printf(\"%d\\n\", a[i][899]); }\n"),
        "--force --train 200");

    ASSERT_CONTAINS(remarks, "rows.c:5: tile: applied");
    CHECK_CALL(gives_the_same_output("299"));
    ASSERT_EQ(2 * 4 * 899, figure("counters/copy_bytes"));
    CHECK_CALL(gives_the_same_output("0"));
    ASSERT_EQ(0, figure("counters/copy_bytes"));
    PASS();
}

TEST beats_the_cache(void)
{
    const char *remarks = build("$ROOT/tests/sw/optimize/programs/nests.c", "--config cache");

    ASSERT_CONTAINS(remarks, "tile: applied");
    run("--config cache", "plain.elf", "");

    double cycles = figure("cycles");

    run("--config cache", "tiled.elf", "");
    ASSERT_LT(figure("cycles"), cycles / 2);
    PASS();
}

TEST checks_pointers_as_it_runs(void)
{
    const char *remarks =
        build(scratch_file("overlap.c",
                           "#include <stdio.h>\n#include <stdlib.h>\n"
                           "int data[9000];\n"
                           "void add(int *to, const int *from, const int *count)\n"
                           "{ for (int i = 0; i < *count; i++) to[i] = from[i] + 1; }\n"
                           "int main(int argc, char **argv) {\n"
                           "  data[atoi(argv[2])] = 3001;\n"
                           "  add(data + atoi(argv[1]), data + 10, data + atoi(argv[2]));\n"
                           "  printf(\"%d %d %d\\n\", data[2900], data[4050], data[6999]); }\n"),
              "--force --train '4000 0'");

    ASSERT_CONTAINS(remarks, "overlap.c:5: tile: applied");
    CHECK_CALL(gives_the_same_output("4000 0"));
    ASSERT_EQ(2 * 4 * 3001, figure("counters/copy_bytes"));
    CHECK_CALL(gives_the_same_output("11 0"));
    ASSERT_EQ(0, figure("counters/copy_bytes"));
    CHECK_CALL(gives_the_same_output("4000 4100")); /* the loop overwrites its own bound */
    ASSERT_EQ(0, figure("counters/copy_bytes"));
    PASS();
}

TEST runs_the_original_while_the_buffer_is_held(void)
{
    const char *remarks =
        build(scratch_file("held.c", "#include <stdio.h>\n"
                                     "void *spm_fit_acquire(size_t) __attribute__((weak));\n"
                                     "int data[4000];\n"
                                     "int main(int argc, char **argv) {\n"
                                     "  if (argc > 1 && spm_fit_acquire) spm_fit_acquire(32);\n"
                                     "  for (int i = 0; i < 4000; i++) data[i] += i;\n"
                                     "  printf(\"%d\\n\", data[3999]); }\n"),
              "--force");

    ASSERT_CONTAINS(remarks, "held.c:6: tile: applied");
    CHECK_CALL(gives_the_same_output(""));
    ASSERT_EQ(32000, figure("counters/copy_bytes"));
    CHECK_CALL(gives_the_same_output("held"));
    ASSERT_EQ(0, figure("counters/copy_bytes"));
    PASS();
}

TEST runs_the_original_without_a_way_to_copy(const char *system)
{
    build(scratch_file("far.c", "int data[4000];\n"
                                "int main(void) { for (int i = 0; i < 4000; i++) data[i] += i;\n"
                                "  return data[3999] != 3999; }\n"),
          "--force");
    ASSERT_EQ(0, run("", "tiled.elf", "").status);
    ASSERT_EQ(32000, figure("counters/copy_bytes"));
    ASSERT_EQ(0, run(system, "tiled.elf", "").status);
    ASSERT_EQ(0, figure("counters/copy_bytes"));
    PASS();
}

static const char *repeated(const char *text, int count)
{
    return count ? formatted("%s%s", text, repeated(text, count - 1)) : "";
}

TEST says_why_it_leaves_a_loop_alone(void)
{
    const char *const cases[][2] = {
        {"switch (n) { case 1: for (i = 0; i < n; i++) { case 2: a[i] = 0; } }",
         "a jump can enter it"},
        {"for (i = 0; i < n; i++) { a[i] = 0; __asm__(\"\"); }", "it has volatile, asm"},
        {formatted("for (i = 0; i < n; i++) a[i] = %s0;", repeated("a[i] + ", 200)),
         "it has more than 200 array references"},
        {"CLEAR;", "it is part of a macro"},
        {"for (i = 0; i < n; i++) if (a[i]) break;", "it can end early"},
        {"for (i = 0; i < n; i++) if (a[i]) goto out;", "it can end early"},
        {"for (i = 0; i < n; i++) if (a[i]) return 1;", "it can end early"},
        {"for (i = 0; i++ < n;) a[i] = 0;", "its condition has a side effect"},
        {"for (i = 0; a[i]; i++) a[i] = 0;", "its trips are not known"},
        {"for (i = 0; i < n; i++) a[i] = rand();", "it calls rand"},
        {"for (i = 0; i < n; i++) a[i] = device;", "it has volatile"},
        {"for (i = 0; i < n; i++) a[2 * i] = 0;", "a cannot be copied: what is written of it"},
        {"for (i = 0; i < n; i++) if (i & n) a[i] = 0;",
         "a cannot be copied: what is written of it"},
        {"for (i = 0; i < n; i++) p[a[i]] = 0;", "p[a[i]] could change p"},
        {"for (i = 1; i < n; i++) a[i] = same[i - 1];", "same may be another name"},
        {"for (i = 1; i < n; i++) a[i] = label[i - 1];", "label may be another name"},
    };
    const char *source =
        "#define CLEAR { for (i = 0; i < n; i++) a[i] = 0; }\n"
        "int a[999], *p = a, rand(void); volatile int device; "
        "extern int same[999] __attribute__((alias(\"a\"))), label[] __asm__(\"a\"); "
        "int main(int n) { int i;\n";

    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        source = formatted("%s%s\n", source, cases[i][0]);
    }

    const char *remarks =
        build(scratch_file("left.c", formatted("%sout: return 0; }\n", source)), "--force");

    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        ASSERT_CONTAINS(remarks, formatted("left.c:%zu: tile: declined: %s", i + 3, cases[i][1]));
    }
    PASS();
}

/* A small SRAM makes many tiles of these small nests. */
TEST keeps_the_results_of_random_nests(uint32_t seed)
{
    const char *system = seed % 2 ? "" : "--set spm.size=2K";
    FILE *source = fopen(scratch_path("random.c"), "w");
    double copied_bytes = 0;

    random_tiles_write(source, seed, 24);
    fclose(source);

    const char *remarks = build("random.c", formatted("--force --train 0 %s", system));

    ASSERT_CONTAINS(remarks, "tile: applied");
    for (int input = 1; input <= 4; input++) {
        const char *expected = run(system, "plain.elf", formatted("%d", input)).out;

        ASSERT_CONTAINS(expected, "23: ");
        ASSERT_STR_EQ(expected, run(system, "tiled.elf", formatted("%d", input)).out);
        copied_bytes += figure("counters/copy_bytes");
    }
    ASSERT_GT(copied_bytes, 0);
    PASS();
}

GREATEST_MAIN_DEFS();

int main(int argc, char **argv)
{
    const char *seeds = getenv("SEEDS");

    GREATEST_MAIN_BEGIN();
    RUN_TEST1(moves_what_the_estimator_says, "$ROOT/tests/sw/optimize/programs/nests.c");
    RUN_TEST1(moves_what_the_estimate_command_says, "plain");
    RUN_TEST1(moves_what_the_estimate_command_says, "local");
    RUN_TEST(follows_the_estimators_assignment);
    RUN_TESTp(fetches_only_what_may_be_read_first, "1", 1);
    RUN_TESTp(fetches_only_what_may_be_read_first, "sum < 0", 2);
    RUN_TEST(checks_that_two_rows_differ);
    RUN_TEST(beats_the_cache);
    RUN_TEST(checks_pointers_as_it_runs);
    RUN_TEST(runs_the_original_while_the_buffer_is_held);
    RUN_TEST1(runs_the_original_without_a_way_to_copy, "--set dma.queue=0");
    RUN_TEST1(runs_the_original_without_a_way_to_copy, "--set map.cacheable_last=0x7fffffff");
    RUN_TEST(says_why_it_leaves_a_loop_alone);
    for (uint32_t seed = 0; seed < (seeds ? strtoul(seeds, NULL, 10) : 2); seed++) {
        RUN_TEST1(keeps_the_results_of_random_nests, seed);
    }
    GREATEST_MAIN_END();
}
