/* The passes' code means the same whatever macros a program has, and leaves recursions their stack.
 */
#include <stdlib.h>

#include "greatest.h"
#include "tests/support/shell.h"

#define IN_SCRATCH "cd $SCRATCH && "
#define RUN "spmkit run -q --engine model "

/* Each pass finds a loop here. All names have a capital, and so none is among the words below. */
#define LOOPS                                                                                      \
    "int printf(const char *, ...), atoi(const char *); double sin(double);\n"                     \
    "int aA[64][64], aB[64][64], aX[4096], aT[40000];\n"                                           \
    "struct sN { struct sN *mN; int mV; } aN[64];\n"                                               \
    "static int fFind(const struct sN *vP, int vK)\n"                                              \
    "{ for (; vP; vP = vP->mN) if (vP->mV == vK) return 1; return 0; }\n"                          \
    "int main(int vC, char **vV) { int vN = atoi(vV[1]), vS = 0, vI, vJ;\n"                        \
    "  for (vI = 0; vI < 4096; vI++) aX[vI] = vI * 7919 % 40000, aT[aX[vI]] = vI;\n"               \
    "  for (vI = 0; vI < 63; vI++) aN[vI].mN = aN + vI + 1, aN[vI].mV = vI;\n"                     \
    "  for (vI = 1; vI < vN; vI++) for (vJ = 0; vJ < vN; vJ++)\n"                                  \
    "    aA[vI][vJ] = aA[vI - 1][vJ] + aB[vI][vJ / 2] + vI;\n"                                     \
    "  for (vI = 0; vI < vN * 64; vI++) vS += aT[aX[vI]];\n"                                       \
    "  for (vI = 0; vI < vN * 64; vI++) vS += aX[vI] % 7;\n"                                       \
    "  printf(\"%d %d %d %d\\n\", vS, aA[9][9], fFind(aN, vN), (int)(99 * sin(vN))); return 0; "   \
    "}\n"

/* Trains on 50, and compares with the plain build on 33. */
TEST keeps_its_meaning(const char *options, const char *sources, const char *const *remarks)
{
    struct outcome run = shell(IN_SCRATCH "spmkit cc -w %s -o plain.elf && spmkit optimize -w "
                                          "--force %s %s -o fit.elf --train 50",
                               sources, options, sources);

    ASSERT_EQm(run.err, 0, run.status);
    for (; *remarks; remarks++) {
        ASSERT_CONTAINS(run.err, *remarks);
    }

    struct outcome plain = shell(IN_SCRATCH RUN "plain.elf -- 33");

    ASSERT_EQm(plain.err, 0, plain.status);
    ASSERT_STR_EQ(plain.out, shell(IN_SCRATCH RUN "fit.elf -- 33").out);
    PASS();
}

#define REMARKS(...) ((const char *const[]){__VA_ARGS__, NULL})

/* Makes a syntax error of each word of the passes' and the firmware's sources, comments included.
 */
static void define_all_words(void)
{
    shell(
        "cat sw/optimize/*.c sw/optimize/*/*.c firmware/include/*.h firmware/lib/*.c | "
        "grep -owE '[a-z][a-z0-9_]*|[A-Z][A-Z0-9_]*' | sort -u | grep -vxiE 'spm_.*|char|const|do|"
        "double|else|extern|float|for|goto|if|int|long|short|return|sizeof|static|struct|unsigned|"
        "void|while|volatile|defined|main|printf|atoi|sin' | sed 's/.*/#define & @/' "
        "> $SCRATCH/words.h");
}

TEST any_word_may_be_a_macro(const char *sources)
{
    ASSERT_CONTAINS(file_contents(scratch_path("words.h"), NULL), "#define first @\n");
    scratch_file("loops.c", LOOPS);
    scratch_file("late.c", "#include \"words.h\"\n" LOOPS);
    CHECK_CALL(keeps_its_meaning("--only alt-1,alt-2", sources,
                                 REMARKS("alt-1: applied", "alt-2: applied")));
    CHECK_CALL(
        keeps_its_meaning("--emit fitted", sources,
                          REMARKS("tile: applied", "in parts", "tracked structures", "* sin(vN)",
                                  "gather: applied", "ahead: applied", "markov: applied: train")));
    PASS();
}

TEST the_emitted_runtime_ignores_them(void)
{
    struct outcome run = shell(IN_SCRATCH "spmkit cc -w -include words.h -Ifitted -fsyntax-only "
                                          "fitted/spm_*.c");

    ASSERT_EQm(run.err, 0, run.status);
    PASS();
}

struct example {
    const char *macros, *code, *remark;
};

