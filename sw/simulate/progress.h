/* The status line of a long run. It appears only on a terminal, after a second, and gives way to
 * the program's own output. Any thread may call these functions. */
#ifndef SW_SIMULATE_PROGRESS_H
#define SW_SIMULATE_PROGRESS_H

#include <stdint.h>
#include <stdio.h>

/* Seconds on the host's monotonic clock. */
double wall_seconds(void);

void progress_begin(size_t runs);
void progress_add(uint64_t cycles, size_t finished_runs);

/* Erases the status line. What the terminal shows next starts on a line of its own. */
void progress_end(void);

/* What a simulated program should write to in place of stdout or stderr. Never close it. */
FILE *progress_stream(FILE *stream);

/* A `notice` for spmkit_options. */
void progress_notice(void *context, const char *message);

#endif
