/* Runs programs on the FPGA board of rtl/fpga, over its serial line. */
#ifndef SPMKIT_BOARD_H
#define SPMKIT_BOARD_H

#include "spmkit.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct spmkit_board spmkit_board;

/* `port` is a serial device. The board gets `timeout_seconds` for each answer while it loads. */
spmkit_board *spmkit_board_open(const char *port, unsigned timeout_seconds, spmkit_error *error);
void spmkit_board_close(spmkit_board *board);

/* Stops what runs there, loads the ELF, sets up the configuration and starts the program. */
bool spmkit_board_start(spmkit_board *board, const spmkit_config *config, const char *program,
                        spmkit_error *error);

/* Serves as the program's console until it exits. `input` is a file descriptor, or -1 for none. */
bool spmkit_board_attend(spmkit_board *board, int input, FILE *output, int *exit_code,
                         spmkit_error *error);

#ifdef __cplusplus
}
#endif

#endif
