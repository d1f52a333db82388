/* One iteration of a region: its references, and what it carries over to the next. */
#ifndef SW_OPTIMIZE_IRREGULAR_STUDY_H
#define SW_OPTIMIZE_IRREGULAR_STUDY_H

#include "sw/optimize/irregular/walk.h"

/* A place that each iteration changes: a counter, a list pointer or a generator's state. */
struct cell_state {
    const struct formula *value; /* the load of it */
    const struct formula *next;
    int32_t step; /* not 0 if it is a counter */
};

struct study {
    struct arena *arena;
    struct formulas *formulas;
    const struct region *region;
    struct walk walk; /* with the references */
    struct cell_state *cells;
    size_t cell_count;
    const struct formula *condition; /* of the loop, at the start of the iteration */
    struct formula_notes traits;
};

struct study *study_create(const struct census *census, const struct region *region,
                           struct sight sight);
void study_destroy(struct study *study);

struct traits {
    bool varies;      /* between iterations */
    bool is_counted;  /* it depends on no cells but counters */
    bool is_nameable; /* generated code can compute it */
    bool is_linear;   /* it grows by `step` in each iteration */
    int32_t step;
    int depth; /* dependent loads that may miss, on the way to it. Those of a stream do not count */
};

struct traits study_traits(struct study *study, const struct formula *formula);

/* 0 for a stream or a fixed address; otherwise 1 more than the address's depth. */
int study_level(struct study *study, const struct formula *address);

/* Replaces each cell by the formula at its index. */
struct substitution {
    struct study *study;
    const struct formula **values;
    struct formula_notes results;
};

/* At first it changes nothing. */
struct substitution *substitution_create(struct study *study);
const struct formula *substitute(struct substitution *substitution, const struct formula *formula);

/* Gives the state one iteration after that one. */
struct substitution *substitution_advanced(struct substitution *state);

/* Moves the counters by a number of iterations. The other cells become unknown. */
struct substitution *substitution_counted(struct study *study, const struct formula *iterations);

/* The value that a formula would have in the first iteration, in terms of the memory before the
 * loop. */
const struct formula *study_before_loop(struct study *study, const struct formula *formula);

/* The iterations that are left, this one included, or NULL. */
const struct formula *study_trips(struct study *study);

/* Whether its line stalls often enough for a prefetch to pay. */
bool study_is_hot(const struct study *study, const struct reference *reference);

/* The stalls of these references' lines, as far as the region's iterations can account for them. */
uint64_t study_stalls(const struct study *study, const struct reference *const *references,
                      size_t count);

/* A reference as the source spells it, on one line. */
const char *study_spelling(const struct study *study, const struct source_node *node);

#endif
