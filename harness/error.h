/* How the library reports a failure. */
#ifndef HARNESS_ERROR_H
#define HARNESS_ERROR_H

#include "spmkit.h"

/* Formats the message and returns false, so that a caller can `return fail(...)`. */
bool fail(spmkit_error *error, const char *format, ...) __attribute__((format(printf, 2, 3)));

#endif
