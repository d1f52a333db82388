#include <stdlib.h>
#include <unistd.h>

#include "spmkit_board.h"
#include "sw/cli/commands.h"
#include "sw/cli/message.h"
#include "sw/cli/options.h"

static unsigned parse_seconds(const char *text)
{
    char *end = NULL;
    unsigned long seconds = strtoul(text, &end, 10);

    if (end == text || *end != '\0' || seconds != (unsigned)seconds) {
        give_up("--timeout takes a whole number of seconds, not '%s'", text);
    }
    return (unsigned)seconds;
}

int upload_command(int argc, char **argv)
{
    const char *port = getenv("SPMKIT_PORT");
    const char *timeout = "5";
    const struct flag flags[] = {
        {"port", "DEVICE", "the board's serial port; else $SPMKIT_PORT", &port, 0},
        {"timeout", "SECONDS", "for each answer while loading; 5 by default", &timeout, 0},
        {NULL},
    };
    const struct syntax syntax = {
        .usage = "upload [options] PROG.elf",
        .description =
            "Runs a program on the FPGA board of `make fpga`, serves as its console, and\n"
            "exits with its status.",
        .examples =
            "  spmkit upload --port /dev/ttyUSB0 prog.elf\n"
            "  spmkit upload --port /dev/ttyUSB0 --config fpga --set memory.latency=12 prog.elf\n",
        .needs_program = true,
        .flags = flags,
    };
    struct system_options options;
    spmkit_error error;
    int exit_code = 0;

    options_parse(&syntax, argc, argv, &options);
    if (options.arguments.count > 0) {
        give_up("the board has no host, so a program there takes no arguments");
    }
    if (!port) {
        give_up("name the board's serial port, as in --port /dev/ttyUSB0");
    }

    spmkit_board *board = spmkit_board_open(port, parse_seconds(timeout), &error);

    if (!board || !spmkit_board_start(board, options.config, options.programs.items[0], &error) ||
        !spmkit_board_attend(board, STDIN_FILENO, stdout, &exit_code, &error)) {
        give_up("%s", error.message);
    }
    spmkit_board_close(board);
    options_free(&options);

    /* A failure must not read as success once it is cut to a byte. */
    return exit_code != 0 && exit_code % 256 == 0 ? 255 : exit_code % 256;
}
