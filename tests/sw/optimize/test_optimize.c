/* The driver of `spmkit optimize`: what it takes, what it refuses and what it writes. */
#include "greatest.h"
#include "tests/support/json.h"
#include "tests/support/shell.h"

#define IN_SCRATCH "cd $SCRATCH && "
#define OPTIMIZE IN_SCRATCH "spmkit optimize --only gather --effort 0.1 "

static const char sum_source[] = "#include \"sum.h\"\r\n"
                                 "unsigned table[WORDS];\r\n"
                                 "unsigned sum(const int *index, int count)\r\n"
                                 "{\r\n"
                                 "    unsigned total = __LINE__;\r\n"
                                 "    for (int i = 0; i < count; i++)\r\n"
                                 "        total += table[index[i]] += i;\r\n"
                                 "    return total + __LINE__ + sizeof __FILE__;\r\n"
                                 "}\r\n";

static const char main_source[] =
    "#include <stdio.h>\n#include <stdlib.h>\n#include <time.h>\n#include \"lib/sum.h\"\n"
    "int seed(void);\n"
    "int main(int argc, char **argv) {\n"
    "    int count = 0, *index;\n"
    "    unsigned random = seed();\n"
    "    if (argc < 2 || scanf(\"%d\", &count) != 1) return fputs(\"no count\\n\", stderr), 2;\n"
    "    if (count < 0) return *(volatile int *)0;\n"
    "    index = malloc(count * sizeof *index);\n"
    "    for (int i = 0; i < count; i++) index[i] = (random = random * 69069 + 1) >> 14;\n"
    "    FILE *file = fopen(argv[1], \"w\");\n"
    "    fprintf(file, \"%u\\n\", sum(index, count));\n"
    "    fclose(file);\n"
    "    if (argc > 2) printf(\"%ld %p\\n\", (long)clock(), *argv[2] == 'p' ? index : 0);\n"
    "    return argc > 2 ? 3 : 0;\n"
    "}\n";

#define SOURCES "-std=c99 main.c lib/sum.c seed.S "

TEST keeps_the_results_and_saves_cycles_on_another_input(void)
{
    const char *sums = shell(IN_SCRATCH "cksum main.c lib/*").out;
    struct outcome run = shell(OPTIMIZE SOURCES "-o fit.elf --train \"'out file' < count\" "
                                                "--json fit.json --html fit.html");
    json_t *report = scratch_json("fit.json");

    ASSERT_EQm(run.err, 0, run.status);
    ASSERT_CONTAINS(run.err, "lib/sum.c:6: gather: applied: gather table[index[i]]; saves ");
    ASSERT_CONTAINS(run.out, "fit.elf runs ");
    ASSERT_GT(number_at(report, "speedup"), 2);
    ASSERT_EQ(number_at(report, "cycles"), number_at(report, "runs/0/cycles"));
    ASSERT_CONTAINS(file_contents(scratch_path("fit.html"), NULL), "<svg");
    ASSERT_STR_EQ(sums, shell(IN_SCRATCH "cksum main.c lib/*").out);
    ASSERT_EQ(1, shell(IN_SCRATCH "test -e 'out file'").status);

    ASSERT_EQ(0, shell(IN_SCRATCH "spmkit cc " SOURCES "-o plain.elf && for p in plain fit; do "
                                  "echo 5003 | spmkit run -q --engine model --json $p.json $p.elf "
                                  "-- $p.txt; done && cmp plain.txt fit.txt")
                     .status);
    ASSERT_LT(2 * number_at(scratch_json("fit.json"), "cycles"),
              number_at(scratch_json("plain.json"), "cycles"));
    PASS();
}

TEST takes_objects_archives_and_option_files(void)
{
    scratch_file("options", "-I lib 'main.c' -L. -lseed");

    struct outcome run = shell(
        IN_SCRATCH "spmkit cc -c seed.S && riscv64-unknown-elf-ar rcs libseed.a "
                   "seed.o && cp lib/sum.c lib/sum.txt && " OPTIMIZE
                   "-MMD -s -march=rv32imc @options -x c lib/sum.txt -ofit.elf -- out < count");
    ASSERT_EQm(run.err, 0, run.status);
    ASSERT_CONTAINS(run.err, "lib/sum.txt:6: gather: applied");
    PASS();
}

