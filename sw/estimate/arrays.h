/* A nest's references, sorted into the arrays that the estimate works on. */
#ifndef SW_ESTIMATE_ARRAYS_H
#define SW_ESTIMATE_ARRAYS_H

#include "sw/estimate/sets.h"

struct access {
    const struct nest_reference *reference;
    size_t position; /* among the nest's references */
    const struct formula *subscripts[NEST_MOST_DIMENSIONS];
};

/* References to one array, in the order in which they run. */
struct access_list {
    const struct nest_array *array;
    unsigned rank;
    struct access *items;
    size_t count;
};

/* Why the reference is not affine, or NULL. */
const char *reference_fault(struct arena *arena, const struct nest_reference *reference);

/* Whether pointers to the two lead to the same elements, perhaps in another shape. */
bool arrays_coincide(const struct nest_array *a, const struct nest_array *b);

/* Gives the references one shape. One subscript that holds a row and a column becomes two, which
 * keeps the sets simple. */
void access_list_shape(isl_ctx *context, struct algebra *algebra, struct access_list *list);

void access_list_add(struct arena *arena, struct access_list *list, const struct nest *nest,
                     size_t position);

#endif
