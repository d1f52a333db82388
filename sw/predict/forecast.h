/* What each predictor would get of a run's heap references, beside the controls. */
#ifndef SW_PREDICT_FORECAST_H
#define SW_PREDICT_FORECAST_H

#include "sw/predict/choice.h"
#include "sw/profile/report.h"

/* A curve has the share of references for a segment of 1 KiB, of 2 KiB, and so on. */
enum {
    CURVE_FIRST_BYTES = 1024,
    CURVE_POINTS = 23
};

struct curve {
    char name[48];
    double shares[CURVE_POINTS];
};

enum {
    REUSED_CHOSEN,
    REUSED_CONTROL,
    REUSED_OPTIMAL,
    REUSED_CURVES,

    /* Then come the paper's two metrics for each predictor. */
    UNREUSED_CHOSEN = 0,
    UNREUSED_OPTIMAL,
    UNREUSED_SELF,
    UNREUSED_FIRST_PREDICTOR,
    UNREUSED_CURVES = UNREUSED_FIRST_PREDICTOR + 2 * PREDICTORS
};

struct forecast {
    uint32_t segment_bytes;
    bool is_self; /* the run is its own training */
    uint64_t bytes, peak_bytes;

    struct choice choice;
    double share, control_share, optimal_share;
    double mean_instructions;
    unsigned most_instructions;
    double shares[PREDICTORS][METRICS];
    double self_shares[PREDICTORS];

    struct curve reused[REUSED_CURVES];
    struct curve unreused[UNREUSED_CURVES]; /* as if nothing were freed, as in the paper */
};

/* The two traces may be the same. Without `all_curves`, it leaves out those of each predictor. */
void forecast_make(struct forecast *forecast, const struct trace *training,
                   const struct trace *test, struct code *code, const struct goal *goal,
                   bool all_curves);

/* The least segment that gets this share, or 0 if none does. */
double curve_bytes_for(const struct curve *curve, double share);

void forecast_write(const struct forecast *forecast, const struct sheet *sheet);
json_t *forecast_json(const struct forecast *forecast);

#endif
