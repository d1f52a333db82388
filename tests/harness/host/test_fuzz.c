/* Wild calls through the mailbox, semihosting and HTIF, on a small memory of the test's own. */
#include <unistd.h>

#include "harness/host/host.h"
#include "tests/support/fuzz.h"
#include "tests/support/shell.h"

#define BASE 0x80000000U

/* The program starts further down than the parts of a path can lead up. */
#define WORK "a/b/c/d/e/work"
#define OUTSIDE "a/b/c/d/e/work-other"

enum {
    MEMORY_BYTES = 1 << 15,
    TOHOST = 0x100,
    BLOCK = 0x200,
    PATHS = 0x1000,
    MOST_PARTS = 5
};

static uint8_t memory[MEMORY_BYTES];
static spmkit_config *config;
static const char *work;
static unsigned opened, refused;

static bool is_memory(uint32_t address, size_t count)
{
    return count <= MEMORY_BYTES && address - BASE <= MEMORY_BYTES - count;
}

static bool peek(void *context, uint32_t address, void *bytes, size_t count)
{
    (void)context;
    return is_memory(address, count) && memcpy(bytes, memory + (address - BASE), count);
}

/* So whatever is taken for a path names something in the working directory. */
static bool peek_without_slashes(void *context, uint32_t address, void *bytes, size_t count)
{
    if (!peek(context, address, bytes, count)) {
        return false;
    }
    for (char *slash; (slash = memchr(bytes, '/', count));) {
        *slash = '_';
    }
    return true;
}

static bool poke(void *context, uint32_t address, const void *bytes, size_t count)
{
    (void)context;
    return is_memory(address, count) && memcpy(memory + (address - BASE), bytes, count);
}

static int32_t call_mailbox(struct host *host, uint32_t service, const uint32_t *arguments)
{
    for (uint32_t i = 0; i < SPM_MAILBOX_ARGUMENTS; i++) {
        host_mailbox_store(host, SPM_MAILBOX_ARGUMENT + 4 * i, arguments[i], 0);
    }
    host_mailbox_store(host, SPM_MAILBOX_CALL, service, fuzz_word());
    return (int32_t)host_mailbox_load(host, SPM_MAILBOX_RESULT);
}

static uint32_t wild_argument(void)
{
    switch (fuzz_below(6)) {
    case 0:
        return BASE + PATHS + 32 * fuzz_below(5);
    case 1:
        return BASE + fuzz_below(MEMORY_BYTES);
    case 2:
        return BASE + MEMORY_BYTES - fuzz_below(20);
    default: {
        /* A seek and a write would otherwise take up to 1 GiB of the test's memory. */
        uint32_t word = fuzz_word();

        return word >> 20 && word <= 1 << 30 ? word >> 12 : word;
    }
    }
}

static void call_wildly(struct host *host)
{
    static const uint64_t system_calls[] = {56, 57, 62, 63, 64, 93, 0};
    uint32_t arguments[SPM_MAILBOX_ARGUMENTS];
    uint64_t words[1 + SPM_MAILBOX_ARGUMENTS] = {FUZZ_PICK(system_calls)};

    for (size_t i = 0; i < SPM_MAILBOX_ARGUMENTS; i++) {
        words[1 + i] = arguments[i] = wild_argument();
    }
    uint32_t block = fuzz_below(8) ? BASE + BLOCK : wild_argument();
    uint64_t command = fuzz_below(4) ? block : (uint64_t)fuzz_below(0x103) << 48 | fuzz_word();

    switch (fuzz_below(4)) {
    case 0:
        call_mailbox(host, fuzz_below(SPM_SERVICE_ELAPSED + 2), arguments);
        break;
    case 1:
        memcpy(memory + BLOCK, arguments, sizeof arguments);
        host_semihost(host, fuzz_below(8) ? fuzz_below(0x34) : fuzz_word(), block, fuzz_word());
        break;
    case 2:
        memcpy(memory + BLOCK, words, sizeof words);
        memcpy(memory + TOHOST, &command, sizeof command);
        host_htif_stored(host, BASE + TOHOST + 4 * fuzz_below(2), 0);
        host_htif_settle(host, 0);
        break;
    default:
        host_mailbox_store(host, 4 * fuzz_below(SPM_MAILBOX_WINDOW_BYTES / 4), fuzz_word(), 0);
        host_mailbox_load(host, 4 * fuzz_below(SPM_MAILBOX_WINDOW_BYTES / 4));
    }
}

/* Each open takes the lowest free descriptor. */
static int free_descriptor(void)
{
    int descriptor = dup(STDOUT_FILENO);

    close(descriptor);
    return descriptor;
}

FUZZER(wild_arguments, 150)
{
    static const char names[][32] = {"one", "two", ":tt", ":semihosting-features", ".."};
    spmkit_error error;
    spmkit_host_options options = {.arguments = (const char *[]){"x", "", "y z"},
                                   .argument_count = fuzz_below(4)};
    int descriptor = free_descriptor();

    options.transcript = fuzz_below(2) ? spmkit_transcript_create(&error) : NULL;
    memset(memory, fuzz_below(2) ? 'x' : 0, sizeof memory);
    memcpy(memory + PATHS, names, sizeof names);

    struct host *host = host_create(config, "prog", &options,
                                    (struct host_memory){peek_without_slashes, poke, NULL}, &error);

    ASSERTm(error.message, host);
    host_htif_attach(host, BASE + TOHOST, BASE + TOHOST + 8);
    for (uint32_t count = fuzz_below(8) ? 4 : 260; count > 0; count--) {
        call_mailbox(host, SPM_SERVICE_OPEN, (uint32_t[4]){BASE + PATHS, 7});
    }
    for (int i = 0; i < 300; i++) {
        call_wildly(host);
    }
    ASSERT(host_status(host)->state != HOST_FAILED || host_status(host)->failure.message[0]);
    host_destroy(host);
    spmkit_transcript_destroy(options.transcript);
    ASSERT_EQ(descriptor, free_descriptor());
    PASS();
}

