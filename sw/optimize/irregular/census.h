/* The loops and recursive functions in which the program waits for memory, with their counts from
 * one marked run. The passes for irregular references share it. */
#ifndef SW_OPTIMIZE_IRREGULAR_CENSUS_H
#define SW_OPTIMIZE_IRREGULAR_CENSUS_H

#include "sw/optimize/pass.h"

enum {
    CENSUS_MOST_TRIPS = 28
};

struct region {
    const struct unit *unit;
    const struct source_node *node;      /* a loop, or a function that calls itself */
    const char *obstacle;                /* why it cannot be edited, or NULL */
    struct span span;                    /* of a loop, with the pragmas before it */
    const struct recursions *recursions; /* if it lies in one */
    uint64_t iterations;                 /* or calls */
    uint64_t entries;
    uint64_t iteration_cycles;                     /* on average, without stalls */
    uint64_t runs_by_trips[CENSUS_MOST_TRIPS + 1]; /* the last has the longer ones too */
};

struct census {
    struct optimizer *optimizer;
    const struct unit *units;
    size_t unit_count;
    struct region *regions; /* outer ones first */
    size_t region_count;
    size_t counted_count; /* with the loops after them in the array, which run but do not wait */

    struct arena *arena;
    struct counted_function *functions; /* by name */
    size_t function_count;
    size_t **first_mentions; /* for each unit and symbol, 1 more than the index of a node */
};

/* Made on first use. */
const struct census *optimizer_census(struct optimizer *optimizer);

struct census *census_create(struct optimizer *optimizer);
void census_destroy(struct census *census);
void census_count(struct census *census);

/* The NODE_FUNCTION in any of the user's files, or NULL. */
const struct source_node *census_function(const struct census *census,
                                          const struct source_symbol *symbol);

/* The iterations that a loop took each time, on average. 0 if it was not counted. */
double census_trips(const struct census *census, const struct source_node *loop);

/* The iterations within which a share of its runs ended, and some more for larger inputs where that
 * is a search of many steps. At least 1, or 0 if it was not counted. */
int census_most_trips(const struct census *census, const struct source_node *loop, double share);

/* Whether a variable at file scope is declared in or before this function. */
bool census_is_declared(const struct census *census, const struct unit *unit,
                        const struct source_symbol *symbol, const struct source_node *function);

/* Puts statements at the start of each iteration or call. */
void region_edit_body(const struct region *region, struct edits *edits, const char *statements);

/* Puts declarations before a loop, in a block that ends with it. */
void region_edit_entry(const struct region *region, struct edits *edits, const char *declarations);

#endif
