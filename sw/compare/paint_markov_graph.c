/* The part of the learned Markov chain that the busiest blocks lead to, on a circle. */
#include <math.h>
#include <stdlib.h>

#include "sw/compare/portrait.h"
#include "sw/report/format.h"
#include "sw/report/plot.h"
#include "sw/simulate/config.h"

enum {
    MOST_STATES = 12
};

#define LEAST_PROBABILITY 0.1

struct graph {
    spmkit *simulation;
    uint32_t blocks[MOST_STATES];
    size_t count;
};

static spmkit_predictors state_of(const struct graph *graph, uint32_t block)
{
    spmkit_predictors state = {0};
    spmkit_error error;

    spmkit_read_predictors(graph->simulation, block, &state, &error);
    return state;
}

static double probability(const spmkit_predictors *state, size_t rank)
{
    return state->markov_total ? (double)state->markov_edges[rank].weight / state->markov_total : 0;
}

/* graph->count if it is not there. */
static size_t find(const struct graph *graph, uint32_t block)
{
    size_t index = 0;

    while (index < graph->count && graph->blocks[index] != block) {
        index++;
    }
    return index;
}

/* Adds the block with the most accesses among those that have an edge and are not there yet. */
static bool add_busiest(struct graph *graph, const struct portrait *portrait, uint32_t block_bytes)
{
    size_t most = 0;

    for (size_t first = 0, end = 0; first < portrait->sample_count; first = end) {
        uint32_t block = portrait->samples[first].address & -block_bytes;

        while (end < portrait->sample_count &&
               (portrait->samples[end].address & -block_bytes) == block) {
            end++;
        }
        if (end - first > most && find(graph, block) == graph->count) {
            spmkit_predictors state = state_of(graph, block);

            if (probability(&state, 0) >= LEAST_PROBABILITY) {
                most = end - first;
                graph->blocks[graph->count] = block;
            }
        }
    }
    graph->count += most != 0;
    return most != 0;
}

static void grow(struct graph *graph, const struct portrait *portrait, uint32_t block_bytes)
{
    for (size_t next = 0; graph->count < MOST_STATES; next++) {
        if (next == graph->count && !add_busiest(graph, portrait, block_bytes)) {
            return;
        }
        spmkit_predictors state = state_of(graph, graph->blocks[next]);

        for (size_t rank = 0; rank < SPMKIT_MARKOV_EDGES && graph->count < MOST_STATES; rank++) {
            uint32_t target = state.markov_edges[rank].address;

            if (probability(&state, rank) >= LEAST_PROBABILITY &&
                find(graph, target) == graph->count) {
                graph->blocks[graph->count++] = target;
            }
        }
    }
}

/* A point on the way from one state to another, a little to its right, so that the way back is
 * drawn beside it. */
static void add_point(struct plot *plot, const struct graph *graph, size_t from, size_t to,
                      double way, const char *label)
{
    double turn = 2 * M_PI / (double)graph->count;
    double x = sin(turn * (double)from), y = cos(turn * (double)from);
    double across = sin(turn * (double)to) - x, up = cos(turn * (double)to) - y;
    double length = fmax(hypot(across, up), 1e-9);
    double inset = 0.05 / length, aside = 0.012 / length;

    way = inset + way * (1 - 2 * inset);
    plot_labelled_point(plot, x + way * across + aside * up, y + way * up - aside * across, label);
}

static void add_edges(struct plot *plot, const struct graph *graph, const char *name, double above,
                      double up_to)
{
    plot_series(plot, name, PLOT_ARROWS);
    for (size_t from = 0; from < graph->count; from++) {
        spmkit_predictors state = state_of(graph, graph->blocks[from]);

        for (size_t rank = 0; rank < SPMKIT_MARKOV_EDGES; rank++) {
            size_t to = find(graph, state.markov_edges[rank].address);
            double chance = probability(&state, rank);

            if (to < graph->count && chance > above && chance <= up_to) {
                add_point(plot, graph, from, to, 0, NULL);
                add_point(plot, graph, from, to, 1, NULL);
            }
        }
    }
}

void paint_markov_graph(const struct portrait *portrait, spmkit *simulation)
{
    uint32_t block_bytes = config_value(portrait->trial->config, "spm.block");
    struct graph graph = {.simulation = simulation};
    char title[160], label[16];
    struct plot plot = {.title = title, .x.unit = AXIS_HIDDEN, .y.unit = AXIS_HIDDEN};

    snprintf(title, sizeof title, "The Markov chain that %s learned, around its busiest %s blocks",
             portrait->variant_name, format_size(block_bytes).text);
    grow(&graph, portrait, block_bytes);
    add_edges(&plot, &graph, "probability over 50%", 0.5, 1);
    add_edges(&plot, &graph, "over 25%", 0.25, 0.5);
    add_edges(&plot, &graph, "25% or less", 0, 0.25);
    plot_series(&plot, NULL, PLOT_POINTS);
    for (size_t index = 0; index < graph.count; index++) {
        snprintf(label, sizeof label, "0x%08x", graph.blocks[index]);
        add_point(&plot, &graph, index, index, 0, label);
    }
    page_plot(portrait->page, &plot);
}
