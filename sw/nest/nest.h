/* The loops and array references of a function or a loop, as formulas in the loops' counters.
 *
 * The builder follows integers and pointers through assignments, so it finds subscripts behind
 * temporaries, `while` loops and `*p++`. Scalar variables are not references. */
#ifndef SW_NEST_NEST_H
#define SW_NEST_NEST_H

#include "sw/nest/formula.h"

enum {
    NEST_MOST_LOOPS_DEEP = 12,
    NEST_MOST_DIMENSIONS = 8,
    NEST_MOST_REFERENCES = 2000
};

/* When something runs, within an iteration of the loop around it. */
struct nest_guard {
    const struct formula *condition;
    bool is_uncertain; /* data may prevent it too */
};

struct nest_loop {
    const struct source_node *node;
    const struct nest_loop *parent;
    unsigned depth; /* 0 for the root, which stands for the whole and runs once */
    size_t index;   /* in the nest's `loops` */
    struct nest_guard guard;
    const struct atom *counter;
    const struct formula *last; /* the counter's last value, negative for no trips; or NULL */
    bool may_end_early;
    size_t begin, end; /* the references within it */
};

/* What addresses are counted from: a variable, or a pointer that the nest does not change. */
struct nest_base {
    const char *text;
    const struct source_node *node;
    const struct source_symbol *symbol;  /* NULL if it is a pointer loaded from memory */
    bool is_object;                      /* the variable itself, not what it points to */
    const struct nest_loop *declared_in; /* its latest declaration's, if that is in the nest */
};

/* Each member of an array of structs is an array of its own. */
struct nest_array {
    const char *name;
    const struct nest_base *base;
    int64_t offset_bytes, element_bytes;
    unsigned rank;
    /* In bytes. NULL where rows are found through a table of pointers. */
    const struct formula *strides[NEST_MOST_DIMENSIONS];
};

struct nest_reference {
    const struct source_node *node;
    const struct nest_loop *loop;
    struct nest_guard guard;
    bool reads, writes;             /* in that order */
    const struct nest_array *array; /* NULL if the pointer is not known */
    const struct formula *subscripts[NEST_MOST_DIMENSIONS];
    const struct nest_loop *declared_in; /* if the array is a local variable of the nest */
    bool is_through_pointer;             /* so a subscript may run past the end of its row */
    bool offsets_are_current;            /* each offset's variable still holds it here */
};

/* Something that the nest does not model. */
struct nest_note {
    const struct source_node *node;
    const char *text;
};

struct nest_size {
    const char *name;
    int64_t value;
    bool is_used; /* set by the builder */
};

struct nest_options {
    struct ranges *ranges;
    struct nest_size *sizes; /* values of parameters */
    size_t size_count;
    bool follows_calls; /* into the unit's own functions */
};

struct nest {
    struct algebra algebra;
    const struct nest_loop **loops; /* in preorder */
    size_t loop_count;
    const struct nest_reference **references; /* in the order in which they run */
    size_t reference_count;
    const struct nest_array **arrays;
    size_t array_count;
    struct nest_note *notes;
    size_t note_count;
};

/* `root` is a function or a statement. NULL if it is past a limit. */
struct nest *nest_build(struct arena *arena, const struct source_node *root,
                        const struct nest_options *options, struct source_error *error);

/* The loop of this depth around the given one. */
const struct nest_loop *nest_ancestor(const struct nest_loop *loop, unsigned depth);

/* The node as C, for a message. */
const char *nest_text(struct arena *arena, const struct source_node *node);

#endif
