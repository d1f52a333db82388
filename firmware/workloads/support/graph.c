/* The graph format of the METIS 5 manual: a header, then one line of neighbours for each node. */
#include "graph.h"

#include "text.h"
#include "workload.h"

#include <inttypes.h>
#include <stdlib.h>

enum {
    MOST_NODES = 1 << 24,
    MOST_EDGES = 1 << 26,
    MOST_NODE_WEIGHTS = 1024
};

struct header {
    uint32_t nodes, edges;
    uint32_t node_numbers; /* the size and weights before a node's neighbours */
    bool edge_weights;
};

struct graph graph_create(uint32_t nodes, uint32_t most_edges)
{
    struct graph graph = {.nodes = nodes};
    graph.first = workload_allocate(most_edges, sizeof *graph.first);
    graph.second = workload_allocate(most_edges, sizeof *graph.second);
    graph.conductance = workload_allocate(most_edges, sizeof *graph.conductance);
    return graph;
}

static struct header read_header(struct text *text)
{
    struct header header;
    text_skip_comments_and_blank_lines(text);
    header.nodes = text_count(text, "the number of nodes", 1, MOST_NODES);
    header.edges = text_count(text, "the number of edges", 0, MOST_EDGES);

    uint32_t format = text_line_ends(text) ? 0 : text_count(text, "fmt", 0, 111);
    uint32_t has_size = format / 100;
    uint32_t has_weights = format / 10 % 10;
    if (has_weights > 1 || format % 10 > 1) {
        text_fail(text, "fmt must be up to three digits, each 0 or 1");
    }
    uint32_t weights = text_line_ends(text) ? 0 : text_count(text, "ncon", 0, MOST_NODE_WEIGHTS);
    if (weights && !has_weights) {
        text_fail(text, "ncon is given, but fmt says that nodes have no weights");
    }
    header.node_numbers = has_size + (weights ? weights : has_weights);
    header.edge_weights = format % 10;
    text_finish_line(text);
    return header;
}

static uint32_t edge_hash(uint32_t other_node, uint32_t weight)
{
    uint32_t hash = (other_node + 1) * 0x9e3779b1u + weight * 0x85ebca6bu;
    return (hash ^ hash >> 15) * 0xc2b2ae35u;
}

/* Adds the edges to later nodes. `owed` sums, for each node, the hashes of the edges that earlier
 * lines gave it, which its own line must repeat. */
static void read_node(struct text *text, const struct header *header, uint32_t node,
                      struct graph *graph, uint32_t *owed)
{
    for (uint32_t i = 0; i < header->node_numbers; i++) {
        text_count(text, "a node's size or weight", 0, INT32_MAX);
    }
    while (!text_line_ends(text)) {
        uint32_t other = text_count(text, "a neighbour's number", 1, header->nodes) - 1;
        uint32_t weight =
            header->edge_weights ? text_count(text, "an edge's weight", 1, INT32_MAX) : 1;
        if (other == node) {
            text_fail(text, "node %" PRIu32 " lists itself", node + 1);
        } else if (other < node) {
            owed[node] -= edge_hash(other, weight);
        } else if (graph->edges == header->edges) {
            text_fail(text, "there are more than the %" PRIu32 " edges that the file announces",
                      header->edges);
        } else {
            owed[other] += edge_hash(node, weight);
            graph_add(graph, node, other, (int32_t)weight);
        }
    }
    if (owed[node] != 0) {
        text_fail(text,
                  "node %" PRIu32 " and the earlier nodes disagree: each edge must be listed at "
                  "both ends with one weight, and a blank line is a node with no edges",
                  node + 1);
    }
    text_finish_line(text);
}

/* `degree` starts as zeros. */
static void scale_weights(struct graph *graph, uint32_t *degree)
{
    int32_t heaviest = 1;
    for (uint32_t edge = 0; edge < graph->edges; edge++) {
        degree[graph->first[edge]]++;
        degree[graph->second[edge]]++;
        heaviest = graph->conductance[edge] > heaviest ? graph->conductance[edge] : heaviest;
    }
    for (uint32_t edge = 0; edge < graph->edges; edge++) {
        uint32_t first = degree[graph->first[edge]];
        uint32_t second = degree[graph->second[edge]];
        int32_t share = (1 << (GRAPH_FRACTION_BITS - 1)) / (first > second ? first : second);
        int32_t weight = graph->conductance[edge];
        graph->conductance[edge] =
            weight == heaviest ? share : (int32_t)((int64_t)share * weight / heaviest);
    }
}

struct graph graph_read(const char *path)
{
    struct text text;
    text_open(&text, path);
    struct header header = read_header(&text);
    struct graph graph = graph_create(header.nodes, header.edges);
    uint32_t *owed = workload_allocate(header.nodes, sizeof *owed);
    for (uint32_t node = 0; node < header.nodes; node++) {
        /* An editor may have trimmed the blank lines of the last nodes, if they have no edges. */
        if (!text_skip_comments(&text) && (owed[node] != 0 || graph.edges < header.edges)) {
            text_fail(&text, "the file ends after %" PRIu32 " of its %" PRIu32 " nodes", node,
                      header.nodes);
        }
        read_node(&text, &header, node, &graph, owed);
    }
    if (text_skip_comments_and_blank_lines(&text)) {
        text_fail(&text, "there are more than the %" PRIu32 " nodes that the file announces",
                  header.nodes);
    }
    if (graph.edges != header.edges) {
        text_fail(&text, "the file announces %" PRIu32 " edges, but holds %" PRIu32, header.edges,
                  graph.edges);
    }
    text_close(&text);
    scale_weights(&graph, owed);
    free(owed);
    return graph;
}