static uint32_t put_path(uint32_t offset)
{
    static const char *const parts[] = {"..",         "..",        ".",          "work",   "sub",
                                        "work-other", "secret",    "secret",     "new",    "inside",
                                        "to-file",    "to-folder", "to-nothing", "to-self"};
    char *end = stpcpy((char *)memory + offset, fuzz_below(4) ? "." : work);

    for (uint32_t count = 1 + fuzz_below(MOST_PARTS - 1); count > 0; count--) {
        end = stpcpy(stpcpy(end, fuzz_below(8) ? "/" : "//"), FUZZ_PICK(parts));
    }
    stpcpy(end, fuzz_below(16) ? "" : "/");
    return BASE + offset;
}

static const char *survey_outside(void)
{
    return shell("cd \"$SCRATCH\" && find a -path " WORK " -prune -o -printf '%%p %%s %%C@\\n'")
        .out;
}

/* Renaming a link changes where later paths lead. */
FUZZER(wild_paths, 8)
{
    static const uint32_t services[] = {SPM_SERVICE_OPEN, SPM_SERVICE_OPEN, SPM_SERVICE_RENAME,
                                        SPM_SERVICE_RENAME, SPM_SERVICE_REMOVE};
    spmkit_error error;
    spmkit_host_options options = {0};

    ASSERT_EQ(0, shell("cd \"$SCRATCH/" WORK "\" && rm -rf ./* && "
                       "mkdir sub && echo mine >inside && ln -s to-self to-self && "
                       "ln -s ../work-other/secret to-file && ln -s ../work-other to-folder && "
                       "ln -s ../work-other/new to-nothing && ln -s ../secret sub/to-file")
                     .status);

    const char *before = survey_outside();

    options.transcript = fuzz_below(2) ? spmkit_transcript_create(&error) : NULL;

    struct host *host =
        host_create(config, "prog", &options, (struct host_memory){peek, poke, NULL}, &error);

    for (int i = 0; i < 1500; i++) {
        uint32_t service = FUZZ_PICK(services);
        uint32_t arguments[4] = {put_path(PATHS)};

        arguments[1] = service == SPM_SERVICE_OPEN ? fuzz_below(64) : put_path(2 * PATHS);

        int32_t file = call_mailbox(host, service, arguments);

        refused += file == -13;
        if (service == SPM_SERVICE_OPEN && file >= 0) {
            memory[BLOCK] = 0;
            call_mailbox(host, SPM_SERVICE_READ, (uint32_t[4]){file, BASE + BLOCK, 1});
            ASSERTm((char *)memory + PATHS, memory[BLOCK] != '!');
            call_mailbox(host, SPM_SERVICE_WRITE, (uint32_t[4]){file, BASE + PATHS, 1});
            call_mailbox(host, SPM_SERVICE_CLOSE, (uint32_t[4]){file});
            opened++;
        }
    }
    host_destroy(host);
    spmkit_transcript_destroy(options.transcript);
    ASSERT_STR_EQ(before, survey_outside());
    ASSERT(opened > 0 && refused > 0);
    PASS();
}

/* A seek takes no simulated time, so nothing else would bound the host's memory. */
TEST private_files_share_one_limit(void)
{
    spmkit_error error;
    spmkit_host_options options = {.transcript = spmkit_transcript_create(&error)};
    struct host *host =
        host_create(config, "prog", &options, (struct host_memory){peek, poke, NULL}, &error);
    const uint32_t ends[] = {4096, (1 << 30) - 4096};

    for (int i = 0; i < 2; i++) {
        sprintf((char *)memory, "big%d", i);

        uint32_t file = call_mailbox(host, SPM_SERVICE_OPEN, (uint32_t[4]){BASE, 7});

        call_mailbox(host, SPM_SERVICE_SEEK, (uint32_t[4]){file, ends[i]});
        ASSERT_EQ(i == 0 ? 1 : -28,
                  call_mailbox(host, SPM_SERVICE_WRITE, (uint32_t[4]){file, BASE, 1}));
    }
    ASSERT_CONTAINS(host_status(host)->failure.message, "1024 MiB");
    host_destroy(host);
    spmkit_transcript_destroy(options.transcript);
    PASS();
}

GREATEST_MAIN_DEFS();

int main(int argc, char **argv)
{
    spmkit_error error;

    GREATEST_MAIN_BEGIN();
    config = spmkit_config_create(&error);
    work = scratch_path(WORK);
    shell("cd \"$SCRATCH\" && mkdir -p " WORK " " OUTSIDE " && echo ! | tee " OUTSIDE
          "/secret >" WORK "/../secret");
    if (chdir(work) != 0) {
        return EXIT_FAILURE;
    }
    RUN_TEST(wild_arguments);
    RUN_TEST(wild_paths);
    RUN_TEST(private_files_share_one_limit);
    GREATEST_MAIN_END();
}
