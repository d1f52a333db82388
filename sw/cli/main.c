#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "spmkit.h"
#include "sw/cc/cc.h"
#include "sw/cli/commands.h"
#include "sw/cli/message.h"

static const struct command {
    const char *name;
    int (*run)(int argc, char **argv);
    const char *summary;
} commands[] = {
    {"cc", cc_command, "Compile and link a C program for the simulated system"},
    {"run", run_command, "Run a program, and report where its cycles went"},
    {"compare", compare_command, "Run a program on caches and on each prefetch scheme"},
    {"profile", profile_command, "Run a program, and report its functions, globals and heap"},
    {"sweep", sweep_command, "Run programs on many configurations, and find the best"},
    {"estimate", estimate_command, "Compare versions of a C function by their memory use"},
    {"optimize", optimize_command, "Fit an unchanged C program to the scratchpad"},
    {"bind", bind_command, "Fit a program's heap predictor to a link made without spmkit"},
    {"replay", replay_command, "Replay an address trace on the subsystem"},
    {"export", export_command, "Write a configuration as INI, C or SystemVerilog"},
    {"upload", upload_command, "Run a program on the FPGA board"},
    {NULL},
};

static void print_usage(FILE *file)
{
    fputs("usage: spmkit COMMAND [options]\n\n"
          "Simulates RISC-V programs on a scratchpad memory subsystem, cycle by cycle.\n\n",
          file);
    for (const struct command *command = commands; command->name; command++) {
        fprintf(file, "  %-9s %s\n", command->name, command->summary);
    }
    fputs("\nEach command has --help. For example:\n"
          "  spmkit cc -O2 prog.c -o prog.elf\n"
          "  spmkit compare prog.elf\n",
          file);
}

static const struct command *find_command(const char *name)
{
    for (const struct command *command = commands; command->name; command++) {
        if (strcmp(command->name, name) == 0) {
            return command;
        }
    }
    give_up("unknown command '%s'; `spmkit --help` lists them", name);
}

static int dispatch(int argc, char **argv)
{
    if (argc < 2) {
        print_usage(stderr);
        return STATUS_ERROR;
    }
    if (strcmp(argv[1], "--version") == 0) {
        puts("spmkit " SPMKIT_VERSION);
        return EXIT_SUCCESS;
    }
    if (strcmp(argv[1], "help") == 0 && argc == 3) {
        char option[] = "--help";

        return find_command(argv[2])->run(2, (char *[]){argv[2], option, NULL});
    }
    if (strcmp(argv[1], "help") == 0 || strcmp(argv[1], "--help") == 0 ||
        strcmp(argv[1], "-h") == 0) {
        print_usage(stdout);
        return EXIT_SUCCESS;
    }
    return find_command(argv[1])->run(argc - 1, argv + 1);
}

/* Or the next file to be opened would become the simulated program's input or output. */
static void fill_closed_streams(void)
{
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++) {
        if (fcntl(stream, F_GETFD) < 0 && open("/dev/null", O_RDONLY) != stream) {
            give_up("a standard stream is closed, and /dev/null cannot stand in for it");
        }
    }
}

/* An installation finds its data from wherever it has been moved to. */
static void find_installed_data(void)
{
    const char *chosen = getenv("SPMKIT_DATA");
    char program[PATH_MAX], path[PATH_MAX];

    if ((chosen && *chosen) || !realpath("/proc/self/exe", program)) {
        return;
    }
    char *folder = dirname(program);

    if (strcmp(basename(folder), "bin") == 0) {
        snprintf(path, sizeof path, "%s/lib/spmkit", dirname(folder));
        if (access(path, F_OK) == 0) {
            setenv("SPMKIT_DATA", path, 1);
        }
    }
}

int main(int argc, char **argv)
{
    /* A write past `ulimit -f` then fails as on a full disk, and does not end the process. */
    signal(SIGXFSZ, SIG_IGN);
    fill_closed_streams();
    find_installed_data();

    int status = dispatch(argc, argv);

    if ((fflush(stdout) != 0 || ferror(stdout)) && status == EXIT_SUCCESS) {
        give_up("standard output could not be written in full");
    }
    return status;
}
