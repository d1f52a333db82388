/* Running another program. */
#ifndef SW_SIMULATE_PROCESS_H
#define SW_SIMULATE_PROCESS_H

#include <sys/types.h>

/* In place of a descriptor, for /dev/null. */
enum {
    PROCESS_NOTHING = -1
};

struct process_streams {
    int input;
    int output;
    int errors;
};

/* Looks for the program on PATH. `words` starts with its name, and ends with NULL. Returns -1 with
 * errno set if it cannot be started. */
pid_t process_start(const char *program, const char *const *words, struct process_streams streams);

/* Returns the status of wait(), or -1 for a child that is -1. */
int process_wait(pid_t child);

static inline int process_run(const char *const *words, struct process_streams streams)
{
    return process_wait(process_start(words[0], words, streams));
}

#endif
