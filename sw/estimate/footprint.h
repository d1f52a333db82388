/* The elements that each iteration of a loop touches, and the traffic of a copy that holds them. */
#ifndef SW_ESTIMATE_FOOTPRINT_H
#define SW_ESTIMATE_FOOTPRINT_H

#include "sw/estimate/arrays.h"
#include "sw/estimate/sets.h"

/* Maps from the counters to elements. */
struct footprint {
    isl_map *touched;
    isl_map *needed; /* read before they are written */
    isl_map *written;
    bool needs_all, writes_all; /* those are the same as `touched` */
    bool is_read_only;
};

/* In elements. */
struct traffic {
    int64_t size;  /* the most that one iteration touches */
    int64_t reuse; /* the most that it shares with the one before */
    int64_t fetched, written_back;
    bool is_bound; /* too intricate to count: these are upper bounds */
};

/* A loop's iterations, and how many of them are the first of a run. */
struct trips {
    int64_t all, first;
};

struct trips trips_of(isl_ctx *context, const struct nest_loop *loop);

typedef void footprint_visitor(const struct nest_loop *loop, const struct access_list *accesses,
                               const struct footprint *footprint, void *context);

/* Visits `loop` and each loop in it that holds some of the accesses, the inner ones first. */
void footprint_walk(isl_ctx *context, const struct nest_loop *loop,
                    const struct access_list *accesses, footprint_visitor *visit, void *user);

/* The accesses from `first` on that lie in the same inner loop as it does, or in none. */
struct access_list next_part(const struct nest_loop *loop, const struct access_list *accesses,
                             size_t first, const struct nest_loop **inner);

struct traffic traffic_of(isl_ctx *context, const struct nest_loop *loop,
                          const struct access_list *accesses, const struct footprint *footprint,
                          struct trips trips);

/* The sum, over the domain, of the elements that `map` gives and `held` did not give one step
 * before; -1 if it is too intricate. Takes both. `held` may be NULL. */
int64_t count_arrivals(isl_map *map, isl_map *held, isl_set *domain);

#endif
