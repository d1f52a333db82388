/* The hot heap, which `spmkit optimize` puts in front of a program's allocator. A program needs
 * only the two lock hooks from here; the rest serves the generated spm_hot.S. */
#ifndef SPM_HOT_H
#define SPM_HOT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Define both if tasks or interrupt handlers share the heap. The runtime's allocator and the hot
 * heap call them around each change, and never twice in a row. */
void spm_heap_lock(void);
void spm_heap_unlock(void);

/* A verdict is what the predictor says of an allocation. Zero leaves it to the normal heap.
 * Otherwise it holds how far the object may fill the hot segment, in parts, shifted left by one,
 * and whether it may go to the spill segment after that. */
enum {
    SPM_HOT_SPILLS = 1,
    SPM_HOT_PARTS = 32,
    SPM_HOT_GRANULE_BYTES = 8,

    /* A segment needs a byte of tags for each granule, and this many more, aligned to 4. */
    SPM_HOT_EXTRA_TAGS = 8
};

struct spm_hot_setup {
    struct spm_hot_memory {
        char *memory;
        size_t bytes;
        uint8_t *tags;
    } segments[2];    /* the hot one and the spill */
    size_t alignment; /* a power of two, at least a granule */

    /* The normal heap. Only the first two are needed; with `usable_size`, realloc can move an
     * object from there to a segment. */
    void *(*malloc)(size_t bytes);
    void (*free)(void *object);
    void *(*calloc)(size_t count, size_t bytes_each);
    void *(*realloc)(void *object, size_t bytes);
    size_t (*usable_size)(void *object);
};

extern const struct spm_hot_setup spm_hot_setup;

/* Until this is called, everything goes to the normal heap. */
void spm_hot_start(void);

void *spm_hot_malloc(size_t bytes, uint32_t verdict);
void *spm_hot_calloc(size_t count, size_t bytes_each, uint32_t verdict);
void *spm_hot_realloc(void *object, size_t bytes, uint32_t verdict);
void *spm_hot_memalign(size_t alignment, size_t bytes, uint32_t verdict,
                       void *(*normal)(size_t alignment, size_t bytes));
void spm_hot_free(void *object);
size_t spm_hot_usable_size(void *object);

/* Walks the segments, and returns whether all their invariants hold. */
bool spm_hot_check(void);

/* Has main run with the top of its stack in this memory, if that is the start of the direct window
 * and the stack can go on below it. Only for spmkit's runtime. */
void spm_hot_move_stack(char *memory, size_t bytes);

#endif
