/* A line for each retired instruction, as `spike --log-commits` writes it. */
#ifndef SW_TRACE_COMMIT_LOG_H
#define SW_TRACE_COMMIT_LOG_H

#include "spmkit.h"

/* An `on_instruction` observer, whose context is the FILE to write to. */
void commit_log_write(void *file, const spmkit_instruction *instruction);

#endif
