/* The compiler's part of the command line, and the arguments of a training run. */
#ifndef SW_OPTIMIZE_INVOCATION_H
#define SW_OPTIMIZE_INVOCATION_H

#include "sw/optimize/text.h"

struct input {
    size_t position;      /* among the invocation's words */
    const char *language; /* as -x takes it; NULL for a file that is only linked */
};

struct invocation {
    struct strings words;   /* options and files, in the user's order */
    struct strings options; /* the same without the files */
    struct input *inputs;
    size_t input_count;
    bool own_startup; /* which may well run no constructors */
};

/* Whether the next word is this gcc option's value. */
bool gcc_takes_value(const char *option);

/* Gives up on options that make no program. */
void invocation_read(struct invocation *invocation, const struct strings *arguments);
void invocation_free(struct invocation *invocation);

const char *input_path(const struct invocation *invocation, const struct input *input);
bool input_is_c(const struct input *input);

/* Splits a line as a shell would, with quotes and backslashes but no expansion. Unless `redirected`
 * is NULL, it receives the word after a `<`. Gives up on an open quote. */
void split_as_shell(const char *line, struct strings *words, char **redirected);

#endif
