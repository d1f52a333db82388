#include "sw/cc/cc.h"

#include "spmkit.h"
#include "sw/predict/rules.h"
#include "sw/report/output.h"
#include "sw/simulate/interrupt.h"
#include "sw/simulate/process.h"
#include "sw/strings.h"

#include <errno.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define COMPILER "riscv64-unknown-elf-gcc"

enum {
    FAILED = 1, /* as gcc */
    MOST_ADDED_ARGUMENTS = 32
};

static const char help[] =
    "Usage: spmkit cc [gcc options] FILE... -o PROG.elf\n"
    "\n"
    "Compiles and links C or assembly with " COMPILER ", picolibc and\n"
    "spmkit's runtime. Every option goes to gcc, and the exit status is gcc's.\n"
    "\n"
    "The defaults are -O2 -g -march=rv32imc -mabi=ilp32; your own options replace them.\n"
    "spm.h, spm_dma.h and spm_markov.h are on the include path, and their library is\n"
    "linked. -T and -nostartfiles replace the linker script and the runtime.\n"
    "\n"
    "Example:\n"
    "  spmkit cc -Wall hello.c -o hello.elf -lm\n";

/* What the user's options ask for. */
struct request {
    const char *march; /* the whole option */
    const char *mabi;
    const char *output;
    bool has_operand;
    bool links;
    bool own_script;
    bool stock_runtime; /* picolibc's own start-up code and system calls */
};

static bool is_one_of(const char *text, const char *const *choices)
{
    while (*choices && strcmp(text, *choices) != 0) {
        choices++;
    }
    return *choices != NULL;
}

/* Whether the next argument is this option's value. */
static bool takes_value(const char *option)
{
    static const char *const options[] = {
        "-o", "-MF", "-MT", "-MQ", "-Xlinker", "-Xassembler", "-Xpreprocessor", NULL};
    return is_one_of(option, options);
}

static struct request read_request(int argc, char **argv)
{
    static const char *const stops_early[] = {"-c", "-S", "-E", "-M", "-MM", "-fsyntax-only", NULL};
    struct request request = {
        .march = "-march=rv32imc", .mabi = "-mabi=ilp32", .output = "a.out", .links = true};
    for (int i = 1; i < argc; i += 1 + takes_value(argv[i])) {
        const char *option = argv[i];
        if (option[0] != '-' || !option[1]) {
            request.has_operand = true;
        } else if (starts_with(option, "-march=")) {
            request.march = option;
        } else if (starts_with(option, "-mabi=")) {
            request.mabi = option;
        } else if (starts_with(option, "-o")) {
            request.output = option[2] || i + 1 == argc ? option + 2 : argv[i + 1];
        } else if (is_one_of(option, stops_early)) {
            request.links = false;
        } else if (starts_with(option, "--crt0=") || starts_with(option, "--oslib=")) {
            request.stock_runtime = true;
        } else if (starts_with(option, "-T") || starts_with(option, "-Wl,-T") ||
                   strstr(option, "--script") || strstr(option, ",-T,")) {
            /* -Ttext=ADDRESS and its like only move a section, and what `optimize --emit` writes
             * only adds some. */
            request.own_script |= (strchr(option, '=') == NULL || strstr(option, "--script=")) &&
                                  !strstr(option, "spm_fit.ld");
        }
    }
    return request;
}

/* GCC 12 finds no 32-bit libraries for a name that spells out the extensions which version 2.2 of
 * the ISA includes in its base. */
static void drop_implied_extensions(char *march)
{
    static const char *const implied[] = {"zicsr", "zifencei"};
    for (size_t i = 0; i < sizeof implied / sizeof *implied; i++) {
        char *name = strstr(march, implied[i]);
        if (name) {
            const char *rest = name + strcspn(name, "_");
            memmove(name - (name[-1] == '_'), rest, strlen(rest) + 1);
        }
    }
}

/* The build of the runtime that uses no instruction outside this architecture, or NULL. */
static const char *runtime_for(const char *march, const char *mabi)
{
    static const char base[] = "-march=rv32i";
    if (!starts_with(march, base) || strcmp(mabi, "-mabi=ilp32") != 0) {
        return NULL;
    }
    const char *extensions = march + strlen(base);
    if (extensions[strspn(extensions, "mac")] != '\0') {
        return NULL;
    }
    if (!strchr(extensions, 'm')) {
        return "rv32i";
    }
    return strchr(extensions, 'c') ? "rv32imc" : "rv32im";
}

/* Options that this command has already given, and that gcc cannot take twice or as they are. */
static bool is_replaced(const char *option)
{
    static const char *const specs[] = {"--specs=picolibc.specs", "-specs=picolibc.specs", NULL};
    return is_one_of(option, specs) || starts_with(option, "-march=");
}

/* With picolibc's specs, gcc's driver passes over options that it does not know. So it is asked
 * without them, and says what is wrong. A file of options may hold picolibc's own. */
