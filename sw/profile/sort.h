#ifndef SW_PROFILE_SORT_H
#define SW_PROFILE_SORT_H

#include <stdlib.h>

/* qsort, for an array that is NULL while it is empty. */
static inline void array_sort(void *items, size_t count, size_t item_bytes,
                              int (*compare)(const void *, const void *))
{
    if (count > 1) {
        qsort(items, count, item_bytes, compare);
    }
}

#define ASCENDING(left, right) (((left) > (right)) - ((left) < (right)))

#endif