TEST replays_input_and_clocks_and_keeps_an_exit_code(void)
{
    struct outcome run = shell(IN_SCRATCH "cat count | spmkit optimize --only gather " SOURCES
                                          "-o fit.elf --train 'out clock'");

    ASSERT_EQm(run.err, 0, run.status);
    ASSERT_CONTAINS(run.err, "exited with status 3");
    ASSERT_CONTAINS(run.err, "gather: applied");
    PASS();
}

TEST drops_a_change_that_alters_the_output(void)
{
    struct outcome run = shell(OPTIMIZE SOURCES "-o fit.elf --train 'out pointer < count'");

    ASSERT_EQm(run.err, 0, run.status);
    ASSERT_CONTAINS(run.err, "it changes the results: standard output differs");
    ASSERT_CONTAINS(run.out, "no change was kept");
    PASS();
}

TEST stops_with(const char *arguments, const char *cause)
{
    struct outcome run = shell(OPTIMIZE "%s < /dev/null", arguments);

    ASSERT_IN_RANGE(124.5, run.status, 0.5);
    ASSERT_CONTAINS(run.err, cause);
    ASSERT_EQ(1, shell(IN_SCRATCH "test -e bad.elf").status);
    ASSERT_STR_EQ(main_source, file_contents(scratch_path("main.c"), NULL));
    PASS();
}

static const char *const mistakes[][2] = {
    {SOURCES "-o bad.elf --train out", "no count\nspmkit: the training run 'out' failed"},
    {SOURCES "-o bad.elf --train 'out < negative'", "null access"},
    {SOURCES "-o bad.elf --train 'out < count' --max-cycles 900", "--max-cycles"},
    {SOURCES "-o bad.elf --train 'out < nothing'", "cannot read nothing"},
    {SOURCES "-o bad.elf --train \"it's\"", "quote is not closed"},
    {SOURCES "-o bad.elf --only gather,fast", "no pass 'fast'"},
    {SOURCES "-o bad.elf --trian=out", "there is no option --trian;"},
    {SOURCES "-o bad.elf --train 'out >log'", "cannot be redirected"},
    {SOURCES "-o bad.elf --json bad.elf", "bad.elf is the program"},
    {SOURCES "-o bad.elf --effort lots", "--effort cannot be"},
    {SOURCES "-o bad.elf --emit lib", "would write beside lib/sum.c"},
    {SOURCES "-c -o bad.elf", "cannot take -c"},
    {SOURCES "-o main.c", "main.c"},
    {SOURCES, "-o"},
    {"main.c -o bad.elf", "undefined reference to `s"},
    {"absent.c -o bad.elf", "cannot read absent.c"},
};

GREATEST_MAIN_DEFS();

int main(int argc, char **argv)
{
    GREATEST_MAIN_BEGIN();
    shell(IN_SCRATCH "mkdir lib && echo 9000 > count && echo -1 > negative");
    scratch_file("lib/sum.h", "enum { WORDS = 1 << 18 };\nunsigned sum(const int *, int);\n");
    scratch_file("lib/sum.c", formatted("\xef\xbb\xbf%s", sum_source));
    scratch_file("main.c", main_source);
    scratch_file("seed.S", ".globl seed\nseed: li a0, 7\nret\n");
    RUN_TEST(keeps_the_results_and_saves_cycles_on_another_input);
    RUN_TEST(takes_objects_archives_and_option_files);
    RUN_TEST(replays_input_and_clocks_and_keeps_an_exit_code);
    RUN_TEST(drops_a_change_that_alters_the_output);
    for (size_t index = 0; index < sizeof mistakes / sizeof *mistakes; index++) {
        RUN_TESTp(stops_with, mistakes[index][0], mistakes[index][1]);
    }
    GREATEST_MAIN_END();
}
