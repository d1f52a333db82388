/* Waveforms and their views, read back through GTKWave's converters. */
#include <stdlib.h>

#include "greatest.h"
#include "tests/support/json.h"
#include "tests/support/shell.h"

#define SIGNALS "awk -f $ROOT/tests/sw/wave/signals.awk"

/* With `default`, this has every block that a view shows. */
#define OTHER_HARDWARE "--config a2 --set spm.ways=1 --set axi.width=16 --set markov.rows=16"

static const char source[] =
    "#include <setjmp.h>\n#include <stdio.h>\n#include <spm_marker.h>\n"
    "volatile int data[4096];\n"
    "jmp_buf escape;\n"
    "#define APART __attribute__((noipa))\n"
    "APART int leaf(int i) { return data[i * 512] / (i + 1); }\n"
    "APART int tail(int i) { return leaf(i + 1); }\n"
    "APART int deep(int n) { return n ? (data[n] = deep(n - 1)) + 1 : 0; }\n"
    "APART void flee(void) { longjmp(escape, 1); }\n"
    "int main(int argc, char **argv) {\n"
    "    int sum = leaf(0) + tail(0) + leaf(2) + deep(5);\n"
    "    if (!setjmp(escape)) flee();\n"
    "    for (int i = 0; i < 3; i++) {\n"
    "        SPM_MARK(SPM_MARKER_WAVE_BEGIN);\n"
    "        sum += tail(i + 3);\n"
    "        SPM_MARK(SPM_MARKER_WAVE_END);\n"
    "    }\n"
    "    printf(\"%d\\n\", sum);\n"
    "    return argc > 1 ? *(volatile int *)(argc - 2) : 0;\n"
    "}\n";

static struct outcome record(const char *options)
{
    return shell("cd $SCRATCH && spmkit run -q --json waved.json --wave w.fst %s waves.elf",
                 options);
}

static const char *changes(const char *signal, const char *filter)
{
    return shell("fst2vcd $SCRATCH/w.fst | " SIGNALS " -v watch=%s | %s", signal, filter).out;
}

/* The functions that were recorded, with | after each window. */
static const char *functions(void)
{
    return changes("u_trace.function_name", "awk '{ printf \"%s \", $2 ? $2 : \"|\" }'");
}

TEST every_signal_of_every_view_is_in_the_dump(void)
{
    struct outcome missing = shell(
        "cd $SCRATCH && spmkit run -q --wave all.fst --wave-cycles ..9 waves.elf >out && "
        "spmkit run -q " OTHER_HARDWARE " --wave all.vcd --wave-cycles ..9 waves.elf >out && "
        "vcd2fst all.vcd converted.fst >out && for pair in all.fst:all.fst all.vcd:converted.fst; "
        "do"
        "  fst2vcd ${pair#*:} | " SIGNALS " >dumped; sed -n 's/^+{.*} //p' ${pair%%:*}.gtkw >shown;"
        "  grep -vxFf dumped shown; sed 's/TOP.spm_subsystem.//; s/\\[.*//' shown >>ever; done; "
        "awk '/^[a-z]/ { print $3 }' $ROOT/sim/views/*.view | grep -vxFf ever; "
        "sed -n 's/^^[0-9]* //p' all.*.gtkw | while read -r names; do test -s \"$names\" || "
        "echo $names; done; [ $(wc -l <ever) -gt 150 ]");

    ASSERT_EQm(missing.err, 0, missing.status);
    ASSERT_STR_EQ("", missing.out);
    PASS();
}

TEST state_names_are_the_rtls(void)
{
    struct outcome wrong = shell(
        "sed 's|//.*||' $(find rtl -name '*.sv') | tr -d ' \\n' | grep -o 'typedefenum[^}]*' | "
        "sed 's/.*{//' >$SCRATCH/enums; for file in sim/views/names/*; do "
        "cut -d' ' -f2 $file | paste -sd, | grep -qxFf - $SCRATCH/enums || echo $file; done");

    ASSERT_STR_EQ("", wrong.out);
    PASS();
}

/* A window may open in the middle of an instruction, or while the RTL is quiet. */
TEST a_range_of_cycles_is_a_piece_of_the_whole(const char *signal)
{
    const char *piece = "awk '$1 <= 700 { first = $2 } $1 > 700 && $1 <= 1900 { rest = rest $0 RS }"
                        " END { print first; printf \"%s\", rest }'";

    ASSERT_EQ(124, record("--max-cycles 3k").status);

    const char *whole = changes(signal, piece);

    ASSERT_EQ(0, record("--wave-cycles 700..1,900").status);
    ASSERT_STR_EQ("700 1\n1901 0\n", changes("u_trace.recording", "cat"));
    ASSERT_GT(strlen(whole), 40);
    ASSERT_STR_EQ(whole, changes(signal, piece));
    PASS();
}

TEST a_window_holds(const char *options, const char *wanted)
{
    struct outcome run = record(options);

    ASSERT_EQm(run.err, 0, run.status);
    ASSERT_STR_EQ(wanted, functions());
    ASSERT_EQ(number_at(scratch_json("plain.json"), "cycles"),
              number_at(scratch_json("waved.json"), "cycles"));
    PASS();
}

