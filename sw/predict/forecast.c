#include "sw/predict/forecast.h"

#include <math.h>

#include "sw/cli/message.h"
#include "sw/profile/sort.h"

/* For share_at(): the best one for that very trace. */
#define BEST_THRESHOLD (-1)

struct ranked {
    float cost;
    const struct tally *tally;
};

static double point_bytes(size_t point)
{
    return ldexp(CURVE_FIRST_BYTES, (int)point);
}

static int cheapest_first(const void *left, const void *right)
{
    return ASCENDING(((const struct ranked *)left)->cost, ((const struct ranked *)right)->cost);
}

/* Lowers the threshold step by step. Objects that it cannot tell apart enter in equal parts. */
static void draw_unreused(struct curve *curve, const char *name, const struct trace *test,
                          const struct tally *predicted, enum metric metric)
{
    struct ranked *ranks = allocated(calloc(test->count + 1, sizeof *ranks));
    struct tally sum = {0};
    size_t point = 0;

    snprintf(curve->name, sizeof curve->name, "%s by %s", name, metric_names[metric]);
    for (size_t index = 0; index < test->count; index++) {
        ranks[index] =
            (struct ranked){tally_cost(&predicted[index], metric), &test->objects[index].tally};
    }
    array_sort(ranks, test->count, sizeof *ranks, cheapest_first);
    for (size_t first = 0, end; first < test->count; first = end) {
        struct tally step = {0};

        for (end = first; end < test->count && ranks[end].cost == ranks[first].cost; end++) {
            tally_add(&step, ranks[end].tally, 1);
        }
        for (; point < CURVE_POINTS && point_bytes(point) < sum.bytes + step.bytes; point++) {
            double part = (point_bytes(point) - sum.bytes) / step.bytes;

            curve->shares[point] =
                (sum.references + part * step.references) / fmax(test->total.references, 1);
        }
        tally_add(&sum, &step, 1);
    }
    for (; point < CURVE_POINTS; point++) {
        curve->shares[point] = 1;
    }
    free(ranks);
}

static struct tally *predicted_by(const struct predictor *predictor, const struct trace *training,
                                  const struct trace *test)
{
    struct model model = model_fit(training, predictor, ALL_RUNS);
    struct tally *tallies = model_predict(&model, test);

    free(model.nodes);
    return tallies;
}

static double share_at(const struct trace *test, const struct tally *predicted, enum metric metric,
                       double threshold, double segment_bytes)
{
    float *costs = tally_costs(predicted, test->count, metric);
    double share = threshold == BEST_THRESHOLD
                       ? best_share(test, costs, segment_bytes)
                       : trace_replay(test, costs, threshold, segment_bytes);

    free(costs);
    return share;
}

static void compare_predictors(struct forecast *forecast, const struct trace *training,
                               const struct trace *test, bool all_curves)
{
    for (size_t index = 0; index < PREDICTORS; index++) {
        const struct predictor *predictor = &predictors[index];
        struct tally *trained = predicted_by(predictor, training, test);
        struct tally *self = predicted_by(predictor, test, test);
        struct curve *curves = &forecast->unreused[UNREUSED_FIRST_PREDICTOR + 2 * index];
        double *best = &forecast->self_shares[index];

        *best = share_at(test, self, METRIC_LIFETIME, BEST_THRESHOLD, forecast->segment_bytes);
        for (enum metric metric = 0; metric < METRICS; metric++) {
            forecast->shares[index][metric] =
                share_at(test, trained, metric, forecast->choice.tunings[index][metric].threshold,
                         forecast->segment_bytes);
            *best = forecast->is_self ? fmax(*best, forecast->shares[index][metric]) : *best;
        }
        forecast->optimal_share = fmax(forecast->optimal_share, *best);
        if (all_curves) {
            draw_unreused(&curves[0], predictor->name, test, trained, METRIC_DENSITY);
            draw_unreused(&curves[1], predictor->name, test, trained, METRIC_REFERENCES);
        }
        free(trained);
        free(self);
    }
}

