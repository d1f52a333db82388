/* The stub, driven by gdb-multiarch in batch mode. */
#include "greatest.h"
#include "tests/support/json.h"
#include "tests/support/shell.h"

static const char source[] =
    "#include <stdio.h>\n"
    "int data[30000], total;\n"
    "volatile int turns, go;\n"
    "int add(int a, int b) { return a + b; }\n"
    "int main(int argc, char **argv) {\n"
    "    for (int i = 0; i < 30000; i += 10)\n"
    "        data[i] = add(i, 7);\n"
    "    total = 42;\n"
    "    printf(\"%d\\n\", data[20] + total);\n"
    "    if (argc == 2) return *(int *)(argc - 2);\n"
    "    if (argc == 3) { puts(\"spinning\"); fflush(stdout); for (;;) turns++; }\n"
    "    if (argc == 4) while (!go);\n"
    "    return 3;\n"
    "}\n";

static const char *program;

/* Starts the simulator, and sets $target once it listens. */
#define SERVE                                                                                      \
    "cd $SCRATCH; rm -f said; mkfifo said; "                                                       \
    "timeout 60 spmkit run -q --gdb 0 --json debugged.json %s %s -- %s >printed 2>said & "         \
    "server=$!; exec 3<said; until [ -n \"$target\" ]; do read line <&3 || exit 9; "               \
    "target=$(echo \"$line\" | grep -o 'target remote.*'); done; "
#define GDB "gdb-multiarch -q -nx -batch %s -ex \"$target\" "
#define FINISH "cat printed; cat <&3 >&2; wait $server"

/* `out` is gdb's output and then the program's, and the status the simulator's. */
static struct outcome debug(const char *options, const char *arguments, const char *commands)
{
    return shell(SERVE "timeout 60 " GDB "-x %s 2>&1; " FINISH, options, program, arguments,
                 program, scratch_file("commands", commands));
}

TEST stops_looks_and_changes_no_count(const char *engine)
{
    const char *options = formatted("--engine %s", engine);
    struct outcome run = debug(options, "",
                               "break add if a == 100\ncontinue\nbacktrace\nprint data[90]\n"
                               "finish\ndelete\nnext\nstep\nstep\nstepi 20\n"
                               "watch total\ncontinue\nx/i $pc - 4\ndelete\n"
                               "rwatch data[20]\ncontinue\nprint/x $misa\ndelete\ncontinue\n");

    ASSERT_EQm(run.out, 3, run.status);
    ASSERT_CONTAINS(run.out, "Breakpoint 1, add (a=100, b=7)");
    ASSERT_CONTAINS(run.out, " in main (argc=1");
    ASSERT_CONTAINS(run.out, "$1 = 97\n");
    ASSERT_CONTAINS(run.out, "Value returned is $2 = 107\n");
    ASSERT_CONTAINS(run.out, "Old value = 0\nNew value = 42\n");
    ASSERT_CONTAINS(run.out, ":\tsw\t");
    ASSERT_CONTAINS(run.out, "Value = 27\n");
    ASSERT_CONTAINS(run.out, "$3 = 0x40001105\n");
    ASSERT_CONTAINS(run.out, "exited with code 03]\n69\n");

    shell("cd $SCRATCH; spmkit run --json plain.json %s %s", options, program);

    json_t *plain = scratch_json("plain.json");
    json_t *debugged = scratch_json("debugged.json");

    ASSERT_EQ(number_at(plain, "cycles"), number_at(debugged, "cycles"));
    ASSERT(json_equal(json_at(plain, "counters"), json_at(debugged, "counters")));
    PASS();
}

TEST writes_memory_and_registers_and_detaches(const char *engine)
{
    struct outcome run =
        debug(formatted("--engine %s", engine), "",
              "break debuggee.c:9\ncontinue\nset var total = 100\nset var data[20] = 5\n"
              "print add(2, 3)\nset $mscratch = 77\nflushregs\nprint $mscratch\n"
              "break exit\ncontinue\nset $a0 = 11\ndetach\n");

    ASSERT_CONTAINS(run.out, "$1 = 5\n");
    ASSERT_CONTAINS(run.out, "$2 = 77\n");
    ASSERT_CONTAINS(run.out, "\n105\n");
    ASSERT_EQm(run.out, 11, run.status);
    PASS();
}

TEST monitor_agrees_on_both_engines(const char *preset, const char *wanted)
{
    const char *commands = "break debuggee.c:8\ncontinue\nmonitor counters\nmonitor predictors\n"
                           "eval \"monitor markov %u\", &data[20000]\nmonitor markov nothing\n";
    struct outcome rtl = debug(formatted("--config %s", preset), "", commands);
    struct outcome model = debug(formatted("--config %s --engine model", preset), "", commands);

    ASSERT_CONTAINS(rtl.out, "\nprefetches_late ");
    ASSERT_CONTAINS(rtl.out, wanted);
    ASSERT_CONTAINS(rtl.out, "'nothing' is no address");
    ASSERT_STR_EQ(rtl.out, model.out);
    ASSERT_EQ(137, rtl.status);
    ASSERT_CONTAINS(rtl.err, "the debugger killed the program");
    PASS();
}

