/* Loops that count upwards by one: which elements they read, and whether their rounds can be
 * summed up in separate parts. */
#ifndef SW_OPTIMIZE_MEMO_COUNTED_H
#define SW_OPTIMIZE_MEMO_COUNTED_H

#include "sw/source/source.h"

struct counted_loop {
    const struct source_node *loop; /* NULL if it is not such a loop, or may end early */
    const struct source_symbol *index;
    const struct source_node *first; /* NULL if the index keeps its value from before */
    const struct source_node *limit;
    bool includes_limit;
};

/* Whether the lvalue is a scalar member that can be read once before the loop, and be an input. */
bool is_fixed_member(const struct source_node *loop, const struct source_node *lvalue);

/* The loop must have no obstacle among its effects. */
struct counted_loop counted_loop_of(const struct source_node *loop);

/* The element that holds the lvalue, if it is the next one in each round, and each of them is
 * sure to exist. Otherwise NULL. */
const struct source_node *counted_element(const struct counted_loop *counted,
                                          const struct source_node *lvalue);

/* Integers alone: floating-point sums depend on their order. */
enum reduction {
    REDUCTION_NONE,
    REDUCTION_ADD, /* a part of these two starts from zero */
    REDUCTION_XOR,
    REDUCTION_OR, /* and a part of the others from the variable's value */
    REDUCTION_AND,
    REDUCTION_MAX,
    REDUCTION_MIN
};

/* How the body accumulates into the variable, if that is all that it does with it. */
enum reduction counted_reduction(const struct counted_loop *counted,
                                 const struct source_symbol *variable);

#endif