static void draw_reused(struct forecast *forecast, const struct trace *training,
                        const struct trace *test, const struct tally *exact)
{
    static const char *const names[REUSED_CURVES] = {"chosen", "no predictor", "optimal"};
    const struct choice *choice = &forecast->choice;
    struct tally *validated = model_cross_validate(training, choice->predictor);
    float *costs = tally_costs(validated, training->count, choice->metric);
    struct tally *trained = predicted_by(choice->predictor, training, test);
    double shares[REUSED_CURVES] = {0};

    for (size_t point = 0; point < CURVE_POINTS; point++) {
        double bytes = point_bytes(point);

        /* Once all has fitted, more room changes nothing. */
        if (shares[REUSED_CONTROL] < 0.99999) {
            shares[REUSED_CHOSEN] = share_at(test, trained, choice->metric,
                                             tune(training, costs, bytes).threshold, bytes);
            shares[REUSED_CONTROL] = share_at(test, exact, METRIC_LIFETIME, 0, bytes);
            shares[REUSED_OPTIMAL] =
                fmax(shares[REUSED_CHOSEN],
                     share_at(test, exact, METRIC_LIFETIME, BEST_THRESHOLD, bytes));
        }
        for (size_t curve = 0; curve < REUSED_CURVES; curve++) {
            forecast->reused[curve].shares[point] = shares[curve];
        }
    }
    for (size_t curve = 0; curve < REUSED_CURVES; curve++) {
        snprintf(forecast->reused[curve].name, sizeof forecast->reused[curve].name, "%s",
                 names[curve]);
    }
    free(trained);
    free(costs);
    free(validated);
}

static void draw_chosen(struct curve *curve, const char *name, const struct choice *choice,
                        const struct trace *training, const struct trace *test)
{
    struct tally *predicted = predicted_by(choice->predictor, training, test);

    draw_unreused(curve, name, test, predicted, METRIC_DENSITY);
    free(predicted);
}

void forecast_make(struct forecast *forecast, const struct trace *training,
                   const struct trace *test, struct code *code, const struct goal *goal,
                   bool all_curves)
{
    struct tally *exact = allocated(calloc(test->count + 1, sizeof *exact));

    for (size_t index = 0; index < test->count; index++) {
        exact[index] = test->objects[index].tally;
    }
    *forecast = (struct forecast){
        .segment_bytes = goal->segment_bytes,
        .is_self = training == test,
        .bytes = test->bytes,
        .peak_bytes = test->peak_bytes,
        .choice = choose(training, code, goal),
        .control_share = share_at(test, exact, METRIC_LIFETIME, 0, goal->segment_bytes),
        .optimal_share =
            share_at(test, exact, METRIC_LIFETIME, BEST_THRESHOLD, goal->segment_bytes),
    };
    forecast->share = choice_share(&forecast->choice, training, test, goal->segment_bytes);
    forecast->optimal_share = fmax(forecast->optimal_share, forecast->share);
    compare_predictors(forecast, training, test, all_curves);
    draw_reused(forecast, training, test, exact);
    draw_chosen(&forecast->unreused[UNREUSED_CHOSEN], "chosen", &forecast->choice, training, test);
    draw_chosen(&forecast->unreused[UNREUSED_SELF], "self", &forecast->choice, test, test);
    draw_unreused(&forecast->unreused[UNREUSED_OPTIMAL], "optimal", test, exact, METRIC_DENSITY);

    struct verdicts *verdicts = choice_verdicts(&forecast->choice, training, code, goal);

    forecast->mean_instructions = verdicts->code.mean_instructions;
    forecast->most_instructions = verdicts->code.most_instructions;
    verdicts_destroy(verdicts);
    free(exact);
}

double curve_bytes_for(const struct curve *curve, double share)
{
    for (size_t point = 0; point < CURVE_POINTS; point++) {
        double below = point ? curve->shares[point - 1] : 0;
        double bytes = point ? point_bytes(point - 1) : 0;

        if (curve->shares[point] >= share) {
            return bytes +
                   (point_bytes(point) - bytes) * (share - below) / (curve->shares[point] - below);
        }
    }
    return 0;
}