TEST a_trap_gives_the_command_that_shows_it(void)
{
    scratch_file("gtkwave", "#!/bin/sh\nhead -n 2 \"$1\"\n");

    struct outcome run =
        shell("cd $SCRATCH && chmod +x gtkwave && cp waves.elf \"it's mine.elf\" && spmkit run -q "
              "--engine model --config ddr \"it's mine.elf\" -- '$(a b)' 2>&1 | grep '^  spmkit' "
              ">again && PATH=.:$PATH sh again");

    ASSERT_EQ(125, run.status);
    ASSERT_CONTAINS(run.err, "null access");
    ASSERT_CONTAINS(run.err, "/failure.fst\"\n");
    ASSERT_EQ(0, shell("mv $SCRATCH/failure.fst $SCRATCH/w.fst").status);
    ASSERT_CONTAINS(functions(), "main vectors unhandled ");
    PASS();
}

TEST the_command_repeats_the_configuration(const char *options)
{
    struct outcome run =
        shell("cd $SCRATCH && spmkit run --engine model --json first.json %s waves.elf -- 1 2>&1 | "
              "sed -n 's/^  spmkit run --engine rtl\\(.*\\) --wave f.* --gtkwave/spmkit run "
              "--engine model --json again.json \\1/p' | sh",
              options);

    ASSERT_CONTAINS(run.err, "null access");
    ASSERT(json_equal(json_at(scratch_json("first.json"), "config"),
                      json_at(scratch_json("again.json"), "config")));
    PASS();
}

TEST keeps_views_that_the_user_saved(void)
{
    const char *path = scratch_file("w.fst.gtkw", "[*] GTKWave Analyzer\nmine\n");

    ASSERT_CONTAINS(record("--wave-cycles 5").err, "is left as it is");
    ASSERT_CONTAINS(file_contents(path, NULL), "mine");
    remove(path);
    ASSERT_STR_EQ("", record("--wave-cycles 5+2 --view dma").err);
    ASSERT_CONTAINS(file_contents(path, NULL), "-DMA\n");
    ASSERT_EQ(NULL, strstr(file_contents(path, NULL), "-OBI\n"));
    PASS();
}

TEST names_each_mistake(void)
{
    static const char *const cases[][2] = {
        {"--wave-function lief", "no function 'lief'"},
        {"--wave-marker loop", "unknown marker 'loop'"},
        {"--wave-marker wave --wave-function leaf", "not both"},
        {"--wave-cycles 9..3", "cannot be '9..3'"},
        {"--wave-cycles -5", "cannot be '-5'"},
        {"--wave-cycles 5+0", "cannot be '5+0'"},
        {"--wave-passes 2", "needs --wave-function"},
        {"--wave-function leaf --wave-passes 0..1", "from 1 up"},
        {"--view bus", "unknown view 'bus'"},
        {"--engine model", "use --engine rtl"},
        {"--wave-cycles 1G..", "its window never opened"},
    };

    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        ASSERT_CONTAINS(record(cases[i][0]).err, cases[i][1]);
    }
    ASSERT_CONTAINS(shell("spmkit run --gtkwave $SCRATCH/waves.elf").err, "--wave prog.fst");
    PASS();
}

/* What docs/late-prefetch.md shows. */
TEST the_late_prefetch_is_seen_and_mended(void)
{
    struct outcome run =
        shell("cd $SCRATCH && for ahead in 1 4; do spmkit cc -O2 -g -DAHEAD=$ahead "
              "$ROOT/sim/examples/late.c -o late.elf && spmkit run --json $ahead.json --wave w.fst "
              "--wave-cycles 100k+600 late.elf >out && fst2vcd w.fst | " SIGNALS
              " -v watch=u_core_port.late_o | grep -c ' 1$'; done");
    json_t *late = scratch_json("1.json");
    json_t *mended = scratch_json("4.json");

    ASSERT_GT(atoi(run.out), 1);
    ASSERT_CONTAINS(run.out, "\n0\n");
    ASSERT_GT(number_at(late, "counters/prefetches_late"), 2000);
    ASSERT_GT(100, number_at(mended, "counters/prefetches_late"));
    ASSERT_GT(number_at(late, "cycles"), 2 * number_at(mended, "cycles"));
    PASS();
}

GREATEST_MAIN_DEFS();

int main(int argc, char **argv)
{
    GREATEST_MAIN_BEGIN();
    compile_firmware("waves", source, "");
    shell("cd $SCRATCH && spmkit run --json plain.json waves.elf");
    RUN_TEST(every_signal_of_every_view_is_in_the_dump);
    RUN_TEST(state_names_are_the_rtls);
    RUN_TEST1(a_range_of_cycles_is_a_piece_of_the_whole, "u_trace.pc");
    RUN_TEST1(a_range_of_cycles_is_a_piece_of_the_whole, "u_sequencer.address_o");
    RUN_TESTp(a_window_holds, "--wave-function leaf --wave-passes 2..3", "leaf | leaf | ");
    RUN_TESTp(a_window_holds, "--wave-function tail --wave-passes 1", "tail leaf | ");
    RUN_TESTp(a_window_holds, "--wave-function deep", "deep | ");
    RUN_TESTp(a_window_holds, "--wave-function flee", "flee longjmp | ");
    RUN_TESTp(a_window_holds, "--wave-marker wave --wave-passes 2..",
              "main tail leaf main | main tail leaf main | ");
    RUN_TEST(a_trap_gives_the_command_that_shows_it);
    RUN_TEST1(the_command_repeats_the_configuration,
              "--config a4 --config sdram --set core.clock=1GHz --set memory.size=64M");
    RUN_TEST(keeps_views_that_the_user_saved);
    RUN_TEST(names_each_mistake);
    RUN_TEST(the_late_prefetch_is_seen_and_mended);
    GREATEST_MAIN_END();
}
