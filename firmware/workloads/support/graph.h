/* An undirected graph as a list of edges, each once, in the order of their first nodes. */
#ifndef GRAPH_H
#define GRAPH_H

#include <stdint.h>

/* Conductances are fixed point, and those of one node sum to at most a half. */
enum {
    GRAPH_FRACTION_BITS = 12
};

struct graph {
    uint32_t nodes, edges;
    uint32_t *first, *second; /* first[edge] < second[edge] */
    int32_t *conductance;
};

/* Room for the edges, of which there are none yet. */
struct graph graph_create(uint32_t nodes, uint32_t most_edges);

static inline void graph_add(struct graph *graph, uint32_t first, uint32_t second,
                             int32_t conductance)
{
    graph->first[graph->edges] = first;
    graph->second[graph->edges] = second;
    graph->conductance[graph->edges++] = conductance;
}

/* Reads a METIS graph file, or exits with the cause. */
struct graph graph_read(const char *path);

#endif
