/* What a piece of C reads and writes, with all that it calls, or why that cannot be told. */
#ifndef SW_OPTIMIZE_MEMO_EFFECTS_H
#define SW_OPTIMIZE_MEMO_EFFECTS_H

#include "sw/optimize/memo/symbols.h"

/* A read of memory that is too large to keep by value, or that only a callee names. */
struct memory_read {
    const struct source_node *lvalue;   /* NULL in a callee */
    const struct source_symbol *object; /* NULL through a pointer */
    int64_t size_bytes;                 /* of the object; -1 if unknown */
};

struct effects {
    /* NULL if the code changes nothing but its `variables`, and depends on nothing but them, its
     * `reads` and its `places`. Otherwise a clause such as "it calls printf". */
    const char *obstacle;

    const struct source_symbol **variables; /* declared outside, and small enough to copy */
    size_t variable_count;
    const struct source_symbol **places; /* local objects, whose addresses differ by call */
    size_t place_count;
    struct memory_read *reads;
    size_t read_count;
    bool may_set_errno;
    bool returns; /* from the function that it is part of */
};

/* Of a statement. */
struct effects effects_of(const struct program *program, const struct source_node *root);

/* Adds those of the function that this calls, but not those of its arguments. */
void effects_add_call(const struct program *program, const struct source_node *call,
                      struct effects *effects);

/* Whether a call goes to the C library or the compiler, not to a function of the program's. */
bool calls_library(const struct program *program, const struct source_node *call);

/* What the lvalue is a member or an element of, or NULL if it is whole or lies behind a pointer. */
const struct source_node *lvalue_whole(const struct source_node *lvalue);

#endif
