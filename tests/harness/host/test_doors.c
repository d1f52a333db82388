/* Semihosting and HTIF, through programs built without spmkit's runtime. */
#include "greatest.h"
#include "tests/support/shell.h"

#define RUN "cd \"$SCRATCH\" && spmkit run --config ideal "
#define STOCK "--oslib=semihost --crt0=semihost"

TEST stock_picolibc_runs(void)
{
    const char *program = compile_firmware(
        "stock",
        "#include <errno.h>\n#include <semihost.h>\n#include <stdio.h>\n#include <time.h>\n"
        "int main(int argc, char **argv) {\n"
        "    for (int i = 0; i < argc; i++) printf(\"[%s]\", argv[i]);\n"
        "    FILE *file = fopen(\"out.txt\", \"w+\");\n"
        "    fputs(\"12 345\", file); fseek(file, -3, SEEK_END);\n"
        "    int number = 0; fscanf(file, \"%d\", &number); fclose(file);\n"
        "    file = fopen(\"out.txt\", \"r+\"); fputc('9', file); fclose(file);\n"
        "    printf(\" %d %d\", number, !fopen(\"none\", \"r\") && errno == ENOENT);\n"
        "    printf(\" %c %d\", getchar(), sys_semihost_rename(\"out.txt\", \"new.txt\"));\n"
        "    printf(\" %d %d\", sys_semihost_system(\"touch ran\"), time(0) == 1577836800);\n"
        "    sys_semihost_write(sys_semihost_open(\":tt\", SH_OPEN_A), \"err\", 3);\n"
        "    sys_semihost_write0(\" end\");\n"
        "    return 42;\n"
        "}\n",
        STOCK);
    scratch_file("input", "x");
    struct outcome run = shell(RUN "%s -- one two <input", program);

    ASSERT_STR_EQ("[program-name][one][two] 345 1 x 0 -1 1 end", run.out);
    ASSERT_EQ(run.err, strstr(run.err, "err"));
    ASSERT_EQ(42, run.status);
    ASSERT_STR_EQ("92 345", file_contents(scratch_path("new.txt"), NULL));
    ASSERT_NEQ(0, shell("test -e \"$SCRATCH/ran\"").status);
    PASS();
}

TEST semihosted_input_does_not_hang_at_its_end(void)
{
    const char *program = compile_firmware(
        "reader", "#include <stdio.h>\nint main(void) { while (getchar() != EOF) {} }", STOCK);
    struct outcome run = shell(RUN "%s </dev/null", program);

    ASSERT_EQ(125, run.status);
    ASSERT_CONTAINS(run.err, "past the end of standard input");
    PASS();
}

TEST htif_serves(const char *statements, const char *output, int status)
{
    const char *program =
        compile_firmware("htif",
                         formatted("#include <stdint.h>\n"
                                   "volatile uint64_t tohost, fromhost, block[8];\n"
                                   "#define HALF ((volatile uint32_t *)&tohost)\n"
                                   "int main(void) { (void)fromhost; %s; for (;;) {} }\n",
                                   statements),
                         "-fno-strict-aliasing");
    struct outcome run = shell(RUN "--max-cycles 10000000 %s", program);

    ASSERT_STR_EQ(output, run.out);
    ASSERT_EQ_FMT(status, run.status, "%d");
    PASS();
}

GREATEST_MAIN_DEFS();

int main(int argc, char **argv)
{
    GREATEST_MAIN_BEGIN();
    RUN_TEST(stock_picolibc_runs);
    RUN_TEST(semihosted_input_does_not_hang_at_its_end);
    RUN_TESTp(htif_serves, "tohost = 1", "", 0);
    RUN_TESTp(htif_serves, "HALF[0] = 7", "", 3);
    RUN_TESTp(htif_serves, "for (;;) HALF[0] = 9", "", 4);
    RUN_TESTp(htif_serves, "tohost = 256 << 1 | 1", "", 255);
    RUN_TESTp(htif_serves,
              "HALF[0] = 'a'; HALF[1] = 0x01010000; while (tohost) {} "
              "HALF[1] = 0x01010000; HALF[0] = 'c'; tohost = 1",
              "ac", 0);
    RUN_TESTp(htif_serves,
              "block[0] = 64; block[1] = 1; block[2] = (int32_t)\"text\"; block[3] = 4; "
              "tohost = (uintptr_t)block; while (!fromhost) {} tohost = block[0] << 1 | 1",
              "text", 4);
    GREATEST_MAIN_END();
}
