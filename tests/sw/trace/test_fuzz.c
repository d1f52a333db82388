/* Damaged traces, plain and gzipped, through the reader and onto the subsystem. */
#include <inttypes.h>
#include <zlib.h>

#include "sw/trace/din.h"
#include "sw/trace/replay.h"
#include "tests/support/fuzz.h"
#include "tests/support/shell.h"

static const char *const words[] = {"0",     "f",
                                    "0x",    " ",
                                    "\t",    ",",
                                    ";",     "\"",
                                    "#",     "//",
                                    "\r",    "\n",
                                    "\r\n",  "r ",
                                    "5",     "ffffffffffffffff",
                                    "%n",    "-",
                                    "E+",    "\x1a",
                                    "10000", "\xef\xbb\xbf",
                                    NULL};

static struct fuzz_text text;
static const char *path;
static spmkit_config *config;

static uint32_t write_records(void)
{
    const char *separator = FUZZ_PICK(((const char *[]){" ", "\t", ",", " ; "}));
    const char *line_end = FUZZ_PICK(((const char *[]){"\n", "\r\n", "\r"}));
    uint32_t count = 1 + fuzz_below(12);

    text.count = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint64_t address = (fuzz_below(2) ? (uint64_t)fuzz_word() << 32 : 0) | fuzz_word();

        if (fuzz_below(2)) {
            fuzz_add(&text, "%u%s%" PRIx64 "%s", fuzz_below(6), separator, address, line_end);
        } else {
            fuzz_add(&text, "%c%s%" PRIx64 "%s%x%s", "rwimcv"[fuzz_below(6)], separator, address,
                     separator, 1 + fuzz_word() % (fuzz_below(8) ? 64 : 0x10000), line_end);
        }
    }
    return count;
}

static void compress_text(void)
{
    gzFile file = gzopen(path, "wb1");

    gzwrite(file, text.bytes, text.count);
    gzclose(file);

    FILE *packed = fopen(path, "rb");

    text.count = fread(text.bytes, 1, FUZZ_TEXT_BYTES, packed);
    fclose(packed);
}

FUZZER(reader, 3000)
{
    uint32_t written = write_records();
    uint32_t read = 0;
    bool is_damaged = fuzz_below(8);
    spmkit_error error;

    if (fuzz_below(8) == 0) {
        compress_text();
    }
    if (is_damaged) {
        fuzz_damage(&text, words);
    }
    fuzz_save(path, text.bytes, text.count);

    struct din *din = din_open(path, &error);

    for (struct din_record record; din_next(din, &record); read++) {
        ASSERT_LT(read, text.count);
        ASSERT_LTE(record.kind, DIN_INVALIDATE);
        ASSERT(record.kind >= DIN_COPY_BACK || record.size_bytes - 1 < DIN_MOST_ACCESS_BYTES);
    }
    if (din_fault(din)) {
        ASSERTm(din_fault(din), is_damaged);
        ASSERT_CONTAINS(din_fault(din), path);
        ASSERT_FALSE(strpbrk(din_fault(din), "\r\n\033"));
    }
    ASSERT(is_damaged || read == written);
    din_close(din);
    PASS();
}

FUZZER(replay, 200)
{
    struct trial trial = {
        .config = config, .options = {.program = path, .without_core = true}, .max_cycles = 100000};
    bool is_damaged = fuzz_below(2);

    write_records();
    if (is_damaged) {
        fuzz_damage(&text, words);
    }
    fuzz_save(path, text.bytes, text.count);
    replay_run(&trial);
    ASSERTm(trial.cause.message, trial.end == TRIAL_EXITED || trial.end == TRIAL_CYCLE_LIMIT ||
                                     (trial.end == TRIAL_REFUSED && is_damaged));
    PASS();
}

GREATEST_MAIN_DEFS();

int main(int argc, char **argv)
{
    spmkit_error error;

    GREATEST_MAIN_BEGIN();
    path = scratch_path("fuzz.din");
    config = spmkit_config_create(&error);
    spmkit_config_load(config, "default", &error);
    RUN_TEST(reader);
    RUN_TEST(replay);
    GREATEST_MAIN_END();
}
