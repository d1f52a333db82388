/* What the passes for irregular references gain, and what they leave alone. */
#include <stdlib.h>
#include <string.h>

#include "greatest.h"
#include "tests/support/json.h"
#include "tests/support/shell.h"

#define WORKLOAD "-DPICOLIBC_INTEGER_PRINTF_SCANF firmware/workloads/%s.c $SCRATCH/support.a "

static struct outcome optimize(const char *arguments)
{
    return shell("spmkit optimize %s -o $SCRATCH/fit.elf --json $SCRATCH/fit.json", arguments);
}

static double figure(const char *name)
{
    return number_at(scratch_json("fit.json"), name);
}

TEST comes_within_five_percent_of_handwritten(const char *workload)
{
    double handwritten =
        atof(shell("awk '/^%s.elf .* handwritten / { print $4 }' sim/baseline.txt", workload).out);
    struct outcome run = optimize(formatted(WORKLOAD "--only gather,ahead --effort 0.1", workload));

    ASSERT_EQm(run.err, 0, run.status);
    ASSERT_LT(figure("cycles"), 1.05 * handwritten);
    PASS();
}

TEST markov_beats_its_control(const char *workload, const char *options, const char *remark)
{
    struct outcome run =
        optimize(formatted(WORKLOAD "--only markov --effort 0.2 --config a1 --set spm.block=256 "
                                    "--set markov.scheme=0 %s",
                           workload, options));

    ASSERT_CONTAINS(run.err, remark);
    ASSERT_GT(figure("speedup"), 1.02);
    PASS();
}

static const char *program(const char *loop)
{
    return scratch_file(
        "loop.c",
        formatted(
            "#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>\n"
            "enum { N = 1 << 17, COUNT = 6000 };\n"
            "struct item { struct item *next; int key, other[6]; } items[N], *some[COUNT], "
            "*buckets[N];\n"
            "int a[N], x[COUNT], rows[COUNT / 4 + 1], sum; unsigned char low[COUNT]; unsigned "
            "seed;\n"
            "static unsigned draw(void) { return (seed = seed * 1664525 + 1013904223) >> 15; }\n"
            "#define ADD_ALL() do { for (int i = 0; i < COUNT; i++) sum += a[x[i]]; } while (0)\n"
            "int main(int argc, char **argv) {\n"
            "    for (int i = 0; i < COUNT; i++) low[i] = x[i] = draw(), some[i] = items + draw(), "
            "rows[i / 4 + 1] = i + 1;\n"
            "    %s\n"
            "    printf(\"%%d\\n\", sum);\n}\n",
            loop));
}

struct gain {
    const char *options, *loop;
    double least_speedup;
};

static const struct gain gains[] = {
    {"--only gather",
     "for (int r = 0; r < COUNT / 4; r++) for (int k = rows[r]; k < rows[r + 1]; k++) sum += "
     "a[x[k]];",
     2},
    {"--only gather", "for (struct item **p = some; p < some + COUNT; p++) sum += (*p)->key;", 1.5},
    {"--only ahead", "for (int i = COUNT; i-- > 0;) sum += a[low[i] * 400 + x[i] % 400];", 1.5},
    {"--only ahead", "for (int i = 0; i < COUNT; i++) sum += a[draw()]++;", 2},
    {"--only ahead", "for (int i = 0; i < COUNT; i++) sum += a[(items[x[i]].key + 77 * i) % N];",
     2},
    {"--only ahead", "for (int i = 0; i < COUNT; i++) sum += a[rand() % N];", 1.5},
    {"--only ahead",
     "for (int i = 0; i < COUNT; i++) { struct item *p = items + draw(); sum += p->key + "
     "strlen((char *)(a + x[i])); }",
     2},
    /* An inner loop of several steps. */
    {"--only ahead",
     "for (int i = 0; i < COUNT; i++) { int at = x[i]; for (int k = i % 5 + 3; k; k--) at = (a[at] "
     "+ at * 5 + 7777) % N; sum += at; }",
     2},
    /* A search that picks one of two links at each node. */
    {"--only ahead",
     "for (int i = 0; i < N; i++) buckets[i] = items + i * 7919 % N, items[i].next = items + i * "
     "523 % N; "
     "for (int i = 0; i < 8 * COUNT; i++) { struct item *p = items + draw(); "
     "for (int k = 0; k < 4; k++) p = *(i >> k & 1 ? &p->next : buckets + (p - items)); sum += "
     "p->key; }",
     1.5},
    /* A rare extra draw puts the generator's shadow out of step, but not for long. */
    {"--only ahead",
     "for (int i = 0; i < COUNT; i++) { int at = draw(); if (a[at] == i % 1500 - 9) draw(); sum += "
     "at; }",
     1.5},
    {"--only alt-1 --config cache",
     "for (int i = 0; i < COUNT; i++) x[i] = 4 * i + x[i] % 99; for (int i = 0; i < COUNT; i++) "
     "sum += a[x[i]]++;",
     1.25},
    {"--only alt-2 --config cache", "for (int i = 0; i < COUNT; i++) sum += a[x[i]]++;", 2},
};

TEST speeds_its_pattern_up(const struct gain *gain)
{
    struct outcome run =
        optimize(formatted("%s --effort 0.1 %s", gain->options, program(gain->loop)));

    ASSERT_EQm(run.err, 0, run.status);
    ASSERT_CONTAINS(run.err, "loop.c:11: ");
    ASSERTm(run.out, figure("speedup") > gain->least_speedup);
    PASS();
}

