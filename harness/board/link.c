#include "harness/board/link.h"

#include <assert.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <termios.h>
#include <time.h>
#include <unistd.h>

#include "harness/error.h"

enum {
    ESCAPE = 0xff,
    STATUS_BYTES = 7,
    EXIT_BYTES = 3,
    STATUS_BUS_ERROR = 1,
    STATUS_OVERRUN = 2,
    LONGEST_TIMEOUT_SECONDS = 86400
};

static bool set_up_port(int port)
{
    struct termios settings;

    if (tcgetattr(port, &settings) != 0) {
        return false;
    }
    cfmakeraw(&settings);
    settings.c_cflag = CS8 | CREAD | CLOCAL;
    settings.c_iflag = 0;
    return cfsetspeed(&settings, B1000000) == 0 && tcsetattr(port, TCSANOW, &settings) == 0 &&
           tcflush(port, TCIOFLUSH) == 0 && fcntl(port, F_SETFL, 0) == 0;
}

spmkit_board *spmkit_board_open(const char *port, unsigned timeout_seconds, spmkit_error *error)
{
    if (timeout_seconds == 0 || timeout_seconds > LONGEST_TIMEOUT_SECONDS) {
        fail(error, "the timeout must be from 1 to %d seconds", LONGEST_TIMEOUT_SECONDS);
        return NULL;
    }

    spmkit_board *board = calloc(1, sizeof *board);

    if (!board) {
        fail(error, "out of memory");
        return NULL;
    }
    board->timeout_milliseconds = (int)timeout_seconds * 1000;

    /* Without O_NONBLOCK, opening would wait for a carrier. */
    board->port = open(port, O_RDWR | O_NOCTTY | O_NONBLOCK | O_CLOEXEC);
    if (board->port < 0 || !set_up_port(board->port)) {
        fail(error, "cannot use %s as the board's serial port: %s", port,
             errno == ENOTTY ? "it is not a serial device" : strerror(errno));
        spmkit_board_close(board);
        return NULL;
    }
    return board;
}

void spmkit_board_close(spmkit_board *board)
{
    if (board && board->port >= 0) {
        close(board->port);
    }
    free(board);
}

static void queue_byte(spmkit_board *board, uint8_t byte)
{
    assert(board->queued_bytes < sizeof board->queue);
    board->queue[board->queued_bytes++] = byte;

    /* CRC-16/XMODEM. */
    board->crc ^= byte << 8;
    for (int bit = 0; bit < 8; bit++) {
        board->crc = board->crc << 1 ^ (board->crc & 0x8000 ? 0x1021 : 0);
    }
}

void link_command(spmkit_board *board, enum link_command command)
{
    queue_byte(board, ESCAPE);
    queue_byte(board, command);
}

void link_data(spmkit_board *board, const uint8_t *bytes, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        queue_byte(board, bytes[i]);
        if (bytes[i] == ESCAPE) {
            queue_byte(board, ESCAPE);
        }
    }
}

void link_word(spmkit_board *board, uint32_t word)
{
    const uint8_t bytes[] = {word, word >> 8, word >> 16, word >> 24};

    link_data(board, bytes, sizeof bytes);
}

bool link_flush(spmkit_board *board, spmkit_error *error)
{
    size_t count = board->queued_bytes;

    board->queued_bytes = 0;
    for (size_t sent = 0; sent < count;) {
        ssize_t written = write(board->port, board->queue + sent, count - sent);

        if (written < 0) {
            return fail(error, "cannot write to the board: %s", strerror(errno));
        }
        sent += (size_t)written;
    }
    return true;
}

static bool receive_byte(spmkit_board *board, uint8_t *byte, spmkit_error *error)
{
    struct pollfd port = {.fd = board->port, .events = POLLIN};

    if (poll(&port, 1, board->timeout_milliseconds) == 0) {
        return fail(error, "the board does not answer; is the bitstream of `make fpga` loaded?");
    }
    return read(board->port, byte, 1) == 1 || fail(error, "the board's serial port has closed");
}

bool link_receive(spmkit_board *board, struct link_report *report, spmkit_error *error)
{
    uint8_t kind = 0;

    *report = (struct link_report){.kind = LINK_CONSOLE};
    if (!receive_byte(board, &report->bytes[0], error)) {
        return false;
    }
    if (report->bytes[0] != ESCAPE) {
        return true;
    }
    if (!receive_byte(board, &kind, error)) {
        return false;
    }
    if (kind == LINK_STATUS || kind == LINK_CREDIT || kind == LINK_EXIT) {
        report->kind = kind;
    }

    size_t count = kind == LINK_STATUS ? STATUS_BYTES : kind == LINK_EXIT ? EXIT_BYTES : 0;

    for (size_t i = 0; i < count; i++) {
        if (!receive_byte(board, &report->bytes[i], error)) {
            return false;
        }
    }
    return true;
}

/* What an earlier program was printing may be cut anywhere, so the bytes cannot be parsed until
 * the answer to this query has come. That answer is known but for its word. */
bool link_reset(spmkit_board *board, spmkit_error *error)
{
    uint8_t recent[2 + STATUS_BYTES] = {0};
    time_t deadline = time(NULL) + board->timeout_milliseconds / 1000 + 1;

    queue_byte(board, 0); /* ends a command that was cut after its escape */
    link_command(board, LINK_RESET);
    board->crc = 0;
    link_command(board, LINK_QUERY);
    if (!link_flush(board, error)) {
        return false;
    }

    const uint8_t head[] = {ESCAPE, LINK_STATUS};
    const uint8_t tail[] = {board->crc, board->crc >> 8, 0};

    while (memcmp(recent, head, sizeof head) != 0 ||
           memcmp(recent + sizeof recent - sizeof tail, tail, sizeof tail) != 0) {
        if (time(NULL) > deadline) {
            return fail(error, "the device on the serial port is not the board of `make fpga`");
        }
        memmove(recent, recent + 1, sizeof recent - 1);
        if (!receive_byte(board, &recent[sizeof recent - 1], error)) {
            return false;
        }
    }
    return true;
}

bool link_confirm(spmkit_board *board, uint32_t *word, spmkit_error *error)
{
    struct link_report report;
    const uint8_t *status = report.bytes;

    link_command(board, LINK_QUERY);
    if (!link_flush(board, error) || !link_receive(board, &report, error)) {
        return false;
    }
    if (report.kind != LINK_STATUS || (status[4] | status[5] << 8) != board->crc) {
        return fail(error, "bytes were damaged on the way to the board; check the cable");
    }
    if (status[6] & STATUS_OVERRUN) {
        return fail(error, "the board could not store the program as fast as it came");
    }
    if (status[6] & STATUS_BUS_ERROR) {
        return fail(error, "the board refused an access; was its bitstream made with this "
                           "configuration?");
    }
    if (word) {
        *word = status[0] | status[1] << 8 | status[2] << 16 | (uint32_t)status[3] << 24;
    }
    return true;
}
