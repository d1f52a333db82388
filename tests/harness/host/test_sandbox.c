/* The program runs in $SCRATCH/work. Beside that lie work-other/secret and work-other/second. */
#include "greatest.h"
#include "tests/support/shell.h"

static const char source[] =
    "#include <errno.h>\n#include <stdio.h>\n"
    "int main(void) {\n"
    "    char verb[8], path[256], other[256];\n"
    "    scanf(\"%s %s %s\", verb, path, other);\n"
    "    int failed = *verb == 'd' ? remove(path) : *verb == 'm' ? rename(path, other)\n"
    "                                                             : !fopen(path, verb);\n"
    "    return !failed ? 0 : errno == EACCES ? 13 : 1;\n"
    "}\n";

enum {
    ALLOWED = 0,
    FAILS = 1,
    REFUSED = 13
};

static const struct attempt {
    const char *request; /* r, w, d(elete) or m(ove), and its paths */
    const char *options, *arguments;
    int status;
} attempts[] = {
    {"r sub/../inside", "", "", ALLOWED},
    {"w $SCRATCH/work/sub/new", "", "", ALLOWED},
    {"r link-inside", "", "", ALLOWED},
    {"w /dev/null", "", "", ALLOWED},
    {"r sub/none", "", "", FAILS},
    {"r ../work-other/secret", "", "", REFUSED},
    {"w $SCRATCH/work-other/secret", "", "", REFUSED},
    {"w ../work-other/new", "", "", REFUSED},
    {"r link-file", "", "", REFUSED},
    {"r link-folder/secret", "", "", REFUSED},
    {"w link-folder/../new", "", "", REFUSED},
    {"w link-dangling", "", "", REFUSED},
    {"d link-folder/secret", "", "", REFUSED},
    {"d link-file", "", "", ALLOWED},
    {"m inside ../work-other/secret", "", "", REFUSED},
    {"m ../work-other/secret mine", "", "", REFUSED},
    {"r ../work-other/secret", "", "../work-other/secret", ALLOWED},
    {"r ../work-other/secret", "", "--input=../work-other/secret", ALLOWED},
    {"w ../work-other/named", "", "-o../work-other/named", ALLOWED},
    {"r ../work-other/second", "", "../work-other/secret", REFUSED},
    {"r ../work-other/secret", "", "../work-other", REFUSED},
    {"m ../work-other mine", "", "../work-other", FAILS},
    {"r link-folder/second", "--dir ../work-other", "", ALLOWED},
    {"w ../new", "--dir ../work-other", "", REFUSED},
};

TEST decides(const struct attempt *attempt)
{
    shell("cd \"$SCRATCH\" && rm -rf work work-other && mkdir -p work/sub work-other && "
          "echo kept | tee work/inside work-other/secret >work-other/second && cd work && "
          "ln -s inside link-inside && ln -s ../work-other/secret link-file && "
          "ln -s ../work-other link-folder && ln -s ../work-other/new link-dangling");
    struct outcome run =
        shell("cd \"$SCRATCH/work\" && echo %s | spmkit run --config ideal %s ../try.elf -- %s",
              attempt->request, attempt->options, attempt->arguments);

    ASSERT_EQm(attempt->request, attempt->status, run.status);
    ASSERT_EQm(run.err, attempt->status == REFUSED, strstr(run.err, "--dir") != NULL);
    ASSERT_STR_EQ("kept\n", file_contents(scratch_path("work-other/secret"), NULL));
    ASSERT_EQ(0, shell("cd \"$SCRATCH\" && test ! -e new -a ! -e work-other/new").status);
    PASS();
}

GREATEST_MAIN_DEFS();

int main(int argc, char **argv)
{
    GREATEST_MAIN_BEGIN();
    compile_firmware("try", source, "");
    for (size_t i = 0; i < sizeof attempts / sizeof *attempts; i++) {
        RUN_TEST1(decides, &attempts[i]);
    }
    GREATEST_MAIN_END();
}
