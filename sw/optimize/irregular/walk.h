/* Follows C code once, through its branches, its calls and the first iterations of its loops, and
 * notes the address of each reference as a formula. */
#ifndef SW_OPTIMIZE_IRREGULAR_WALK_H
#define SW_OPTIMIZE_IRREGULAR_WALK_H

#include "sw/optimize/irregular/census.h"
#include "sw/optimize/irregular/formula.h"

/* The conditions of a path, innermost first. NULL is the path that is always taken. */
struct guard {
    const struct formula *condition; /* 0 or 1 */
    const struct guard *outer;
    size_t length;
};

/* What a path has stored, latest first. */
struct store {
    const struct formula *address, *value;
    int bytes;
    bool is_signed;
    const struct store *earlier;
    size_t length;
};

struct path {
    bool is_live;
    const struct guard *guard;
    const struct store *stores;
};

struct reference {
    const struct source_node *node;
    const struct formula *address;
    int64_t bytes;
    const struct guard *guard;
    bool is_write;
    bool is_argument;     /* the node is a pointer, which a library function follows */
    bool is_in_long_loop; /* an inner one, of which the walk sees too little */
};

/* The paths that have jumped to one place, in order. */
struct jumps {
    struct path *paths;
    size_t count;
};

struct frame {
    const struct source_node *function;
    uint64_t instance; /* 0 for the function in which the walk starts */
    const struct formula *result;
    struct jumps returns;
    struct frame *caller;
};

/* How far a walk looks. */
struct sight {
    /* If not 0, a loop that was counted is followed to the end of this share of its runs. */
    double coverage;

    int reach; /* iterations of an inner loop, and levels of a recursion, to follow */

    /* Where the next value of a cell hangs on data that is still on its way, this takes the branch
     * that does more. */
    bool expects_change;
};

struct walk {
    struct arena *arena;
    struct formulas *formulas;
    const struct census *census;
    const struct unit *unit;
    const struct source_node *scope; /* what it declares cannot be named before it */
    struct sight sight;

    struct path path;
    struct frame *frame;
    struct jumps *breaks, *continues;
    const struct formula *switch_value;
    struct path switch_entry;
    bool is_in_long_loop;
    size_t pending_jumps; /* that have yet to land */
    uint64_t instances;
    size_t steps;

    struct reference *references;
    size_t reference_count;
};

/* Whether the walk was cut short. */
bool walk_is_exhausted(const struct walk *walk);

void walk_statement(struct walk *walk, const struct source_node *statement);

/* A loop's body, its step and then its condition, on the path that goes round again. */
void walk_iteration(struct walk *walk, const struct source_node *loop);

/* The value, or for an array or a struct its address. */
const struct formula *walk_expression(struct walk *walk, const struct source_node *expression);
const struct formula *walk_condition(struct walk *walk, const struct source_node *expression);

/* NULL for a loop that has none. */
const struct source_node *loop_condition(const struct source_node *loop);

/* Between the walk's own files. */

/* Goes on where the condition holds, and returns the path on which it does not. */
struct path walk_fork(struct walk *walk, const struct formula *condition);

/* Joins a path that takes precedence to the present one. */
void walk_join(struct walk *walk, struct path first);
void walk_land(struct walk *walk, const struct jumps *jumps);

/* With nowhere to land, the path leaves what is being walked. */
void walk_jump(struct walk *walk, struct jumps *jumps);

/* Notes a reference on the present path, unless it is to a variable or its address is unknown. */
void walk_refer(struct walk *walk, struct reference reference);

const struct formula *walk_read(struct walk *walk, const struct store *stores,
                                const struct formula *address, int bytes, bool is_signed);
void walk_write(struct walk *walk, struct store store);
void walk_assign(struct walk *walk, const struct formula *address, const struct source_type *type,
                 const struct formula *value);
const struct formula *walk_object(struct walk *walk, const struct source_symbol *symbol);
const struct formula *walk_call(struct walk *walk, const struct source_node *call);

#endif
