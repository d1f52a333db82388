/* A predictor, fitted to a trace: a tree whose levels ask what is known at an allocation, and whose
 * nodes sum up the objects that came their way. */
#ifndef SW_PREDICT_MODEL_H
#define SW_PREDICT_MODEL_H

#include "sw/predict/rules.h"
#include "sw/predict/trace.h"

/* It asks for `depth` calls, and then for `last`, unless that is VARIABLE_CALL. */
struct predictor {
    const char *name;
    unsigned depth;
    enum variable last;
};

enum {
    PREDICTORS = 8
};

/* In order of preference. */
extern const struct predictor predictors[PREDICTORS];

/* The control, with which objects enter as they come. */
extern const struct predictor no_predictor;

/* NULL for an unknown name. */
const struct predictor *predictor_named(const char *name);

/* What the threshold is set on. */
enum metric {
    METRIC_LIFETIME,   /* references for each byte and cycle of life */
    METRIC_DENSITY,    /* references for each byte */
    METRIC_REFERENCES, /* references for each object */
    METRICS
};

extern const char *const metric_names[METRICS];

struct node {
    uint32_t key;
    uint32_t first_child, child_count; /* in order of their keys */
    uint32_t traced;
    struct tally tally;
};

struct model {
    const struct predictor *predictor;
    struct node *nodes; /* the first is the root */
    size_t node_count;
};

enum {
    ALL_RUNS = -1
};

struct model model_fit(const struct trace *trace, const struct predictor *predictor,
                       int omitted_run);

enum variable model_variable(const struct model *model, unsigned level);

/* What the model expects of each object of a trace. An unseen chain gets what its longest known
 * part got, and an unseen number what the nearest one got. The caller frees these results. */
struct tally *model_predict(const struct model *model, const struct trace *trace);

/* The same, from models that have not seen the object: they are fitted to the other runs. With one
 * run, only its call chain is taken to recur, and its size and stack pointer are judged by the
 * other objects. */
struct tally *model_cross_validate(const struct trace *trace, const struct predictor *predictor);

/* The inverse of the metric. */
float tally_cost(const struct tally *tally, enum metric metric);
float *tally_costs(const struct tally *tallies, size_t count, enum metric metric);

#endif