TEST keeps_heap_objects_where_they_lie_in_their_blocks(void)
{
    struct outcome run = optimize(formatted(
        "--force --only ahead %s",
        program("for (int i = 0; i < COUNT; i++) sum += a[x[i]]; sum += (int)malloc(8) % 512;")));

    ASSERT_EQm(run.err, 0, run.status);
    ASSERT_CONTAINS(run.err, "ahead: applied");
    PASS();
}

static double cycles_on_large_input(const char *elf)
{
    shell("spmkit run --engine model --json $SCRATCH/fit.json $SCRATCH/%s -- 30000", elf);
    return figure("cycles");
}

/* The hot heap is the faster allocator, but it parts each entry from its value. */
TEST keeps_nothing_that_suits_only_a_small_input(void)
{
    const char *source = scratch_file(
        "pairs.c",
        "#include <stdlib.h>\n"
        "struct entry { int *value, key, count; };\n"
        "int main(int argc, char **argv) {\n"
        "    unsigned n = atoi(argv[1]), seed = 1; struct entry **all = malloc(4 * n);\n"
        "    for (unsigned i = 0; i < n; i++) all[i] = malloc(12), all[i]->value = calloc(1, 4);\n"
        "    for (unsigned i = 0; i < 4 * n; i++)\n"
        "        ++*all[(seed = seed * 1664525 + 1013904223) / 256 % n]->value;\n"
        "    return *all[0]->value < 0;\n}\n");

    ASSERT_CONTAINS(optimize(formatted("--only heap --train 1000 %s", source)).err,
                    "would lose on larger data");
    shell("spmkit cc %s -o $SCRATCH/plain.elf", source);
    ASSERT_LT(cycles_on_large_input("fit.elf"), 1.02 * cycles_on_large_input("plain.elf"));
    PASS();
}

/* The more neighbours it prefetches at once, the more registers it has to save. */
TEST prefetches_in_a_recursion_only_within_its_frame(void)
{
    const char *source = scratch_file(
        "walk.c",
        "#include <stdio.h>\n"
        "enum { N = 1 << 17 }; int next[4 * N], seen[N], left = 4000; char *low;\n"
        "static void walk(int at) {\n"
        "    seen[at] = 1; low = __builtin_frame_address(0);\n"
        "    for (int k = 0; k < 4; k++) { int to = (next[4 * at + k] + at * 77 + k * 4099 + 1) % "
        "N;\n"
        "        if (!seen[to] && !next[to] && k == 3 && left-- > 0) walk(to), seen[at]++; }\n}\n"
        "int main(void) { walk(0); printf(\"%d\\n\", (char *)__builtin_frame_address(0) - low); "
        "}\n");
    struct outcome run = optimize(formatted("--only ahead %s", source));
    const char *remarks = shell("cat $SCRATCH/fit.json").out;

    ASSERT_CONTAINS(run.err, "ahead: applied");
    ASSERT_CONTAINS(remarks, "it would give a recursion a larger stack frame");
    ASSERT_EQ(NULL, strstr(remarks, "it changes the results"));
    PASS();
}

static const char *const refusals[][3] = {
    {"gather", "ADD_ALL();", "it is part of a macro"},
    {"gather", "for (int i = 0; x[i] != 77 && i < rand(); i++) sum += a[x[i]];",
     "the range of its indices is not known"},
    {"ahead", "int i = 0; if (argc) goto in; for (; i < COUNT; i++) { in: sum += a[x[i]]; }",
     "a goto jumps into it"},
    {"alt-1", "ADD_ALL();", "it is part of a macro"},
};

TEST says_why_not(const char *const refusal[3])
{
    struct outcome run =
        optimize(formatted("--force --only %s %s", refusal[0], program(refusal[1])));

    ASSERT_CONTAINS(run.err, formatted("loop.c:11: %s: declined: ", refusal[0]));
    ASSERT_CONTAINS(run.err, refusal[2]);
    PASS();
}

GREATEST_MAIN_DEFS();

int main(int argc, char **argv)
{
    static const char *const workloads[] = {"spmv",   "mesh",  "molecules", "store",
                                            "filter", "water", "anneal"};

    GREATEST_MAIN_BEGIN();
    shell("riscv64-unknown-elf-ar rcs $SCRATCH/support.a "
          "build/firmware/rv32imc/workloads/support/*.o");
    for (size_t index = 0; index < sizeof workloads / sizeof *workloads; index++) {
        greatest_set_test_suffix(workloads[index]);
        RUN_TEST1(comes_within_five_percent_of_handwritten, workloads[index]);
    }
    RUN_TESTp(markov_beats_its_control, "spmv", "--set markov.follow=0",
              "markov: applied: train for");
    RUN_TESTp(markov_beats_its_control, "store", "", "markov: applied: predict with A");
    for (size_t index = 0; index < sizeof gains / sizeof *gains; index++) {
        RUN_TEST1(speeds_its_pattern_up, &gains[index]);
    }
    RUN_TEST(prefetches_in_a_recursion_only_within_its_frame);
    RUN_TEST(keeps_heap_objects_where_they_lie_in_their_blocks);
    RUN_TEST(keeps_nothing_that_suits_only_a_small_input);
    for (size_t index = 0; index < sizeof refusals / sizeof *refusals; index++) {
        RUN_TEST1(says_why_not, refusals[index]);
    }
    GREATEST_MAIN_END();
}
