/* An edge loop over an unstructured mesh, as in a finite-volume solver: each edge moves three
 * conserved quantities between its two nodes. */
#include "support/graph.h"
#include "support/workload.h"

#include <inttypes.h>
#include <spm_marker.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    STEPS = 4,
    QUANTITIES = 3,
    MOST_QUANTITY = 1 << 16,
    PATCH_SIDE = 12,
    PATCH_NODES = PATCH_SIDE * PATCH_SIDE,
    NEIGHBOURS = 6
};

static const uint32_t patches_a_side[WORKLOAD_SIZES] = {2, 6, 24};

struct cell {
    int32_t quantity[QUANTITIES];
};

/* Numbers the grid's points as a mesher that fills one region at a time leaves them: the patches
 * in no order, and the points within each in no order. */
static void number_points(uint32_t *random, uint32_t patches, uint32_t *node_at, uint32_t *point_of)
{
    uint32_t side = patches * PATCH_SIDE;
    uint32_t *patch_order = workload_allocate(patches * patches, sizeof *patch_order);
    uint32_t order[PATCH_NODES];
    workload_shuffle(random, patch_order, patches * patches);
    for (uint32_t patch = 0; patch < patches * patches; patch++) {
        uint32_t corner = (patch / patches * side + patch % patches) * PATCH_SIDE;
        workload_shuffle(random, order, PATCH_NODES);
        for (uint32_t y = 0; y < PATCH_SIDE; y++) {
            for (uint32_t x = 0; x < PATCH_SIDE; x++) {
                uint32_t node = patch_order[patch] * PATCH_NODES + order[y * PATCH_SIDE + x];
                node_at[corner + y * side + x] = node;
                point_of[node] = corner + y * side + x;
            }
        }
    }
    free(patch_order);
}

/* A triangulated sheet, rolled up so that each row of points runs into the next. */
static struct graph generate(uint32_t patches)
{
    uint32_t random = 1;
    int32_t side = (int32_t)patches * PATCH_SIDE;
    uint32_t nodes = (uint32_t)(side * side);
    struct graph graph = graph_create(nodes, nodes * NEIGHBOURS / 2);
    uint32_t *node_at = workload_allocate(nodes, sizeof *node_at);
    uint32_t *point_of = workload_allocate(nodes, sizeof *point_of);
    number_points(&random, patches, node_at, point_of);

    const int32_t offsets[NEIGHBOURS] = {-side - 1, -side, -1, 1, side, side + 1};
    const uint32_t most_conductance = (1 << GRAPH_FRACTION_BITS) / 2 / NEIGHBOURS;
    for (uint32_t node = 0; node < nodes; node++) {
        for (int i = 0; i < NEIGHBOURS; i++) {
            uint32_t point = point_of[node] + (uint32_t)offsets[i];
            if (point < nodes && node_at[point] > node) {
                graph_add(&graph, node, node_at[point],
                          1 + workload_random(&random, most_conductance));
            }
        }
    }
    free(point_of);
    free(node_at);
    return graph;
}

static void gather_fluxes(const struct graph *graph, const struct cell *state, struct cell *change)
{
    const uint32_t *first = graph->first;
    const uint32_t *second = graph->second;
    const int32_t *conductance = graph->conductance;
    for (uint32_t edge = 0, count = graph->edges; edge < count; edge++) {
        uint32_t from = first[edge];
        uint32_t to = second[edge];
        int32_t weight = conductance[edge];
#pragma GCC unroll 3
        for (int i = 0; i < QUANTITIES; i++) {
            int32_t difference = state[from].quantity[i] - state[to].quantity[i];
            int32_t flux = difference * weight >> GRAPH_FRACTION_BITS;
            change[from].quantity[i] -= flux;
            change[to].quantity[i] += flux;
        }
    }
}

static void apply_changes(uint32_t nodes, struct cell *state, struct cell *change)
{
    for (uint32_t node = 0; node < nodes; node++) {
#pragma GCC unroll 3
        for (int i = 0; i < QUANTITIES; i++) {
            state[node].quantity[i] += change[node].quantity[i];
            change[node].quantity[i] = 0;
        }
    }
}

int main(int argc, char **argv)
{
    const char *path;
    enum workload_size size = workload_start("mesh", argc, argv, &path);
    struct graph graph = path ? graph_read(path) : generate(patches_a_side[size]);
    struct cell *state = workload_allocate(graph.nodes, sizeof *state);
    struct cell *change = workload_allocate(graph.nodes, sizeof *change);
    printf("mesh: %" PRIu32 " nodes, %" PRIu32 " edges\n", graph.nodes, graph.edges);

    uint32_t random = 2;
    uint32_t balance[QUANTITIES] = {0};
    for (uint32_t node = 0; node < graph.nodes; node++) {
        for (int i = 0; i < QUANTITIES; i++) {
            balance[i] += state[node].quantity[i] = workload_random(&random, MOST_QUANTITY);
        }
    }

    spm_region_begin();
    for (int step = 0; step < STEPS; step++) {
        gather_fluxes(&graph, state, change);
        apply_changes(graph.nodes, state, change);
    }
    spm_region_end();

    /* What leaves one node enters another, so each total is exactly what it was. */
    uint32_t checksum = 0;
    for (uint32_t node = 0; node < graph.nodes; node++) {
        for (int i = 0; i < QUANTITIES; i++) {
            balance[i] -= (uint32_t)state[node].quantity[i];
            checksum = workload_fold(checksum, (uint32_t)state[node].quantity[i]);
        }
    }
    return workload_finish(checksum, (balance[0] | balance[1] | balance[2]) == 0);
}
