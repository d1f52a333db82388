/* The papers' figures, made again from the results of spmkit's own commands. A command that fails
 * is counted, and leaves its figures empty. */
#ifndef SIM_EXPERIMENTS_EXPERIMENT_H
#define SIM_EXPERIMENTS_EXPERIMENT_H

#include <jansson.h>
#include <stdatomic.h>

#include "sw/optimize/text.h"
#include "sw/report/plot.h"

struct program {
    char name[64];
    struct text papers;  /* those that use it, such as "markov heap" */
    struct text elf;     /* as `spmkit cc` builds it */
    struct text sources; /* with their gcc options; may be empty */
    struct text train, test;
};

struct experiment {
    const char *spmkit;
    const char *folder;
    struct program *programs; /* of the paper at hand */
    size_t program_count;
    struct page page;
    atomic_size_t failures;
};

/* One word of run_spmkit's arguments. It is returned by value: use it within the statement. */
struct word {
    char text[4096];
};

#define COUNT(array) (sizeof(array) / sizeof *(array))

void markov_figures(struct experiment *experiment);
void reuse_figure(struct experiment *experiment);
void estimation_figures(struct experiment *experiment);
void memo_figures(struct experiment *experiment);
void heap_figures(struct experiment *experiment);

/* Runs `spmkit COMMAND --json ... ARGUMENTS`, split as a shell would, and returns the JSON. If
 * there is none, it returns NULL. What the command prints goes to the folder's log.
 * Any thread may call this. */
json_t *run_spmkit(struct experiment *experiment, const char *command, const char *format, ...)
    FORMAT_AT(3);

/* Builds the program with `spmkit optimize` on its training input, once for the same options. Gives
 * an empty word if it has no sources, or if that fails. */
struct word build_with(struct experiment *experiment, const struct program *program,
                       const char *options);

struct word quoted(const char *word);

/* Follows a path such as "points/3/cycles". */
json_t *json_find(json_t *root, const char *format, ...) FORMAT_AT(2);

/* Not a number if the value is none. */
double number_of(json_t *value);

#endif
