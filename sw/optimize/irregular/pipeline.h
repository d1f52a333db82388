/* Code that computes the addresses of later iterations, and prefetches them.
 *
 * A reference of level n needs n - 1 others to arrive first. So the levels form a pipeline: the
 * first is fetched several stages ahead, the second a stage later, and so on. The levels that are
 * left are fetched for the present iteration, breadth first, so that their waits overlap. */
#ifndef SW_OPTIMIZE_IRREGULAR_PIPELINE_H
#define SW_OPTIMIZE_IRREGULAR_PIPELINE_H

#include "sw/optimize/irregular/target.h"

enum {
    PIPELINE_MOST_STAGES = 32
};

struct pipeline_shape {
    int stages, levels;     /* at most */
    double distance_factor; /* 1 gives a stage the time of one memory latency */

    /* Each stage hands its values on to the next, which saves computing them again. One wrong guess
     * at a branch then spoils some tens of iterations. */
    bool hands_on;
};

/* A value that is handed from one stage to the next. */
struct handover {
    int stage; /* that receives it */
    const struct formula *formula, *variable;
};

struct pipeline {
    struct text declarations; /* before the loop */
    struct text statements;   /* in each iteration */
    struct targets fetched;
    int stages, distance; /* iterations in a stage */

    struct study *study;
    struct targets targets;
    struct snippet code;
    bool hands_on;
    size_t variable_count;
    struct substitution *states[PIPELINE_MOST_STAGES + 1];
    struct formula_notes staged[PIPELINE_MOST_STAGES + 1];
    struct handover *handovers;
    size_t handover_count;
};

/* The caller frees the two texts. */
struct pipeline pipeline_build(struct study *study, struct pipeline_shape shape);

/* Between the pipeline's own files. */

const struct formula *pipeline_new_variable(struct pipeline *pipeline, bool is_wide);
int pipeline_stage_of(const struct pipeline *pipeline, const struct target *target);
void pipeline_find_states(struct pipeline *pipeline);
void pipeline_age_shadows(struct pipeline *pipeline);
bool pipeline_chases_pointers(struct pipeline *pipeline);

#endif
