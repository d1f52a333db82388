/* From a fitted model to the fewest rules that give its verdicts. */
#include <math.h>

#include "firmware/include/spm_hot.h"
#include "sw/cli/message.h"
#include "sw/predict/choice.h"
#include "sw/profile/sort.h"

/* A rule must concern a share of the references, or of the heap's bytes over time. That share
 * doubles between these two until the code is short enough. */
#define FINEST_SHARE 0.002
#define COARSEST_SHARE 0.02

/* So that a few very hot bytes do not make all others look cold, densities are capped at that of
 * the densest part of the heap of this size. */
#define CAPPED_SHARE 0.03

enum {
    MOST_MEAN_INSTRUCTIONS = 20
};

struct judge {
    const struct model *model;
    const struct choice *choice;
    const struct goal *goal;
    struct code *code;
    double spill_density;
    double least_share;
    struct text rules;
    double least_cost; /* of the leaves that matter */
};

struct slice {
    double density, byte_cycles;
};

static double density_of(const struct tally *tally)
{
    return 1 / tally_cost(tally, METRIC_LIFETIME);
}

static int densest_first(const void *left, const void *right)
{
    return ASCENDING(((const struct slice *)right)->density, ((const struct slice *)left)->density);
}

/* Objects may spill if they are at least half as dense as the heap is on average. */
static double spill_density(const struct model *model)
{
    struct slice *slices = NULL;
    size_t count = 0;
    double total = model->nodes->tally.byte_cycles, passed = 0, sum = 0;

    for (const struct node *node = model->nodes; node < model->nodes + model->node_count; node++) {
        if (node->child_count == 0) {
            *APPEND(slices, count) =
                (struct slice){density_of(&node->tally), node->tally.byte_cycles};
        }
    }
    array_sort(slices, count, sizeof *slices, densest_first);
    for (size_t index = 0; index < count; index++) {
        bool is_capped = passed < CAPPED_SHARE * total;

        passed += slices[index].byte_cycles;
        sum = is_capped ? slices[index].density * passed
                        : sum + slices[index].density * slices[index].byte_cycles;
    }
    free(slices);
    return sum / fmax(total, 1) / 2;
}

/* Few grades let many neighbours share a verdict. */
static unsigned verdict_of(const struct judge *judge, const struct tally *tally)
{
    static const unsigned reserves[] = {0, 2, 6, 16, SPM_HOT_PARTS};
    double cost = tally_cost(tally, judge->choice->metric);
    double wish = SPM_HOT_PARTS * reserved_part(judge->choice->threshold, cost);
    bool is_warm = density_of(tally) >= judge->spill_density;
    size_t grade = 0;

    /* The best objects have none to leave room for. */
    wish = cost < 2 * judge->least_cost ? 0 : wish;
    if (judge->goal->packs_all) {
        return (is_warm ? SPM_HOT_PARTS << 1 : 0) | SPM_HOT_SPILLS;
    }
    while (reserves[grade] < SPM_HOT_PARTS && 2 * wish > reserves[grade] + reserves[grade + 1]) {
        grade++;
    }
    return (judge->goal->segment_bytes ? (SPM_HOT_PARTS - reserves[grade]) << 1 : 0) |
           (judge->goal->spills && is_warm ? SPM_HOT_SPILLS : 0);
}

static double share_of(const struct judge *judge, const struct node *node)
{
    const struct tally *total = &judge->model->nodes->tally;

    return fmax(node->tally.references / fmax(total->references, 1),
                node->tally.byte_cycles / fmax(total->byte_cycles, 1));
}

/* How much this verdict would get wrong at and below the node. */
static double misjudged(const struct judge *judge, const struct node *node, unsigned verdict)
{
    double share = 0;

    for (uint32_t index = 0; index < node->child_count; index++) {
        share += misjudged(judge, &judge->model->nodes[node->first_child + index], verdict);
    }
    return node->child_count || verdict_of(judge, &node->tally) == verdict ? share
                                                                           : share_of(judge, node);
}

