/* What the files that build a nest share. They run the code once on formulas in place of numbers.
 */
#ifndef SW_NEST_WALKER_H
#define SW_NEST_WALKER_H

#include "sw/nest/nest.h"

/* An integer, a pointer or a place in memory. All zero is not known. */
struct value {
    const struct formula *number;

    const struct nest_base *base;
    const char *members; /* as in ".re", for the name */
    int64_t offset_bytes;
    unsigned rank;
    const struct formula *strides[NEST_MOST_DIMENSIONS], *subscripts[NEST_MOST_DIMENSIONS];
    bool is_through_pointer;
};

/* The newest comes first, so a branch shares the bindings from before it. */
struct binding {
    struct binding *older;
    const struct source_symbol *symbol;
    struct value value;
    unsigned depth;            /* of the loop in which it was made */
    const struct atom *offset; /* stands for a number that is not known */
};

struct state {
    struct binding *bindings;
    struct nest_guard guard;
};

struct symbols {
    const struct source_symbol **items;
    size_t count;
};

/* A function that is being followed. */
struct frame {
    const struct frame *caller;
    const struct source_node *function;
    const struct nest_loop *loop;
    struct value result;
    unsigned return_count;
};

struct walker {
    struct nest *nest;
    struct algebra *algebra;
    struct arena *arena;
    const struct nest_options *options;
    const struct source_node *root;
    struct symbols assigned, exposed; /* in the root; the latter's address is taken there */
    struct nest_base **bases;
    size_t base_count;
    const struct atom **parameters;
    size_t parameter_count;

    struct state state;
    struct nest_loop *loop;
    struct frame *frame;
    bool is_trial;     /* records nothing: it only finds how a loop changes its variables */
    bool in_condition; /* of a loop */
    size_t jump_count, steps;
    struct source_error *error;
};

/* walker.c */
void walker_fail(struct walker *walker, const struct source_node *node, const char *text);
void walker_note(struct walker *walker, const struct source_node *node, const char *text);
bool symbols_have(struct symbols symbols, const struct source_symbol *symbol);
/* The variables that the code assigns or declares, with the functions that it calls. */
struct symbols walker_assigned(struct walker *walker, const struct source_node *root);
bool walker_follows(const struct walker *walker, const struct source_symbol *function);
struct binding *walker_lookup(const struct walker *walker, const struct source_symbol *symbol);
void walker_bind(struct walker *walker, const struct source_symbol *symbol, struct value value);
void walker_forget(struct walker *walker, struct symbols symbols);

/* The two arms of a branch. walker_enter starts one, and walker_join ends the second. */
struct branch {
    struct state before, first;
    const struct formula *condition; /* NULL if it depends on data */
    size_t jump_count;
};

struct branch walker_branch(struct walker *walker, const struct source_node *condition);
bool walker_enter(struct walker *walker, struct branch *branch, bool outcome);
void walker_join(struct walker *walker, const struct branch *branch);
struct value walker_select(struct walker *walker, const struct formula *condition, struct value a,
                           struct value b);
/* NULL unless it is a function of counters and parameters alone. */
const struct formula *walker_condition(struct walker *walker, struct value value);

/* statements.c */
void walker_statement(struct walker *walker, const struct source_node *node);
struct value walker_call(struct walker *walker, const struct source_node *call);

/* loops.c */
void walker_loop(struct walker *walker, const struct source_node *node);

/* expressions.c */
struct value walker_expression(struct walker *walker, const struct source_node *node);

/* places.c */
struct value walker_place(struct walker *walker, const struct source_node *lvalue);
struct value walker_load(struct walker *walker, const struct source_node *lvalue,
                         struct value place);
void walker_record(struct walker *walker, const struct source_node *lvalue, struct value place,
                   unsigned use);
struct value walker_advance(struct walker *walker, struct value pointer,
                            const struct source_node *expression, const struct formula *elements);
struct value walker_variable(struct walker *walker, const struct source_node *name);
struct nest_base *walker_base(struct walker *walker, const struct source_node *node,
                              bool is_object);
/* Whether two pointers differ in their last subscript at most. */
bool value_is_in_row(const struct value *a, const struct value *b);

#endif