static const struct example examples[] = {
    {"#define END ;\n#define SUM s", "for (i = 0; i < n; i++) SUM += t[x[i]] + x[i] END",
     "part of a macro"},
    {"#define END ; s++;\n#define ADD(v) s += v", "for (i = 0; i < n; i++) ADD(t[x[i]]) END",
     "part of a macro"},
    {"#define x (x + 1)\n#define TWICE(v) (v + v)", "for (i = 0; i < n; i++) s += TWICE(x[i]);",
     "part of a macro"},
    {"#define half(v) half(v + 2)\n#define AT(i) half(x[i])", "for (i = 0; i < n; i++) s += AT(i);",
     "tile: applied"},
    {"#define t x", "for (i = 0; i < n; i++) s += look(i);", "memo: applied"},
    {"#define pair 1", "for (i = 0; i < n; i++) { q = p[i]; s += q.a; }", "cannot be rewritten"},
    {"#define static", "for (i = 0; i < n; i++) s += x[i];", "redefines the keyword static"},
};

TEST survives_its_macros(const struct example *example)
{
    scratch_file("odd.c",
                 formatted("#include <stdio.h>\n#include <stdlib.h>\n"
                           "int x[99] = {3, 5, 8, [33] = 13}, t[99] = {[3] = 7, 9, 11};\n"
                           "struct pair { int a, b; } p[99] = {{1, 2}}, q;\n"
                           "static int half(int v) { return v / 2; }\n"
                           "static int look(int i) { return t[x[i]]; }\n"
                           "%s\nint main(int argc, char **argv) {\n"
                           "  int n = atoi(argv[1]), s = 0, i;\n  %s\n  printf(\"%%d\\n\", s); }\n",
                           example->macros, example->code));
    CHECK_CALL(
        keeps_its_meaning("--only tile,memo,gather,ahead", "odd.c", REMARKS(example->remark)));
    PASS();
}

/* It prints the stack that its deepest level has used. */
TEST a_recursion_keeps_its_frames(void)
{
    scratch_file("back.c", "int outside(int); int back(int n) { return outside(n); }\n");
    scratch_file(
        "deep.c",
        "#include <stdio.h>\n#include <stdlib.h>\n"
        "int a[99] = {5}, back(int), pointed(int), (*volatile next)(int) = pointed; char *low;\n"
        "static int leaf(int s) {\n  for (int i = 0; i < 99; i++) s += a[i] % 3;\n  return s; }\n"
        "__attribute__((noinline)) int apart(int s) {\n"
        "  for (int i = 0; i < 99; i++) s += a[i] % 5;\n  return s; }\n"
        "int outside(int n) { int s = n ? back(n - 1) : (low = __builtin_frame_address(0), 0);\n"
        "  for (int i = 0; i < 99; i++) s += a[i] % 7;\n  return s; }\n"
        "int pointed(int n) { int s = n ? next(n - 1) : outside(99);\n"
        "  for (int i = 0; i < 99; i++) s += a[i] % 9;\n  return s; }\n"
        "static int odd(int);\n"
        "static int even(int n) { return n ? leaf(odd(n - 1)) : pointed(99); }\n"
        "static int odd(int n) { int s = apart(even(n));\n"
        "  for (int i = 0; i < 99; i++) s += a[i] % 11;\n  return s; }\n"
        "int main(int argc, char **argv) { int s = even(100 * atoi(argv[1]));\n"
        "  printf(\"%d %d\\n\", s, (char *)__builtin_frame_address(0) - low); }\n");
    shell(IN_SCRATCH "spmkit cc -c back.c");
    CHECK_CALL(keeps_its_meaning(
        "--only tile,memo", "deep.c back.o",
        REMARKS("deep.c:5: tile: declined: leaf is not noinline", "deep.c:8: tile: applied",
                "deep.c:8: memo: applied", "deep.c:11: tile: declined: outside may recurse",
                "deep.c:14: tile: declined: pointed may recurse",
                "deep.c:19: memo: declined: loop left alone: odd may recurse")));
    PASS();
}

GREATEST_MAIN_DEFS();

int main(int argc, char **argv)
{
    GREATEST_MAIN_BEGIN();
    define_all_words();
    RUN_TEST1(any_word_may_be_a_macro, "late.c -lm");
    RUN_TEST1(any_word_may_be_a_macro, "-include words.h loops.c -lm");
    RUN_TEST(the_emitted_runtime_ignores_them);
    for (size_t index = 0; index < sizeof examples / sizeof *examples; index++) {
        RUN_TEST1(survives_its_macros, &examples[index]);
    }
    RUN_TEST(a_recursion_keeps_its_frames);
    GREATEST_MAIN_END();
}
