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

TEST says_why_it_leaves_a_loop_alone(void)
{
    static const char *const cases[][2] = {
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
        "int a[999], *p = a, rand(void); volatile int device; "
        "extern int same[999] __attribute__((alias(\"a\"))), label[] __asm__(\"a\"); "
        "int main(int n) { int i;\n";

    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        source = formatted("%s%s\n", source, cases[i][0]);
    }

    const char *remarks =
        build(scratch_file("left.c", formatted("%sout: return 0; }\n", source)), "--force");

    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        ASSERT_CONTAINS(remarks, formatted("left.c:%zu: tile: declined: %s", i + 2, cases[i][1]));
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
    RUN_TEST1(moves_what_the_estimator_says, "$ROOT/sim/estimate/coder_[mp]*.c");
    RUN_TEST1(moves_what_the_estimator_says, "$ROOT/sim/estimate/coder_[ml]*.c");
    RUN_TEST(beats_the_cache);
    RUN_TEST(checks_pointers_as_it_runs);
    RUN_TEST(runs_the_original_while_the_buffer_is_held);
    RUN_TEST(says_why_it_leaves_a_loop_alone);
    for (uint32_t seed = 0; seed < (seeds ? strtoul(seeds, NULL, 10) : 2); seed++) {
        RUN_TEST1(keeps_the_results_of_random_nests, seed);
    }
    GREATEST_MAIN_END();
}
