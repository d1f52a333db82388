/* Seeded random loop nests: as C, and as a tree that a test can run by itself. */
#ifndef TESTS_SW_ESTIMATE_RANDOM_NEST_H
#define TESTS_SW_ESTIMATE_RANDOM_NEST_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#include "sw/source/arena.h"

enum {
    RANDOM_DEPTH = 4,
    RANDOM_ARRAYS = 2, /* `flat` and `grid` */
    RANDOM_ROW = 1024
};

/* Of the loops' variables, and then perhaps divided. */
struct random_form {
    int factors[RANDOM_DEPTH], constant, divisor;
    bool is_remainder;
};

enum random_kind {
    RANDOM_LOOP,
    RANDOM_IF,
    RANDOM_READ,
    RANDOM_WRITE,
    RANDOM_UPDATE
};

struct random_statement {
    enum random_kind kind;
    int line;
    /* A loop's first and last values, a condition's two sides, or subscripts. */
    struct random_form forms[2];
    int step;  /* of a loop; for a condition, 0 means == and 1 means <= */
    int array; /* of an access */
    struct random_statement *body, *otherwise, *next;
};

uint32_t random_nest_below(uint32_t *state, uint32_t limit);

struct random_text {
    FILE *file;
    int line; /* the next one */
};

/* Writes a function named f and the seed, with the arrays, and returns its statements. */
struct random_statement *random_nest(struct arena *arena, uint32_t seed, struct random_text *text);

int random_value(const struct random_form *form, const int *variables);

#endif
