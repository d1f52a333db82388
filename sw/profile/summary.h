/* A finished profile, grouped and sorted as its reports show it: the most referenced first. */
#ifndef SW_PROFILE_SUMMARY_H
#define SW_PROFILE_SUMMARY_H

#include "sw/profile/profile.h"

enum {
    MOST_INLINED = 8
};

struct symbol_costs {
    struct costs costs;
    const struct symbol *symbol;
    struct function_time time; /* of a function */
};

/* The objects of the call chains that agree in their first `depth` calls. */
struct site_costs {
    struct heap_totals totals;
    unsigned depth;
    const struct context *contexts;
    size_t context_count;
};

struct summary {
    struct profile *profile;
    const struct trial *trial;
    struct costs globals_total, stack_total;
    uint32_t stack_bytes; /* that were touched, up to the last slice */

    struct symbol_costs *functions, *globals; /* functions go by cycles */
    size_t function_count, global_count;
    struct site_costs *sites;
    size_t site_count;
    struct context *contexts; /* by chain */

    struct call_place *places;
    size_t place_count;
    struct index place_index;
};

void summary_init(struct summary *summary, struct profile *profile, const struct trial *trial);
void summary_free(struct summary *summary);

/* Divides a site by the first call in which its chains differ. The caller frees the parts. */
struct site_costs *summary_split(const struct site_costs *site, size_t *count);

/* A call's places, from the innermost inlined function out. They last until the next call. */
const spmkit_place *summary_places(struct summary *summary, uint32_t pc, size_t *count);

#endif
