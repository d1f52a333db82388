/* Sources and folders as real projects have them keep their meaning under `spmkit optimize`. */
#include "greatest.h"
#include "tests/support/shell.h"

#define IN_SCRATCH "cd $SCRATCH && "
#define RUN "spmkit run -q --engine model "
#define PRINT_SUM                                                                                  \
    "#include <stdio.h>\n#include <stdlib.h>\n"                                                    \
    "int table[40000], order[500];\n"                                                              \
    "int main(int argc, char **argv) {\n"                                                          \
    "    for (int i = 0; i < 500; i++) order[i] = i * 7919 % 40000;\n"                             \
    "    printf(\"%d\\n\", sum(atoi(argv[1])));\n"                                                 \
    "    return 0;\n}\n"

/* Trains on 500, and compares with the plain build on 7. */
TEST keeps_its_meaning(const char *options, const char *sources, const char *remark)
{
    struct outcome run =
        shell(IN_SCRATCH "spmkit cc %s -o plain.elf && spmkit optimize --force %s %s -o fit.elf "
                         "--train 500 && " RUN "fit.elf -- 7 > fit.txt",
              sources, options, sources);

    ASSERT_EQm(run.err, 0, run.status);
    ASSERT_CONTAINS(run.err, remark);
    ASSERT_STR_EQ(shell(IN_SCRATCH RUN "plain.elf -- 7").out,
                  file_contents(scratch_path("fit.txt"), NULL));
    PASS();
}

TEST each_folder_keeps_its_own_headers(void)
{
    shell(IN_SCRATCH "mkdir app lib board");
    scratch_file("app/config.h", "#define OWN 1\nstatic const char name[] = __FILE__;\n");
    scratch_file("board/config.h", "#define BOARD 20\n");
    scratch_file("lib/lib.h", "#include \"config.h\"\n#ifndef BOARD\n#define BOARD 300\n#endif\n");
    scratch_file("app/main.c", "#include \"lib.h\"\n # include \"config.h\"\n"
                               "extern int table[], order[];\n"
                               "static int sum(int n) {\n"
                               "    int total = n == 7 ? OWN + BOARD + 1000 * sizeof name : 0;\n"
                               "    for (int i = 0; i < n; i++) total += table[order[i]];\n"
                               "    return total;\n}\n" PRINT_SUM);
    CHECK_CALL(keeps_its_meaning("--only gather --emit out/fit", "-Ilib -Iboard app/main.c",
                                 "app/main.c:6: gather: applied"));
    ASSERT_CONTAINS(file_contents(scratch_path("out/fit/main.c"), NULL),
                    "#include \"lib.h\"\n # include \"../../app/config.h\"\n");
    ASSERT_FALSE(strstr(file_contents(scratch_path("out/fit/spm_fit.mk"), NULL), "-iquote"));
    PASS();
}

TEST a_macro_may_name_a_header(void)
{
    scratch_file("named.h", "extern int table[], order[];\n");
    scratch_file("named.c", "#define HEADER \"named.h\"\n#include HEADER\n"
                            "static int sum(int n) {\n"
                            "    int total = 0;\n"
                            "    for (int i = 0; i < n; i++) total += table[order[i]] + i;\n"
                            "    return total;\n}\n" PRINT_SUM);
    CHECK_CALL(keeps_its_meaning("--only gather", "named.c", "named.c:5: gather: applied"));
    PASS();
}

TEST an_extern_in_a_block_stays_there(void)
{
    scratch_file("old.c",
                 "static int at(i) { extern int table[], order[]; return table[order[i]]; }\n"
                 "static int sum(n) {\n"
                 "    int i, total = 0;\n"
                 "    for (i = 0; i < n; i++) total += at(i);\n"
                 "    { extern int table[], order[];\n"
                 "      for (i = 0; i < n; i++) total += table[order[i] ^ 64] + i; }\n"
                 "    return total;\n}\n" PRINT_SUM);
    CHECK_CALL(keeps_its_meaning("--only gather,ahead", "-w old.c", "old.c:6: ahead: applied"));
    PASS();
}

TEST a_register_has_no_address(void)
{
    scratch_file("held.c",
                 "extern int table[], order[];\n"
                 "static int sum(int n) {\n"
                 "    register struct { int step, total; } at = {n / 300, 0};\n"
                 "    for (int i = 0; i < n; i++) at.total += table[order[i * at.step]];\n"
                 "    for (int i = 0; i < n; i++) at.total += table[order[i]] + i;\n"
                 "    return at.total;\n}\n" PRINT_SUM);
    CHECK_CALL(keeps_its_meaning("--only gather,ahead", "held.c", "held.c:5: ahead: applied"));
    PASS();
}

TEST a_function_of_its_own_is_not_libm(const char *declaration)
{
    scratch_file("own.c", "extern int table[], order[];\n"
                          "double round(double at) { return order[(int)at + 1] = 5; }\n");
    scratch_file(
        "user.c",
        formatted("%s\nextern int table[], order[];\n"
                  "static int sum(int n) {\n"
                  "    for (int i = 0; i < n %% 499; i++) table[i] = order[i] + round(i);\n"
                  "    return table[3];\n}\n%s",
                  declaration, PRINT_SUM));
    CHECK_CALL(keeps_its_meaning("--only tile", "-fno-builtin user.c own.c",
                                 "user.c:4: tile: declined: it calls round"));
    PASS();
}

