#include "greatest.h"
#include "sw/report/format.h"
#include "tests/support/json.h"
#include "tests/support/shell.h"

static const char source[] =
    "#include <stdio.h>\n"
    "#include <stdlib.h>\n"
    "#include <string.h>\n"
    "volatile int turns;\n"
    "__attribute__((noinline)) void spin(void) { for (;;) turns++; }\n"
    "int main(int argc, char **argv) {\n"
    "    if (!strcmp(argv[1], \"spin\")) { puts(\"spinning\"); fflush(stdout); spin(); }\n"
    "    if (!strcmp(argv[1], \"wait\")) { puts(\"waiting\"); fflush(stdout); getchar(); }\n"
    "    if (!strcmp(argv[1], \"null\")) return *(volatile int *)(argc - 2);\n"
    "    printf(\"out %s\", argv[argc - 1]);\n"
    "    fputs(\"err\\n\", stderr);\n"
    "    return atoi(argv[1]);\n"
    "}\n";

static const char *program;

TEST passes_on_arguments_output_and_status(void)
{
    struct outcome run = shell("spmkit run -q %s -- 7 '--json and more'", program);

    ASSERT_EQ(7, run.status);
    ASSERT_STR_EQ("out --json and more", run.out);
    ASSERT_STR_EQ("err\n", run.err);
    PASS();
}

TEST report_and_json_agree(void)
{
    struct outcome run = shell("spmkit run --config cache %s --json $SCRATCH/r.json -- 0", program);
    json_t *report = scratch_json("r.json");
    double misses = number_at(report, "counters/misses");

    ASSERT_EQm(run.err, 0, run.status);
    ASSERT_EQ(1, number_at(report, "format"));
    ASSERT_EQ(0, number_at(report, "exit_code"));
    ASSERT_STR_EQ("rtl", string_at(report, "engine"));
    ASSERT_EQ(32, number_at(report, "config/spm.block"));
    ASSERT_GT(misses, 0);
    ASSERT_EQ(32 * (misses + number_at(report, "counters/write_backs")),
              number_at(report, "offchip_bytes"));
    ASSERT_GT(number_at(report, "cycles"), 200 * misses + number_at(report, "instructions") / 2);
    ASSERT_GT(number_at(report, "energy_pj"), 4 * 1950 * misses);
    ASSERT_GT(number_at(report, "host_seconds"), 0);
    ASSERT_CONTAINS(run.err, formatted(" %s\n", format_count(number_at(report, "cycles")).text));
    ASSERT_CONTAINS(run.err,
                    formatted(" %s\n", format_percent(number_at(report, "hit_rate")).text));
    PASS();
}

TEST stops_at_the_cycle_limit(void)
{
    struct outcome run =
        shell("spmkit run --max-cycles 0.1M --json $SCRATCH/limit.json %s -- spin", program);
    json_t *report = scratch_json("limit.json");

    ASSERT_EQ(124, run.status);
    ASSERT_CONTAINS(run.err, "in spin");
    ASSERT_STR_EQ("cycle_limit", string_at(report, "stop"));
    ASSERT_IN_RANGE(100000, number_at(report, "cycles"), 10);
    PASS();
}

TEST reports_a_trap(void)
{
    struct outcome run = shell("spmkit run --json $SCRATCH/trap.json %s -- null", program);

    ASSERT_EQ(125, run.status);
    ASSERT_CONTAINS(run.err, "sample.c:9");
    ASSERT_STR_EQ("trapped", string_at(scratch_json("trap.json"), "stop"));
    PASS();
}

/* Sends SIGINT once the program has printed its first line. Its input never ends. */
static struct outcome interrupt(const char *options, const char *argument)
{
    return shell("cd $SCRATCH && rm -f in out && mkfifo in out && exec 3<>in\n"
                 "spmkit run %s %s -- %s <in >out &\n"
                 "exec 4<out && read line <&4 && sleep 0.2 && kill -INT $! && wait $!",
                 options, program, argument);
}

