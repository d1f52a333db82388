/* The console of a program that runs on the board. */
#include <errno.h>
#include <poll.h>
#include <string.h>
#include <unistd.h>

#include "harness/board/link.h"
#include "harness/error.h"

struct console_input {
    int descriptor; /* -1 after its end */
    size_t credits; /* bytes that the board has room for */
};

static bool forward_input(spmkit_board *board, struct console_input *input, spmkit_error *error)
{
    uint8_t bytes[LINK_INPUT_BYTES];
    ssize_t count = read(input->descriptor, bytes, input->credits);

    if (count <= 0) {
        input->descriptor = -1;
        return true;
    }
    input->credits -= (size_t)count;
    link_data(board, bytes, (size_t)count);
    return link_flush(board, error);
}

bool spmkit_board_attend(spmkit_board *board, int input, FILE *output, int *exit_code,
                         spmkit_error *error)
{
    struct console_input console = {.descriptor = input, .credits = LINK_INPUT_BYTES};
    struct link_report report = {.kind = LINK_CONSOLE};

    while (report.kind != LINK_EXIT) {
        struct pollfd ready[] = {
            {.fd = board->port, .events = POLLIN},
            {.fd = console.credits > 0 ? console.descriptor : -1, .events = POLLIN},
        };

        if (poll(ready, 2, -1) < 0) {
            return fail(error, "cannot wait for the board: %s", strerror(errno));
        }
        if (ready[1].revents && !forward_input(board, &console, error)) {
            return false;
        }
        if (!ready[0].revents) {
            continue;
        }
        if (!link_receive(board, &report, error)) {
            return false;
        }
        if (report.kind == LINK_CREDIT && console.credits < LINK_INPUT_BYTES) {
            console.credits++;
        }
        if (report.kind == LINK_CONSOLE && (putc(report.bytes[0], output) < 0 || fflush(output))) {
            return fail(error, "cannot write the program's output: %s", strerror(errno));
        }
    }

    *exit_code = report.bytes[0] | report.bytes[1] << 8;
    return !report.bytes[2] ||
           fail(error, "the program exited with %d, but the subsystem's ERROR register is set",
                *exit_code);
}