TEST preprocessor_lines_stay_with_their_loop(void)
{
    static const char *const heads[] = {
        "_Pragma(\"GCC unroll 2\") for (i = 0; i < n; i++) {",
        "if (n) _Pragma(\"GCC ivdep\")\nfor (i = 0; i < n; i++) {",
        "#include \"start.inc\"\nfor (i = 0; i < n; i++) {",
        "UNROLL for (i = 0; i < n; i++) {",
        "#pragma GCC unroll 2\n/* why */\nfor (i = 0; i < n; i++) {",
        "#ifdef OTHER\n#pragma unroll\n#else\n#pragma GCC ivdep\n#endif\nfor (i = 0; i < n; i++) {",
        "#ifndef OTHER\nfor (i = 0; i < n; i++) {\n#else\nwhile (n--) {\n#endif"};
    const char *source = "#define UNROLL _Pragma(\"GCC unroll 4\")\n"
                         "extern int table[], order[];\n"
                         "static int sum(int n) { int i, total = 0;\n"
                         "    for (i = 0; i < n; i++) total += order[i];\n";

    for (size_t i = 0; i < sizeof heads / sizeof *heads; i++) {
        source = formatted("%s%s\n    total += table[order[i]] + i; }\n", source, heads[i]);
    }
    scratch_file("start.inc", "total += 2;\n");
    scratch_file("lines.c", formatted("%s    return total;\n}\n%s", source, PRINT_SUM));
    CHECK_CALL(
        keeps_its_meaning("--only memo,tile,gather", "lines.c", "lines.c:5: gather: applied"));
    PASS();
}

TEST a_file_that_includes_itself_is_left_alone(void)
{
    scratch_file("self.c", "#ifdef TYPE\nstatic int sum(int n) {\n    TYPE total = 0;\n"
                           "    for (int i = 0; i < n; i++) total += table[order[i]] + i;\n"
                           "    return total;\n}\n"
                           "#else\n#define TYPE short\nextern int table[], order[];\n"
                           "#include __FILE__\n" PRINT_SUM "#endif\n");
    CHECK_CALL(keeps_its_meaning("--only gather", "self.c", "this file: it includes itself"));
    PASS();
}

#define GATHER_SUM(term)                                                                           \
    "extern int table[], order[];\nstatic int sum(int n) {\n    int total = 0;\n"                  \
    "    for (int i = 0; i < n; i++) total += table[order[i]] + " term ";\n"                       \
    "    return total;\n}\n" PRINT_SUM

TEST a_file_that_counts_is_left_alone(void)
{
    scratch_file("next.h", "#define NEXT __COUNTER__\n");
    scratch_file("counts.c", "#include \"next.h\"\n" GATHER_SUM("NEXT"));
    CHECK_CALL(keeps_its_meaning("--only gather,memo", "counts.c", "use __COUNTER__"));
    PASS();
}

TEST a_named_header_lets_no_namesake_in(void)
{
    shell(IN_SCRATCH "mkdir own far chip");
    scratch_file("own/setup.h", "#define OWN 1\n");
    scratch_file("chip/setup.h", "#define CHIP 20\n");
    scratch_file("far/far.h", "#include \"setup.h\"\n#ifndef CHIP\n#define CHIP 300\n#endif\n");
    scratch_file("own/own.c",
                 "#include \"far.h\"\n#define HEADER \"setup.h\"\n#include HEADER\n" GATHER_SUM(
                     "(n == 7 ? OWN + CHIP : 0)"));
    CHECK_CALL(keeps_its_meaning("--only gather", "-Ifar -Ichip own/own.c", "namesake"));
    PASS();
}

TEST the_map_is_that_of_the_result(void)
{
    scratch_file("empty.c", "int main(void) { for (volatile int i = 0; i < 9000; i++) {} }\n");

    struct outcome run =
        shell(IN_SCRATCH "spmkit optimize --only policy empty.c -Wl,-Map=fit.map -o fit.elf");

    ASSERT_CONTAINS(run.out, "no change was kept");
    ASSERT_FALSE(strstr(file_contents(scratch_path("fit.map"), NULL), "spm_fit_start"));
    PASS();
}

GREATEST_MAIN_DEFS();

int main(int argc, char **argv)
{
    GREATEST_MAIN_BEGIN();
    RUN_TEST(each_folder_keeps_its_own_headers);
    RUN_TEST(a_macro_may_name_a_header);
    RUN_TEST(an_extern_in_a_block_stays_there);
    RUN_TEST(a_register_has_no_address);
    RUN_TEST1(a_function_of_its_own_is_not_libm, "#include <math.h>");
    RUN_TEST1(a_function_of_its_own_is_not_libm, "double round(double);");
    RUN_TEST(preprocessor_lines_stay_with_their_loop);
    RUN_TEST(a_file_that_includes_itself_is_left_alone);
    RUN_TEST(a_file_that_counts_is_left_alone);
    RUN_TEST(a_named_header_lets_no_namesake_in);
    RUN_TEST(the_map_is_that_of_the_result);
    GREATEST_MAIN_END();
}
