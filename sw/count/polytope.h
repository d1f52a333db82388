/* The integer points that satisfy linear constraints, and sums of polynomials over them. */
#ifndef SW_COUNT_POLYTOPE_H
#define SW_COUNT_POLYTOPE_H

#include <isl/set.h>

#include "sw/count/polynomial.h"
#include "sw/nest/interval.h"

enum {
    MOST_CONSTRAINTS = 64
};

struct constraint {
    struct linear form; /* is at least 0, or is 0 */
    bool is_equality;
};

struct polytope {
    int variable_count;
    int kept_count;  /* the first variables are not summed over */
    uint32_t summed; /* a bit for each variable that still is */
    bool is_too_large;
    size_t count;
    struct constraint constraints[MOST_CONSTRAINTS];
};

void polytope_copy(struct polytope *to, const struct polytope *from);
void polytope_add(struct polytope *polytope, const struct linear *form, bool is_equality);
void polytope_substitute(struct polytope *polytope, int variable, const struct linear *value);

/* Tightens the constraints, and drops those that add nothing. False if there is plainly no point.
 */
bool polytope_simplify(struct polytope *polytope);

/* What each variable is confined to. False if there is plainly no point. */
bool polytope_ranges(const struct polytope *polytope, struct interval *ranges);

/* Receives one part of a sum: a polynomial in the kept variables, and where it holds. */
typedef bool part_receiver(const struct polytope *where, const struct polynomial *count,
                           void *context);

/* Counts the set's points for each value of its first dimensions, as parts that add up. False if
 * the shape is too intricate or the receiver refuses. Takes the set. */
bool polytope_count(isl_set *set, int kept_count, part_receiver *receive, void *context);

#endif
