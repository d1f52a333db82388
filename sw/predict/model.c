#include "sw/predict/model.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "sw/cli/message.h"
#include "sw/optimize/text.h"
#include "sw/profile/sort.h"

const struct predictor predictors[PREDICTORS] = {
    {"chain1", 1, VARIABLE_CALL}, {"chain2", 2, VARIABLE_CALL},      {"chain3", 3, VARIABLE_CALL},
    {"chain4", 4, VARIABLE_CALL}, {"chain5", 5, VARIABLE_CALL},      {"size", 0, VARIABLE_SIZE},
    {"sp", 0, VARIABLE_STACK},    {"chain3+size", 3, VARIABLE_SIZE},
};

const struct predictor no_predictor = {"none", 0, VARIABLE_CALL};

const char *const metric_names[METRICS] = {"lifetime", "density", "references"};

struct member {
    uint32_t key;
    const struct traced_object *object;
};

const struct predictor *predictor_named(const char *name)
{
    for (size_t index = 0; index < PREDICTORS; index++) {
        if (strcmp(name, predictors[index].name) == 0) {
            return &predictors[index];
        }
    }
    return strcmp(name, no_predictor.name) == 0 ? &no_predictor : NULL;
}

static unsigned level_count(const struct model *model)
{
    return model->predictor->depth + (model->predictor->last != VARIABLE_CALL);
}

enum variable model_variable(const struct model *model, unsigned level)
{
    return level < model->predictor->depth ? VARIABLE_CALL : model->predictor->last;
}

static uint32_t key_of(const struct model *model, const struct traced_object *object,
                       unsigned level)
{
    enum variable variable = model_variable(model, level);

    return variable == VARIABLE_CALL   ? object->chain.pcs[level]
           : variable == VARIABLE_SIZE ? object->size_bytes
                                       : object->stack_bytes;
}

static int compare_members(const void *left, const void *right)
{
    return ASCENDING(((const struct member *)left)->key, ((const struct member *)right)->key);
}

static void grow(struct model *model, size_t node, unsigned level, struct member *members)
{
    size_t count = model->nodes[node].traced, first = model->node_count;

    if (level == level_count(model)) {
        return;
    }
    for (size_t index = 0; index < count; index++) {
        members[index].key = key_of(model, members[index].object, level);
    }
    array_sort(members, count, sizeof *members, compare_members);
    for (size_t index = 0; index < count; index++) {
        if (index == 0 || members[index].key != members[index - 1].key) {
            APPEND(model->nodes, model->node_count)->key = members[index].key;
        }
        model->nodes[model->node_count - 1].traced++;
        tally_add(&model->nodes[model->node_count - 1].tally, &members[index].object->tally, 1);
    }
    model->nodes[node].first_child = first;
    model->nodes[node].child_count = model->node_count - first;
    for (size_t child = first, end = model->node_count; child < end; child++) {
        grow(model, child, level + 1, members);
        members += model->nodes[child].traced;
    }
}

struct model model_fit(const struct trace *trace, const struct predictor *predictor,
                       int omitted_run)
{
    struct model model = {.predictor = predictor};
    struct member *members = allocated(calloc(trace->count + 1, sizeof *members));
    struct node *root = APPEND(model.nodes, model.node_count);

    for (size_t index = 0; index < trace->count; index++) {
        if ((int)trace->objects[index].run != omitted_run) {
            members[root->traced++].object = &trace->objects[index];
            tally_add(&root->tally, &trace->objects[index].tally, 1);
        }
    }
    grow(&model, 0, 0, members);
    free(members);
    return model;
}

static const struct node *nearest_child(const struct model *model, const struct node *node,
                                        uint32_t key)
{
    const struct node *low = &model->nodes[node->first_child];
    const struct node *high = low + node->child_count - 1;

    while (low < high) {
        const struct node *middle = low + (high - low) / 2;

        if (key < rules_boundary(middle->key, middle[1].key)) {
            high = middle;
        } else {
            low = middle + 1;
        }
    }
    return low;
}

static struct tally predict(const struct model *model, const struct traced_object *object,
                            bool is_left_out)
{
    const struct node *node = model->nodes;

    for (unsigned level = 0; node->child_count != 0; level++) {
        uint32_t key = key_of(model, object, level);
        const struct node *child = nearest_child(model, node, key);
        bool is_call = model_variable(model, level) == VARIABLE_CALL;

        if (is_call ? child->key != key : is_left_out && child->traced == 1) {
            break;
        }
        if (!is_call && is_left_out) {
            struct tally others = child->tally;

            tally_add(&others, &object->tally, -1);
            return others;
        }
        node = child;
    }
    return node->tally;
}

struct tally *model_predict(const struct model *model, const struct trace *trace)
{
    struct tally *tallies = allocated(calloc(trace->count + 1, sizeof *tallies));

    for (size_t index = 0; index < trace->count; index++) {
        tallies[index] = predict(model, &trace->objects[index], false);
    }
    return tallies;
}

struct tally *model_cross_validate(const struct trace *trace, const struct predictor *predictor)
{
    struct tally *tallies = allocated(calloc(trace->count + 1, sizeof *tallies));
    bool is_single =
        trace->count == 0 || trace->objects[0].run == trace->objects[trace->count - 1].run;

    for (uint32_t run = 0; run < trace->runs; run++) {
        struct model model = model_fit(trace, predictor, is_single ? ALL_RUNS : (int)run);

        for (size_t index = 0; index < trace->count; index++) {
            if (trace->objects[index].run == run) {
                tallies[index] = predict(&model, &trace->objects[index], is_single);
            }
        }
        free(model.nodes);
    }
    return tallies;
}

float tally_cost(const struct tally *tally, enum metric metric)
{
    double spent = metric == METRIC_LIFETIME  ? tally->byte_cycles
                   : metric == METRIC_DENSITY ? tally->bytes
                                              : tally->objects;

    return (float)(fmax(spent, 1) / fmax(tally->references, 0.01));
}

float *tally_costs(const struct tally *tallies, size_t count, enum metric metric)
{
    float *costs = allocated(calloc(count + 1, sizeof *costs));

    for (size_t index = 0; index < count; index++) {
        costs[index] = tally_cost(&tallies[index], metric);
    }
    return costs;
}
