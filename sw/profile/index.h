/* A hash index over an array that the caller keeps. Each element starts with its key, which has no
 * padding and is a whole number of 32-bit words. */
#ifndef SW_PROFILE_INDEX_H
#define SW_PROFILE_INDEX_H

#include <stddef.h>
#include <stdint.h>

/* Set the two sizes, and leave the rest zero. */
struct index {
    size_t key_bytes, item_bytes;
    uint32_t *slots;
    size_t slot_count;
};

/* The position of the element with this key. If there is none it is `count`, and the caller must
 * append that element. */
size_t index_find(struct index *index, const void *items, size_t count, const void *key);

void index_free(struct index *index);

#endif
