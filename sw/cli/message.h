/* How the commands speak and end. */
#ifndef SW_CLI_MESSAGE_H
#define SW_CLI_MESSAGE_H

#include <stddef.h>

/* Any other status is the simulated program's, or 128 plus the number of a signal. */
enum {
    STATUS_CYCLE_LIMIT = 124,
    STATUS_ERROR = 125
};

/* Writes one line to standard error, with the program's name in front. */
void complain(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Exits. Of threads that call it together, one runs all the clean-up and the others wait. */
_Noreturn void exit_once(int status);

/* Complains, and exits with STATUS_ERROR. */
_Noreturn void give_up(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Returns the result of an allocation, or gives up if it is NULL. */
void *allocated(void *memory) __attribute__((returns_nonnull));

#endif