/* `level` is the model's, and `depth` that of the node's rule. */
static void add_children(struct judge *judge, const struct node *node, unsigned level,
                         unsigned depth)
{
    enum variable variable = model_variable(judge->model, level);
    unsigned verdict = verdict_of(judge, &node->tally);

    if (misjudged(judge, node, verdict) < judge->least_share) {
        return;
    }
    for (uint32_t index = 0; index < node->child_count; index++) {
        const struct node *child = &judge->model->nodes[node->first_child + index];
        bool matters = misjudged(judge, child, verdict) >= judge->least_share / 4;

        /* Where the chain ends, the size may still be asked for. */
        if (variable == VARIABLE_CALL && child->key == 0) {
            if (node->child_count == 1) {
                add_children(judge, child, level + 1, depth);
            }
        } else if (matters || share_of(judge, child) >= judge->least_share / 4 ||
                   child->tally.objects >=
                       judge->least_share * judge->model->nodes->tally.objects) {
            rules_add(&judge->rules, judge->code, depth + 1, verdict_of(judge, &child->tally),
                      child->tally.objects, variable, child->key);
            add_children(judge, child, level + 1, depth + 1);
        }
    }
}

static double peak_warm_bytes(const struct judge *judge, const struct trace *trace)
{
    struct tally *tallies = model_predict(judge->model, trace);
    double bytes = 0, peak = 0;

    for (const struct event *event = trace->events; event < trace->events + 2 * trace->count;
         event++) {
        if (density_of(&tallies[event->object]) >= judge->spill_density) {
            bytes += (event->is_release ? -1.0 : 1.0) * trace->objects[event->object].held_bytes;
            peak = fmax(peak, bytes);
        }
    }
    free(tallies);
    return peak;
}

static double least_cost(const struct model *model, enum metric metric)
{
    double least = INFINITY;

    for (const struct node *node = model->nodes; node < model->nodes + model->node_count; node++) {
        if (node->child_count == 0 &&
            node->tally.byte_cycles >= CAPPED_SHARE * model->nodes->tally.byte_cycles) {
            least = fmin(least, tally_cost(&node->tally, metric));
        }
    }
    return isinf(least) ? 0 : least;
}

static bool write_rules(struct judge *judge, struct decision_code *result)
{
    const struct node *root = judge->model->nodes;
    spmkit_error error;

    text_free(&judge->rules);
    text_add(&judge->rules, RULES_HEADER);
    rules_add(&judge->rules, judge->code, 0, verdict_of(judge, &root->tally), root->tally.objects,
              VARIABLE_CALL, 0);
    add_children(judge, root, 0, 0);
    return rules_compile(judge->rules.bytes, judge->code, result, &error) &&
           result->count <= RULES_MOST_WORDS * 2 / 3;
}

struct verdicts *choice_verdicts(const struct choice *choice, const struct trace *trace,
                                 struct code *code, const struct goal *goal)
{
    struct verdicts *verdicts = allocated(malloc(sizeof *verdicts));
    struct model model = model_fit(trace, choice->predictor, ALL_RUNS);
    struct judge judge = {&model,
                          choice,
                          goal,
                          code,
                          spill_density(&model),
                          FINEST_SHARE,
                          {0},
                          least_cost(&model, choice->metric)};

    /* With a share above 1, no rule is left but the root's. */
    while (!write_rules(&judge, &verdicts->code) ||
           (verdicts->code.mean_instructions > MOST_MEAN_INSTRUCTIONS &&
            judge.least_share < COARSEST_SHARE)) {
        judge.least_share *= 2;
    }
    verdicts->rules = judge.rules;
    verdicts->is_affordable = verdicts->code.mean_instructions <= MOST_MEAN_INSTRUCTIONS &&
                              judge.least_share < 2 * COARSEST_SHARE;
    verdicts->warm_bytes = peak_warm_bytes(&judge, trace);
    free(model.nodes);
    return verdicts;
}

void verdicts_destroy(struct verdicts *verdicts)
{
    text_free(&verdicts->rules);
    free(verdicts);
}
