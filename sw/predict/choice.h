/* The choice of predictor, metric and threshold for a segment's size, and its rules. */
#ifndef SW_PREDICT_CHOICE_H
#define SW_PREDICT_CHOICE_H

#include "sw/predict/model.h"

struct tuning {
    double threshold; /* as trace_replay() takes it */
    double score;
};

/* Real inputs tend to outgrow the training ones, so it also tries smaller segments in their stead,
 * and of thresholds that do about as well it takes the strictest. */
struct tuning tune(const struct trace *trace, const float *costs, double segment_bytes);

/* The most that any threshold gets from this very trace. */
double best_share(const struct trace *trace, const float *costs, double segment_bytes);

struct goal {
    uint32_t segment_bytes; /* 0 for the spill segment alone */
    bool spills;
    bool packs_all;   /* the hot segment takes what would spill, and the spill segment the rest */
    bool knows_stack; /* the firmware can learn main's stack pointer */
    const struct predictor *only; /* the one to take, or NULL for the best */
};

struct choice {
    const struct predictor *predictor;
    enum metric metric;
    double threshold;
    struct tuning tunings[PREDICTORS][METRICS];
};

/* Takes a later predictor only if it is clearly better, and none that needs too many instructions.
 */
struct choice choose(const struct trace *trace, struct code *code, const struct goal *goal);

/* Sets the threshold for another segment. */
void choice_retune(struct choice *choice, const struct trace *trace, double segment_bytes);

/* The share of `test`'s references that the segment gets. */
double choice_share(const struct choice *choice, const struct trace *training,
                    const struct trace *test, double segment_bytes);

/* A choice as the firmware makes it. */
struct verdicts {
    struct text rules;
    struct decision_code code;
    bool is_affordable; /* in instructions */
    double warm_bytes;  /* the most that the objects which may spill ever hold */
};

struct verdicts *choice_verdicts(const struct choice *choice, const struct trace *trace,
                                 struct code *code, const struct goal *goal);
void verdicts_destroy(struct verdicts *verdicts);

#endif