TEST ctrl_c_leaves_a_waveform_and_a_report(void)
{
    struct outcome run = interrupt("--wave w.fst --json stopped.json", "spin");

    ASSERT_EQm(run.err, 130, run.status);
    ASSERT_CONTAINS(run.err, "interrupted at 0x");
    ASSERT_CONTAINS(run.err, "hit rate");
    ASSERT_STR_EQ("interrupted", string_at(scratch_json("stopped.json"), "stop"));
    ASSERT_EQ(0, shell("fst2vcd $SCRATCH/w.fst | head -n 99999 | grep -q '^#[1-9]'").status);
    PASS();
}

TEST ctrl_c_wakes_a_program_that_waits_for_input(void)
{
    ASSERT_EQ(130, interrupt("--config ideal", "wait").status);
    PASS();
}

TEST shows_progress_only_on_a_terminal(void)
{
    const char *command = formatted("timeout --foreground 2 spmkit run %s -- spin", program);
    struct outcome both =
        shell("%s 2>$SCRATCH/piped >/dev/null & script -qc '%s' /dev/null; wait", command, command);

    ASSERT_CONTAINS(both.out, "cycles in 1 s");
    ASSERT_CONTAINS(both.out, "\r\033[Kspmkit: interrupted");
    ASSERT_EQ(NULL, strchr(file_contents(scratch_path("piped"), NULL), '\r'));
    PASS();
}

TEST never_overwrites_its_program(void)
{
    struct outcome run = shell("spmkit run --json %s %s -- 0", program, program);

    ASSERT_EQ(125, run.status);
    ASSERT_CONTAINS(run.err, "is an input");
    PASS();
}

TEST closed_input_is_not_the_programs_file(void)
{
    const char *elf = compile_firmware(
        "reader", "#include <stdio.h>\nint main(void) { return getchar() != EOF; }", "");

    ASSERT_EQ(0, shell("spmkit run --config ideal %s <&-", elf).status);
    PASS();
}

TEST moved_registers_need_a_matching_link(void)
{
    const char *run = "spmkit run --engine model --set map.registers=0x50000000";
    const char *option = "-Wl,--defsym=__spm_registers=0x50000000";
    const char *text = "#include <spm.h>\nint main(void) { return spm_read(SPM_REG_ID) == 0; }";
    struct outcome refused = shell("%s %s", run, compile_firmware("unmoved", text, ""));

    ASSERT_EQ(125, refused.status);
    ASSERT_CONTAINS(refused.err, option);
    ASSERT_EQ(0, shell("%s %s", run, compile_firmware("moved", text, option)).status);
    PASS();
}

TEST writes_json_through_links_and_to_streams(void)
{
    scratch_file("target.json", "old");
    shell("cd $SCRATCH && chmod 600 target.json && ln -s target.json link.json && "
          "spmkit run --json link.json %s -- 0 \"$(printf 'caf\\351')\"",
          program);

    ASSERT_STR_EQ("caf?", string_at(scratch_json("target.json"), "arguments/1"));
    ASSERT_STR_EQ("600\n", shell("stat -c %%a $SCRATCH/target.json*").out);
    ASSERT_CONTAINS(shell("spmkit run --json /dev/stdout %s -- 0", program).out, "out 0{\n");
    PASS();
}

GREATEST_MAIN_DEFS();

int main(int argc, char **argv)
{
    GREATEST_MAIN_BEGIN();
    program = compile_firmware("sample", source, "");
    RUN_TEST(passes_on_arguments_output_and_status);
    RUN_TEST(report_and_json_agree);
    RUN_TEST(stops_at_the_cycle_limit);
    RUN_TEST(reports_a_trap);
    RUN_TEST(ctrl_c_leaves_a_waveform_and_a_report);
    RUN_TEST(ctrl_c_wakes_a_program_that_waits_for_input);
    RUN_TEST(shows_progress_only_on_a_terminal);
    RUN_TEST(never_overwrites_its_program);
    RUN_TEST(closed_input_is_not_the_programs_file);
    RUN_TEST(moved_registers_need_a_matching_link);
    RUN_TEST(writes_json_through_links_and_to_streams);
    GREATEST_MAIN_END();
}
