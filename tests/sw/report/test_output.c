/* A full disk or a kill must leave each command's earlier results as they were. */
#include <unistd.h>

#include "greatest.h"
#include "sw/wave/whole.h"
#include "tests/support/shell.h"

static const char source[] =
    "#include <stdlib.h>\n"
    "int *volatile cell;\n"
    "int main(int argc, char **argv) {\n"
    "    do { cell = malloc(4); *cell = 1; free(cell); } while (argc > 1);\n"
    "    return 0;\n"
    "}\n";

struct result {
    const char *command;
    const char *file;
    int room_blocks; /* of 512 bytes */
};

#define RUN "run --engine model ../p.elf "
#define WAVE "run --config cache ../p.elf --wave "

static const struct result results[] = {
    {RUN "--json r", "r", 1},
    {RUN "--log-commits r", "r", 1},
    {WAVE "r.vcd", "r.vcd", 1},
    {WAVE "r.vcd", "r.vcd", 600},
    {WAVE "r.fst", "r.fst", 1},
    {WAVE "r.fst", "r.fst", 20},
    {"replay --engine model ../t.din --json r", "r", 1},
    {"compare --quick ../p.elf --json r", "r", 1},
    {"compare --quick ../p.elf --html r", "r", 1},
    {"profile ../p.elf --json r", "r", 1},
    {"profile ../p.elf --html r", "r", 1},
    {"profile ../p.elf --callgrind r", "r", 0},
    {"profile ../p.elf --objects r", "r", 0},
    {"sweep ../p.elf --vary spm.size=4K,8K -o .", "results.csv", 0},
    {"export -o r", "r", 1},
    {"cc ../p.o -o r", "r", 4},
    {"optimize ../p.c -o r", "r", 4},
};

static void start_with(const char *file)
{
    shell("cd \"$SCRATCH\" && rm -rf out && mkdir out && echo good >out/%s", file);
}

TEST is_kept(const char *file)
{
    ASSERT_STR_EQ("good\n", file_contents(scratch_path(formatted("out/%s", file)), NULL));
    PASS();
}

/* The messages go through a pipe, which has no limit. */
TEST full_disk(const struct result *result)
{
    start_with(result->file);

    struct outcome run =
        shell("cd \"$SCRATCH/out\" && { (ulimit -f %d; timeout 100 spmkit %s) 2>&1 "
              ">/dev/null; echo status $?; } | cat",
              result->room_blocks, result->command);

    ASSERT_CONTAINS(run.out, strstr(result->command, "cc ") ? "status 1\n" : "status 125\n");
    ASSERTm(run.out, strstr(run.out, "cannot write") || strstr(run.out, "too large"));
    ASSERT_STR_EQ("", shell("find \"$SCRATCH/out\" -name 'spmkit-draft-*'").out);
    return is_kept(result->file);
}

TEST killed(const char *command, const char *file)
{
    start_with(file);

    struct outcome run = shell(
        "cd \"$SCRATCH/out\"; spmkit %s%s -- forever & "
        "for try in $(seq 1000); do find . -name 'spmkit-draft-*' -size +0 | grep . && break; "
        "sleep 0.1; done; kill -KILL $!; wait $!",
        command, file);

    ASSERT_EQm(run.err, 128 + 9, run.status);
    return is_kept(file);
}

/* Its linker has written half a program when the signal comes. */
TEST link_is_interrupted(void)
{
    start_with("r");
    scratch_file("ld", "#!/bin/sh\n"
                       "for word; do [ \"$last\" = -o ] && out=$word; last=$word; done\n"
                       "echo half >\"$out\"; kill -KILL $$\n");

    struct outcome run =
        shell("cd \"$SCRATCH/out\" && chmod +x ../ld && spmkit cc -B.. ../p.o -o r; echo $?; ls");

    ASSERT_STR_EQ("1\nr\n", run.out);
    return is_kept("r");
}

TEST refused_run(const char *options, const char *file)
{
    start_with(file);
    ASSERT_STR_EQ(
        formatted("125\n%s\n", file),
        shell("cd \"$SCRATCH/out\"; spmkit %s %s --dir none ../p.elf; echo $?; ls", options, file)
            .out);
    return is_kept(file);
}

TEST link_names_its_other_files_as_gcc_does(void)
{
    start_with("r");
    ASSERT_STR_EQ("r\nr.d\nr: ../p.c\n",
                  shell("cd \"$SCRATCH/out\" && spmkit cc -MMD ../p.c -o r && test -x r && ls && "
                        "head -c 9 r.d && echo")
                      .out);
    PASS();
}

TEST a_cut_waveform_is_not_whole(void)
{
    size_t size;

    file_contents(scratch_path("w.fst"), &size);
    ASSERT(wave_is_whole(scratch_path("w.fst")));
    while (size > 0) {
        size -= size < 1000 ? 1 : 97;
        ASSERT_EQ(0, truncate(scratch_path("w.fst"), size));
        ASSERT_FALSE(wave_is_whole(scratch_path("w.fst")));
    }
    PASS();
}

GREATEST_MAIN_DEFS();

int main(int argc, char **argv)
{
    GREATEST_MAIN_BEGIN();
    compile_firmware("p", source, "");
    scratch_file("t.din", "0 100\n");

    /* Engines cannot be built on a full disk. */
    shell("cd \"$SCRATCH\" && spmkit cc -c p.c && for kind in vcd fst; do "
          "spmkit run --config cache --max-cycles 1 --wave w.$kind p.elf; done");
    for (size_t i = 0; i < sizeof results / sizeof *results; i++) {
        greatest_set_test_suffix(results[i].command);
        RUN_TEST1(full_disk, &results[i]);
    }
    RUN_TESTp(killed, RUN "--log-commits ", "r");
    RUN_TESTp(killed, WAVE, "r.vcd");
    RUN_TESTp(killed, WAVE, "r.fst");
    RUN_TESTp(killed, "profile ../p.elf --objects ", "r");
    RUN_TEST(link_is_interrupted);
    RUN_TESTp(refused_run, "run --wave", "r.fst");
    RUN_TESTp(refused_run, "run --log-commits", "r");
    RUN_TESTp(refused_run, "profile --objects", "r");
    RUN_TEST(link_names_its_other_files_as_gcc_does);
    RUN_TEST(a_cut_waveform_is_not_whole);
    GREATEST_MAIN_END();
}
