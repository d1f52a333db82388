/* The globals and the top of the stack, as rivals of the heap for the direct ways. */
#ifndef SW_OPTIMIZE_HEAP_RESIDENTS_H
#define SW_OPTIMIZE_HEAP_RESIDENTS_H

#include "sw/optimize/pass.h"
#include "sw/profile/profile.h"

/* The globals of one name, which share their sections' names too. */
struct resident {
    const char *name;
    uint32_t size_bytes;
    bool is_zeroed, is_fixed;
    struct costs costs;
};

/* All zero is empty. */
struct residents {
    struct resident *globals;
    size_t count;
    uint64_t stack_references[STACK_SLICES]; /* from a slice above main's frame down */
};

struct selection {
    uint64_t references;
    uint32_t global_bytes, stack_bytes;
    size_t global_count;
    const struct resident *densest; /* of the globals */
};

/* Sums a run's references. The names are the first profile's. */
void residents_add(struct residents *residents, const struct profile *profile, bool moves_stack);

/* Sorts the globals by density, and fixes those that cannot or should not move. */
void residents_rank(struct residents *residents, bool only_zeroed);

/* Takes the densest that fit. `candidate` may be NULL, or else is made to move them. */
struct selection residents_select(const struct residents *residents, uint32_t room_bytes,
                                  struct candidate *candidate);

/* Fixes the globals that do not lie in this range in a program that was told to move them. */
void residents_confirm(struct residents *residents, const struct image *image, uint32_t first,
                       uint32_t size_bytes);

#endif
