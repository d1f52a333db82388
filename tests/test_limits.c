/* Input just past each limit that the manual states, or without end. A refusal names the limit,
 * and comes within seconds of processor time. */
#include <inttypes.h>

#include "greatest.h"
#include "harness/config/keys.h"
#include "tests/harness/simulation/rig.h"

static const char source[] =
    "#include <errno.h>\n#include <fcntl.h>\n#include <stdio.h>\n#include <unistd.h>\n"
    "int main(int argc, char **argv) {\n"
    "    int count = 0;\n"
    "    if (argc == 1) return 0;\n"
    "    if (argc == 2) while (open(argv[1], O_RDONLY) >= 0) count++;\n"
    "    if (argc == 3) count = lseek(open(argv[1], O_RDONLY), 0, SEEK_END);\n"
    "    fprintf(stderr, \"%d, %s\", count, errno == EMFILE ? \"EMFILE\" : \n"
    "            errno == EOVERFLOW ? \"EOVERFLOW\" : \"other\");\n"
    "    return 1;\n"
    "}\n";

#define RUN "spmkit run -q --config ideal "
#define WORKLOAD(name) RUN "\"$ROOT/build/firmware/workloads/" name ".elf\" -- "
#define MATRIX "printf '%%%%MatrixMarket matrix coordinate real general\\n%s\\n' "

static const struct limit {
    const char *command, *refusal;
} limits[] = {
    {"yes '# a note' | spmkit export --config /dev/stdin", "at most 1 MiB"},
    {"spmkit export --config /dev/zero", "not a text file"},
    {"echo base = ./self.ini >self.ini; spmkit export --config self.ini", "more than 8 deep"},
    {"spmkit run /dev/zero", "not a regular file"},
    {"spmkit replay --engine model /dev/zero", "binary"},
    {"{ printf '0 10 '; yes | tr -d '\\n'; } | spmkit replay --engine model -", "65536 bytes"},
    {"echo r 10 10001 | spmkit replay --engine model -", "1 to 0x10000"},
    {"spmkit sweep -o s p.elf $(spmkit export | sed -n 's/^\\([a-z_.]*\\) *= *\\([0-9]*\\).*/"
     "--vary \\1=\\2/p' | head -n 17)",
     "16"},
    {"spmkit sweep -o s p.elf --vary timer.divider=1..10001", "10000 values"},
    {"spmkit sweep -o s p.elf --vary timer.divider=1..9091 --vary memory.latency=1..11", "100,000"},
    {RUN "p.elf -- p.c", "253, EMFILE"},
    {"truncate -s 2G big; " RUN "p.elf -- big end", "-1, EOVERFLOW"},
    {RUN "--max-cycles 99999999999999999999 p.elf", "--max-cycles"},
    {RUN "--gdb 65536 p.elf", "takes a port"},
    {MATRIX "'16777217 1 1' >m; " WORKLOAD("spmv") "m", "16777216"},
    {MATRIX "'9999 9999 67108865' >m; " WORKLOAD("spmv") "m", "67108864"},
    {MATRIX "'9999 9999 67108864' >m; " WORKLOAD("spmv") "m", "memory.size"},
    {"echo 16777217 1 >g; " WORKLOAD("mesh") "g", "16777216"},
    {"echo 99999 67108865 >g; " WORKLOAD("mesh") "g", "67108864"},
};

TEST is_refused(const struct limit *limit)
{
    struct outcome run = shell("cd \"$SCRATCH\"; ulimit -t 5; %s", limit->command);

    ASSERTm(limit->command, run.status != 0 && run.status <= 125);
    ASSERT_CONTAINS(run.err, limit->refusal);
    PASS();
}

TEST each_key_keeps_to_its_range(void)
{
    struct spmkit_config config;
    spmkit_error error;

    for (const struct key *key = config_keys; key->name; key++) {
        const int64_t values[] = {key->least, key->most, key->least - 1LL, key->most + 1LL};

        for (size_t i = 0; i < 4 && key->unit != UNIT_PREDICTOR; i++) {
            const char *value = formatted("%" PRId64, values[i]);

            ASSERT_EQm(key->name, i < 2, spmkit_config_set(&config, key->name, value, &error));
            ASSERTm(error.message, i < 2 || strstr(error.message, key->name));
        }
    }
    PASS();
}

TEST breakpoints_are_counted(void)
{
    spmkit *simulation = simulate(IDEAL, scratch_path("p.elf"));
    spmkit_breakpoint breakpoint = {.on = SPMKIT_ON_EXECUTE, .size_bytes = 1};
    spmkit_error error;

    while (breakpoint.address < 10000 && spmkit_add_breakpoint(simulation, breakpoint, &error)) {
        breakpoint.address += 2;
    }
    ASSERT_EQ(2 * SPMKIT_MAX_BREAKPOINTS, breakpoint.address);
    ASSERT_CONTAINS(error.message, "4096");
    spmkit_destroy(simulation);
    PASS();
}

GREATEST_MAIN_DEFS();

int main(int argc, char **argv)
{
    GREATEST_MAIN_BEGIN();
    compile_firmware("p", source, "");
    for (size_t i = 0; i < sizeof limits / sizeof *limits; i++) {
        greatest_set_test_suffix(limits[i].refusal);
        RUN_TEST1(is_refused, &limits[i]);
    }
    RUN_TEST(each_key_keeps_to_its_range);
    RUN_TEST(breakpoints_are_counted);
    GREATEST_MAIN_END();
}
