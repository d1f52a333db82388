#include "greatest.h"
#include "tests/support/json.h"
#include "tests/support/shell.h"

static json_t *replay_with(const char *options, const char *trace)
{
    remove(scratch_path("replay.json"));
    shell("spmkit replay --json $SCRATCH/replay.json %s %s", options, scratch_file("t.din", trace));
    return scratch_json("replay.json");
}

static json_t *replay(const char *trace)
{
    return replay_with("--config cache", trace);
}

/* A miss takes the latency and 10, a hit 2, and an instruction with no access 1. */
TEST counts_cycles_as_the_core_would(void)
{
    json_t *report = replay("2 100\n0 1000\n2 104\n2 108\n1 1004\n0 1008\n3 100c\n2 10c\n");

    ASSERT_EQ(210 + 1 + 2 + 2 + 2 + 1, number_at(report, "cycles"));
    ASSERT_EQ(4, number_at(report, "instructions"));
    ASSERT_EQ(3, number_at(report, "counters/loads"));
    ASSERT_EQ(1, number_at(report, "counters/stores"));
    ASSERT_EQ(1, number_at(report, "counters/misses"));
    ASSERT_STR_EQ("replay", string_at(report, "command"));
    PASS();
}

TEST takes_sizes_copy_backs_and_invalidations(void)
{
    json_t *report = replay("w 101e 4\nc 1000 4\nr 1000 4\nv 0 0\nr 1000 40\n");

    ASSERT_EQ(2, number_at(report, "counters/stores"));
    ASSERT_EQ(17, number_at(report, "counters/loads"));
    ASSERT_EQ(1, number_at(report, "counters/write_backs"));
    ASSERT_EQ(4, number_at(report, "counters/misses"));
    ASSERT_EQ(2, number_at(replay("1 1002\n4 1000\n5 1000\n0 1000\n"), "counters/misses"));
    PASS();
}

/* All these share a set of four ways, and differ only where the address map must step in. */
TEST keeps_all_addresses_apart_and_in_their_sets(void)
{
#define FOUR "0 0\n0 7ffd00000000\n0 41000000\n0 40000000\n"
    ASSERT_EQ(4, number_at(replay(FOUR FOUR), "counters/misses"));
    ASSERT_EQ(9, number_at(replay(FOUR "0 ffffffff00000000\n" FOUR), "counters/misses"));
    ASSERT_EQ(0, number_at(replay_with("--set spm.direct=16K", "0 40000000\n"), "stall_cycles"));
    PASS();
}

TEST reads_files_as_people_save_them(const char *trace)
{
    json_t *report = replay(trace);

    ASSERT_EQm(trace, 1 + 210 + 2, number_at(report, "cycles"));
    ASSERT_EQm(trace, 1, number_at(report, "counters/stores"));
    PASS();
}

TEST refuses(const char *command, const char *cause)
{
    struct outcome run = shell("cd $SCRATCH && rm -f r.json && { %s; } >bad.din && spmkit replay "
                               "--json r.json bad.din",
                               command);

    ASSERT_EQm(command, 125, run.status);
    ASSERT_CONTAINS(run.err, cause);
    ASSERT_EQ(NULL, scratch_json("r.json"));
    PASS();
}

/* The trace is longer than the reader's buffer. */
TEST engines_agree_on_a_gzipped_pipe(void)
{
    struct outcome run = shell(
        "cd $SCRATCH && awk 'BEGIN { for (i = 0; i < 30000; i++) printf \"2 %%x\\r\\n%%d "
        "%%x\\r\\n\","
        " i %% 9 * 4, i %% 5 == 0, i %% 3 ? i * 8 : i * 7919 %% 300000 }' | gzip >t.gz && "
        "for engine in model rtl lockstep; do spmkit replay --engine $engine --json $engine.json - "
        "<t.gz || exit; done; spmkit replay --max-cycles 1k t.gz");
    json_t *model = scratch_json("model.json");
    json_t *rtl = scratch_json("rtl.json");

    ASSERT_EQm(run.err, 124, run.status);
    ASSERT_EQ(30000, number_at(rtl, "instructions"));
    ASSERT_EQ(6000, number_at(rtl, "counters/stores"));
    ASSERT_EQ(number_at(rtl, "cycles"), number_at(model, "cycles"));
    ASSERT(json_equal(json_at(rtl, "counters"), json_at(model, "counters")));
    PASS();
}

GREATEST_MAIN_DEFS();

int main(int argc, char **argv)
{
    GREATEST_MAIN_BEGIN();
    static const char *const spellings[] = {
        "2 4\n2 8\n0 abc0\n1 abc4\n",
        "\xef\xbb\xbf# by hand\r\n2 4\r\n\r\n2 8\r\n0 0XABC0 a comment\r\n1 0xabc7\r\n\x1a",
        "2\t4\r2\t8\r  0 \t 0000abc0#here\r// no more\r1 abc4",
        "2,4\n2, 8,\n,\n\"0\",\"abc0\"\n1;abc4;\n",
        "i 4 4\nI 8 4\nr abc0 1 a comment\nW 0xabc4\n",
    };

    RUN_TEST(counts_cycles_as_the_core_would);
    RUN_TEST(takes_sizes_copy_backs_and_invalidations);
    RUN_TEST(keeps_all_addresses_apart_and_in_their_sets);
    for (size_t i = 0; i < sizeof spellings / sizeof *spellings; i++) {
        RUN_TEST1(reads_files_as_people_save_them, spellings[i]);
    }
    RUN_TESTp(refuses, "printf \"0 10\\r\\n6 10\"", "bad.din:2: expected a label");
    RUN_TESTp(refuses, "echo read 10", "expected a label");
    RUN_TESTp(refuses, "echo 0", "before the end of the line");
    RUN_TESTp(refuses, "echo \"0;1,00E+05\"", "expected a hexadecimal address");
    RUN_TESTp(refuses, "echo 0 10000000000000000", "up to 64 bits");
    RUN_TESTp(refuses, "echo r 10 10001", "size from 1");
    RUN_TESTp(refuses, "echo 0 10 | iconv -t UTF-16", "UTF-16");
    RUN_TESTp(refuses, "echo", "holds no records");
    RUN_TESTp(refuses, "printf \"0 10 %70000s\" x", "longer than");
    RUN_TESTp(refuses, "seq -f \"0 %g\" 9999 | gzip | head -c 5000", "cut short");
    RUN_TESTp(refuses, "seq -f \"0 %g00000\" 5000", "more segments");
    RUN_TEST(engines_agree_on_a_gzipped_pipe);
    GREATEST_MAIN_END();
}
