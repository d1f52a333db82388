#include <stdbool.h>

#include "greatest.h"
#include "tests/support/json.h"
#include "tests/support/shell.h"

/* Each function's loop runs 40 times. */
static const char program[] =
    "#include <fcntl.h>\n"
    "#include <stdio.h>\n"
    "#include <unistd.h>\n"
    "#define ALONE __attribute__((noipa))\n"
    "struct { int data[1000], neighbour; } __attribute__((aligned(4096))) shared;\n"
    "int drifting[4096] __attribute__((aligned(4096))), out[64];\n"
    "char loaded[512] __attribute__((aligned(4096)));\n"
    "ALONE int scalar(int x) { for (int i = 0; i < 300; i++) x = x * x + i; return x; }\n"
    "ALONE int fresh(int x) { for (int i = 0; i < 300; i++) x = x * x + i; return x; }\n"
    "ALONE int crowded(int *p) { for (int i = 0; i < 1000; i++) if (p[i]) return i; return 0; }\n"
    "ALONE int partly(void) { int s = 0; for (int i = 0; i < 4096; i++) s += drifting[i];\n"
    "    return s; }\n"
    "ALONE int from_file(void) { int s = 0; for (int i = 0; i < 512; i++) s = 3 * s + loaded[i];\n"
    "    return s; }\n"
    "ALONE void writes(int *p) { for (int i = 0; i < 64; i++) p[i] += i; }\n"
    "int main(void) {\n"
    "    int file = open(\"LICENSE\", O_RDONLY), sum = 0;\n"
    "    for (int round = 0; round < 40; round++) {\n"
    "        shared.neighbour = drifting[round * 100] = round + 1;\n"
    "        lseek(file, 300 + round, SEEK_SET), read(file, loaded, 64), writes(out);\n"
    "        sum += scalar(round % 4) + fresh(round) + crowded(shared.data) + partly();\n"
    "        sum += from_file();\n"
    "    }\n"
    "    printf(\"%d\\n\", sum);\n"
    "}\n";

static json_t *report;
static struct outcome profiled;

static json_t *loop_in(const char *function)
{
    size_t index;
    json_t *loop;

    json_array_foreach(json_at(report, "memo/loops"), index, loop)
    {
        if (strcmp(string_at(loop, "function"), function) == 0) {
            return loop;
        }
    }
    return NULL;
}

static double share(const char *function, const char *kind, int history, int sub_page_bytes,
                    bool aligned)
{
    size_t index;
    json_t *cell;

    json_array_foreach(json_at(loop_in(function), "memoizable"), index, cell)
    {
        if (number_at(cell, "history") == history &&
            number_at(cell, "sub_page_bytes") == sub_page_bytes &&
            json_is_true(json_at(cell, "aligned")) == aligned) {
            return number_at(cell, kind) / number_at(loop_in(function), "cycles");
        }
    }
    return -1;
}

TEST a_marked_program_prints_the_same(void)
{
    const char *source = scratch_file("loops.c", program);
    const char *plain = compile_firmware("plain", program, "");

    ASSERT_EQ(0, shell("spmkit optimize --mark-loops %s -o $SCRATCH/marked.elf", source).status);
    profiled = shell("spmkit profile --config ideal --json $SCRATCH/loops.json --html "
                     "$SCRATCH/loops.html $SCRATCH/marked.elf");
    report = scratch_json("loops.json");

    struct outcome unmarked = shell("spmkit profile %s", plain);

    ASSERT_STR_EQ(unmarked.out, profiled.out);
    ASSERT_CONTAINS(unmarked.err, "--mark-loops");
    ASSERT_CONTAINS(profiled.err, "loops.c:8 in scalar");
    ASSERT_CONTAINS(file_contents(scratch_path("loops.html"), NULL), "Memoizable loops");
    PASS();
}

TEST history_alignment_and_sub_page_size_show(void)
{
    ASSERT_EQ(40, number_at(loop_in("scalar"), "runs"));
    ASSERT_EQ(0, share("scalar", "whole_cycles", 2, 256, false));
    ASSERT_IN_RANGE(36.0 / 40, share("scalar", "whole_cycles", 4, 256, false), 0.001);
    ASSERT_EQ(0, share("crowded", "whole_cycles", 1, 256, false));
    ASSERT_IN_RANGE(39.0 / 40, share("crowded", "whole_cycles", 1, 256, true), 0.001);
    ASSERT_EQ(0, share("partly", "whole_cycles", 1, 256, true));
    ASSERT_IN_RANGE(39.0 / 40 * 63 / 64, share("partly", "part_cycles", 1, 256, true), 0.001);
    ASSERT_IN_RANGE(39.0 / 40 * 3 / 4, share("partly", "part_cycles", 1, 4096, true), 0.001);
    PASS();
}

TEST the_others_have_a_reason(void)
{
    ASSERT_STR_EQ("its scalar inputs do not repeat", string_at(loop_in("fresh"), "reason"));
    ASSERT_STR_EQ("what it reads changes between its runs",
                  string_at(loop_in("from_file"), "reason"));
    ASSERT_STR_EQ("it writes through a pointer", string_at(loop_in("writes"), "reason"));
    PASS();
}

GREATEST_MAIN_DEFS();

int main(int argc, char **argv)
{
    GREATEST_MAIN_BEGIN();
    RUN_TEST(a_marked_program_prints_the_same);
    RUN_TEST(history_alignment_and_sub_page_size_show);
    RUN_TEST(the_others_have_a_reason);
    GREATEST_MAIN_END();
}
