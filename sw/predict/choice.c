#include "sw/predict/choice.h"

#include <math.h>
#include <stdlib.h>

/* Shares of the heap's references. */
#define THRESHOLD_MARGIN 0.005
#define METRIC_MARGIN 0.01
#define CHAIN_MARGIN 0.012
#define NUMBER_MARGIN 0.03 /* sizes and stack depths change with the input */

enum {
    MOST_STEPS = 8
};

static double cautious_score(const struct trace *trace, const float *costs, double threshold,
                             double segment_bytes)
{
    double tight_bytes = fmin(segment_bytes, (double)trace->peak_bytes / 2);

    return (trace_replay(trace, costs, threshold, segment_bytes) +
            trace_replay(trace, costs, threshold, 0.65 * tight_bytes) +
            trace_replay(trace, costs, threshold, 0.35 * tight_bytes)) /
           3;
}

typedef double scorer(const struct trace *, const float *costs, double threshold, double bytes);

static struct tuning search(const struct trace *trace, const float *costs, double segment_bytes,
                            scorer *score)
{
    double least = INFINITY, most = 0;
    struct tuning best = {0, score(trace, costs, 0, segment_bytes)};
    struct tuning tried[MOST_STEPS + 2];

    /* Objects that hardly any reference goes to need no threshold of their own. */
    for (size_t index = 0; index < trace->count; index++) {
        least = fmin(least, costs[index]);
        if (trace->objects[index].tally.references * (double)trace->count * 8 >=
            trace->total.references) {
            most = fmax(most, costs[index]);
        }
    }
    if (!(most >= least)) {
        return best;
    }

    double step = pow(8 * most / least, 1.0 / MOST_STEPS), centre = 0;

    for (int index = 0; index < MOST_STEPS + 2; index++) {
        double threshold = index < MOST_STEPS ? 1 / least / pow(step, index + 1)
                                              : centre * pow(step, index % 2 ? 0.4 : -0.4);

        tried[index] = (struct tuning){threshold, score(trace, costs, threshold, segment_bytes)};
        best = tried[index].score >= best.score ? tried[index] : best;
        if (index < MOST_STEPS && (centre == 0 || best.threshold == threshold)) {
            centre = threshold;
        }
    }
    for (int index = 0; index < MOST_STEPS + 2; index++) {
        if (tried[index].score >= best.score - THRESHOLD_MARGIN) {
            best.threshold = fmax(best.threshold, tried[index].threshold);
        }
    }
    return best;
}

struct tuning tune(const struct trace *trace, const float *costs, double segment_bytes)
{
    return search(trace, costs, segment_bytes, cautious_score);
}

double best_share(const struct trace *trace, const float *costs, double segment_bytes)
{
    return search(trace, costs, segment_bytes, trace_replay).score;
}

static bool is_affordable(const struct choice *choice, const struct trace *trace, struct code *code,
                          const struct goal *goal)
{
    struct verdicts *verdicts = choice_verdicts(choice, trace, code, goal);
    bool affordable = verdicts->is_affordable;

    verdicts_destroy(verdicts);
    return affordable;
}

/* The spill segment pays if the predictor can tell the warm part of a large heap, too. */
static double rate(const struct trace *trace, const float *costs, const struct goal *goal,
                   struct tuning *tuning)
{
    double warm_bytes = (double)trace->peak_bytes / 2;

    *tuning = tune(trace, costs, goal->segment_bytes ? goal->segment_bytes : warm_bytes);
    return goal->spills && goal->segment_bytes && warm_bytes > 2 * goal->segment_bytes
               ? (tuning->score + tune(trace, costs, warm_bytes).score) / 2
               : tuning->score;
}

struct choice choose(const struct trace *trace, struct code *code, const struct goal *goal)
{
    struct choice choice = {.predictor = &no_predictor};
    double best = -1;

    for (size_t index = 0; index < PREDICTORS; index++) {
        const struct predictor *predictor = &predictors[index];

        if (goal->only && goal->only != predictor) {
            continue;
        }

        struct tally *tallies = model_cross_validate(trace, predictor);
        struct choice rival = {.predictor = predictor};
        double own = -1;

        for (enum metric metric = 0; metric < METRICS; metric++) {
            struct tuning *tuning = &choice.tunings[index][metric];
            float *costs = tally_costs(tallies, trace->count, metric);
            double rating = rate(trace, costs, goal, tuning) - (metric ? METRIC_MARGIN : 0);

            if (rating > own) {
                own = rating;
                rival.metric = metric;
                rival.threshold = tuning->threshold;
            }
            free(costs);
        }
        free(tallies);
        if (own > best + (predictor->last == VARIABLE_CALL ? CHAIN_MARGIN : NUMBER_MARGIN) &&
            (goal->knows_stack || predictor->last != VARIABLE_STACK) &&
            (goal->only || is_affordable(&rival, trace, code, goal))) {
            best = own;
            choice.predictor = predictor;
            choice.metric = rival.metric;
            choice.threshold = rival.threshold;
        }
    }
    return choice;
}

void choice_retune(struct choice *choice, const struct trace *trace, double segment_bytes)
{
    if (choice->predictor != &no_predictor) {
        struct tally *tallies = model_cross_validate(trace, choice->predictor);
        float *costs = tally_costs(tallies, trace->count, choice->metric);

        choice->threshold = tune(trace, costs, segment_bytes).threshold;
        free(costs);
        free(tallies);
    }
}

double choice_share(const struct choice *choice, const struct trace *training,
                    const struct trace *test, double segment_bytes)
{
    struct model model = model_fit(training, choice->predictor, ALL_RUNS);
    struct tally *tallies = model_predict(&model, test);
    float *costs = tally_costs(tallies, test->count, choice->metric);
    double share = trace_replay(test, costs, choice->threshold, segment_bytes);

    free(costs);
    free(tallies);
    free(model.nodes);
    return share;
}
