/* A sweep's points: each task, which is a program with its arguments, on each design, which is a
 * configuration. */
#ifndef SW_SWEEP_PLAN_H
#define SW_SWEEP_PLAN_H

#include <jansson.h>

#include "sw/cli/options.h"
#include "sw/sweep/digest.h"
#include "sw/sweep/dimension.h"

enum {
    MAX_DIMENSIONS = 16,
    MAX_POINTS = 100000
};

struct design {
    spmkit_config *config;
    size_t choices[MAX_DIMENSIONS]; /* the index of its value in each dimension */
    char *name;                     /* such as "spm.size=16K config=a2" */
    uint64_t spm_bytes;
    uint64_t onchip_bytes; /* with tags and predictors */
};

struct task {
    const char *program;
    struct strings arguments;
    char *name;
};

struct point {
    const struct task *task;
    const struct design *design;
    json_t *result; /* the fields of `run`, once it has been run or read back */
    char *failure;  /* why it does not count, or NULL */
    bool resumed;
};

struct plan {
    const struct system_options *options;
    struct dimension dimensions[MAX_DIMENSIONS]; /* those of the designs */
    size_t dimension_count;
    struct design *designs;
    size_t design_count;
    struct task *tasks;
    size_t task_count;
    struct point *points; /* the first task on each design, then the second, and so on */
    size_t point_count;
};

/* Takes the value of each --vary. Gives up on a mistake that is not one point's alone. */
void plan_create(struct plan *plan, const struct system_options *options,
                 const struct words *varied);
void plan_destroy(struct plan *plan);

/* Options for a simulation of the task, with no streams yet. */
spmkit_options plan_options(const struct plan *plan, const struct task *task);

#endif