TEST a_trap_stops_at_its_instruction(void)
{
    struct outcome run = debug("--engine model", "1", "continue\nprint argc\ncontinue\n");

    ASSERT_CONTAINS(run.out, "null access: load from 0x00000000");
    ASSERT_CONTAINS(run.out, "received signal SIGSEGV");
    ASSERT_CONTAINS(run.out, "debuggee.c:10\n");
    ASSERT_CONTAINS(run.out, "$1 = 2\n");
    ASSERT_CONTAINS(run.out, "terminated with signal SIGSEGV");
    ASSERT_EQ(125, run.status);
    PASS();
}

TEST a_program_that_waits_for_the_debugger_goes_on(void)
{
    struct outcome run = debug("--engine model", "1 2 3", "continue\nset var go = 1\ncontinue\n");

    ASSERT_CONTAINS(run.out, "waits forever");
    ASSERT_EQm(run.out, 3, run.status);
    PASS();
}

TEST keeps_to_the_cycle_limit(void)
{
    struct outcome run = debug("--engine model --max-cycles 5k", "", "continue\nstepi\n");

    ASSERT_CONTAINS(run.out, "received signal SIGXCPU");
    ASSERT_CONTAINS(run.out, "terminated with signal SIGXCPU");
    ASSERT_EQ(124, run.status);
    PASS();
}

TEST control_c_stops_a_running_program(void)
{
    struct outcome run =
        shell(SERVE GDB "-ex continue -ex 'print turns > 0' 2>&1 & debugger=$!; "
                        "until grep -q spinning printed || ! kill -0 $server; do sleep 0.05; done; "
                        "sleep 0.1; kill -INT $debugger; wait $debugger; " FINISH,
              "", program, "1 2", program);

    ASSERT_CONTAINS(run.out, "received signal SIGINT");
    ASSERT_CONTAINS(run.out, "$1 = 1\n");
    PASS();
}

/* The first gdb leaves a breakpoint behind, and a browser's request must run no command. */
TEST listens_on_loopback_and_outlives_other_callers(void)
{
    struct outcome run = shell(
        SERVE
        "port=${target##*:}; grep -ho \"[0-9A-F]*:$(printf %%04X $port) 0*:0000 0A\" "
        "/proc/net/tcp; spmkit run --gdb $port %s 2>&1; "
        "bash -c 'printf \"POST / HTTP/1.1\\r\\n\\r\\n\\$k#6b\" >/dev/tcp/127.0.0.1/$0' $port; "
        "timeout 60 " GDB "-ex 'maint packet Z2,80000000,10000000' -ex disconnect; "
        "timeout 60 " GDB "-ex 'x/x 0x41000000' -ex continue 2>&1; " FINISH,
        "--engine model", program, "", program, program, program);

    ASSERT_EQm(run.out, 0, strncmp(run.out, "0100007F:", 9));
    ASSERT_CONTAINS(run.out, "cannot listen for gdb on port");
    ASSERT_CONTAINS(run.out, "Cannot access memory at address 0x41000000");
    ASSERT_EQm(run.out, 3, run.status);
    ASSERT_CONTAINS(shell("spmkit run --gdb localhost:3333 %s", program).err, "takes a port");
    ASSERT_CONTAINS(shell("spmkit run --gdb 0 --engine soc %s", program).err, "need the C core");
    PASS();
}

GREATEST_MAIN_DEFS();

int main(int argc, char **argv)
{
    GREATEST_MAIN_BEGIN();
    program = compile_firmware("debuggee", source, "-O0");
    RUN_TEST1(stops_looks_and_changes_no_count, "rtl");
    RUN_TEST1(stops_looks_and_changes_no_count, "model");
    RUN_TEST1(writes_memory_and_registers_and_detaches, "rtl");
    RUN_TEST1(writes_memory_and_registers_and_detaches, "model");
    RUN_TESTp(monitor_agrees_on_both_engines, "default", "\nregion     on ");
    RUN_TESTp(monitor_agrees_on_both_engines, "a2", " to 0x8");
    RUN_TEST(a_trap_stops_at_its_instruction);
    RUN_TEST(a_program_that_waits_for_the_debugger_goes_on);
    RUN_TEST(keeps_to_the_cycle_limit);
    RUN_TEST(control_c_stops_a_running_program);
    RUN_TEST(listens_on_loopback_and_outlives_other_callers);
    GREATEST_MAIN_END();
}
