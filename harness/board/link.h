/* The host's end of the board's serial line: the protocol of rtl/fpga/spm_link_pkg.sv. */
#ifndef HARNESS_BOARD_LINK_H
#define HARNESS_BOARD_LINK_H

#include "spmkit_board.h"

enum link_command {
    LINK_RESET = 'R',
    LINK_ADDRESS = 'A',
    LINK_LATENCY = 'L',
    LINK_PEEK = 'P',
    LINK_QUERY = 'Q',
    LINK_GO = 'G'
};

enum link_kind {
    LINK_CONSOLE = 0, /* a byte of the program's output */
    LINK_STATUS = 'S',
    LINK_CREDIT = 'C',
    LINK_EXIT = 'X'
};

enum {
    LINK_INPUT_BYTES = 16, /* of console input that the board holds */
    LINK_BLOCK_BYTES = 1024
};

struct link_report {
    enum link_kind kind;
    uint8_t bytes[7];
};

struct spmkit_board {
    int port;
    int timeout_milliseconds;
    uint16_t crc; /* of all that was sent since the reset command */
    size_t queued_bytes;
    uint8_t queue[2 * LINK_BLOCK_BYTES + 64];
};

/* These queue bytes, up to a block of data and a few commands, for link_flush or link_confirm. */
void link_command(spmkit_board *board, enum link_command command);
void link_data(spmkit_board *board, const uint8_t *bytes, size_t count);
void link_word(spmkit_board *board, uint32_t word);

bool link_flush(spmkit_board *board, spmkit_error *error);

/* Resets the SoC, whatever state the line was left in. Memory keeps its contents. */
bool link_reset(spmkit_board *board, spmkit_error *error);

/* Waits until the board has done all that was queued, and checks that it arrived intact. `word`,
 * unless NULL, gets what was last peeked. */
bool link_confirm(spmkit_board *board, uint32_t *word, spmkit_error *error);

bool link_receive(spmkit_board *board, struct link_report *report, spmkit_error *error);

#endif