static bool options_are_known(int argc, char **argv, const char **words)
{
    static const char *const of_picolibc[] = {"--crt0=", "--oslib=", "--picolibc-"};
    struct process_streams streams = {PROCESS_NOTHING, PROCESS_NOTHING, PROCESS_NOTHING};
    size_t count = 0;

    words[count++] = COMPILER;
    words[count++] = "-###";
    for (int i = 1; i < argc; i++) {
        bool is_left_out = is_replaced(argv[i]);

        if (argv[i][0] == '@') {
            return true;
        }
        for (size_t k = 0; k < sizeof of_picolibc / sizeof *of_picolibc; k++) {
            is_left_out |= starts_with(argv[i], of_picolibc[k]);
        }
        if (!is_left_out) {
            words[count++] = argv[i];
        }
    }
    words[count] = NULL;
    if (process_run(words, streams) <= 0) {
        return true;
    }
    words[1] = "-print-multi-directory";
    streams.errors = STDERR_FILENO;
    process_run(words, streams);
    return false;
}

static int await(pid_t child)
{
    int status = 0;

    while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
        kill(child, SIGTERM);
    }
    return WIFEXITED(status) ? WEXITSTATUS(status) : FAILED;
}

/* The linker alone is told of the draft, as gcc names other files after its own -o. A program with
 * a hot heap needs this link's addresses in its predictor. Returns only if gcc cannot be started,
 * and then in the process that was to become gcc. */
static void link_program(const char **command, size_t count, const char *output)
{
    interrupt_catch();

    struct draft *draft = strcmp(output, "-") != 0 ? draft_try(output, "") : NULL;
    const char *path = draft ? draft_path(draft) : output;
    const char *const redirection[] = {"-Xlinker", "-o", "-Xlinker", path};
    pid_t child = fork();

    if (child == 0) {
        memcpy(command + count, redirection, sizeof redirection);
        execvp(COMPILER, (char *const *)command);
    }
    if (child <= 0) {
        return;
    }

    int status = await(child);
    struct stat file;
    bool is_bound;
    spmkit_error error;

    if (status != 0 || stat(path, &file) != 0 || file.st_size == 0) {
        exit(interrupt_status() ? interrupt_status() : status);
    }
    if (!rules_bind(path, &is_bound, &error)) {
        fprintf(stderr, "spmkit cc: %s predicts its hot objects by size alone: %s\n", output,
                error.message);
    }
    exit(!draft || draft_finish(draft) ? 0 : FAILED);
}

int cc_command(int argc, char **argv)
{
    if (argc == 1 || (argc == 2 && (!strcmp(argv[1], "--help") || !strcmp(argv[1], "-h")))) {
        fputs(help, argc == 1 ? stderr : stdout);
        return argc == 1 ? FAILED : 0;
    }

    struct request request = read_request(argc, argv);
    char march[256];
    snprintf(march, sizeof march, "%s", request.march);
    drop_implied_extensions(march);
    const char *runtime = runtime_for(march, request.mabi);
    if (request.links && !runtime) {
        fprintf(stderr,
                "spmkit cc: cannot link for %s %s: the core runs RV32IMAC with software floating "
                "point, so use -mabi=ilp32 and a -march from rv32i to rv32imac\n",
                request.march, request.mabi);
        return FAILED;
    }

    const char *root = spmkit_data_directory();
    char include[PATH_MAX], libc_include[PATH_MAX], libraries[PATH_MAX];
    char specs[PATH_MAX], script[PATH_MAX];
    snprintf(include, PATH_MAX, "%s/firmware/include", root);
    snprintf(libc_include, PATH_MAX, "-I%s/firmware/include/libc", root);
    snprintf(libraries, PATH_MAX, "-B%s/build/firmware/%s/", root, runtime ? runtime : "");
    snprintf(specs, PATH_MAX, "--specs=%s/firmware/runtime/spmkit.specs", root);
    snprintf(script, PATH_MAX, "-T%s/firmware/runtime/spmkit.ld", root);

    const char **command = calloc((size_t)argc + MOST_ADDED_ARGUMENTS, sizeof *command);
    if (!command) {
        fputs("spmkit cc: out of memory\n", stderr);
        return FAILED;
    }
    if (request.has_operand && !options_are_known(argc, argv, command)) {
        free(command);
        return FAILED;
    }
    const char *const defaults[] = {COMPILER,
                                    "--specs=picolibc.specs",
                                    "-misa-spec=2.2",
                                    march,
                                    request.mabi,
                                    "-O2",
                                    "-g",
                                    "-isystem",
                                    include,
                                    libraries};
    memcpy(command, defaults, sizeof defaults);
    size_t count = sizeof defaults / sizeof *defaults;
    if (!request.stock_runtime) {
        command[count++] = specs;
        command[count++] = libc_include;
    }
    if (request.own_script) {
        /* picolibc's specs add a script unless gcc itself sees a -T, and drop unused sections,
         * which a script written without KEEP does not expect. */
        command[count++] = "-T/dev/null";
        command[count++] = "-Wl,--no-gc-sections";
        command[count++] = "-DSPM_OWN_SCRIPT"; /* the specs choose the runtime by it */
    } else if (!request.stock_runtime) {
        command[count++] = script;
    }
    for (int i = 1; i < argc; i++) {
        if (!is_replaced(argv[i])) {
            command[count++] = argv[i];
        }
    }

    if (request.links && request.has_operand) {
        link_program(command, count, request.output);
    } else {
        execvp(COMPILER, (char *const *)command);
    }
    fprintf(stderr,
            "spmkit cc: cannot run " COMPILER ": %s. On Debian, install gcc-riscv64-unknown-elf "
            "and picolibc-riscv64-unknown-elf\n",
            strerror(errno));
    free(command);
    return FAILED;
}
