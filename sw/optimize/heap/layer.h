/* The generated file that puts the hot heap between a program and its allocator. */
#ifndef SW_OPTIMIZE_HEAP_LAYER_H
#define SW_OPTIMIZE_HEAP_LAYER_H

#include "sw/optimize/pass.h"
#include "sw/predict/rules.h"
#include "sw/profile/allocators.h"

/* The functions of one allocator. */
struct family {
    struct allocators members;
    const char *names[ROLES]; /* the first of each role, or NULL */
    bool is_runtime;          /* spmkit's own */
    bool has_usable_size;
    uint32_t alignment;
};

/* Takes the user's allocator if one is named, and else the C library's. False, with the reason, if
 * the hot heap cannot stand in front of it. The caller frees `members.items`. */
bool family_find(struct family *family, const struct image *image,
                 const struct allocators *allocators, uint32_t address_bits, spmkit_error *reason);

/* Checks, in a program linked with the layer, that no call can free an object behind its back. */
bool family_is_covered(const struct family *family, struct image *image, spmkit_error *reason);

struct layer {
    const struct family *family;
    uint32_t segment_bytes, spill_bytes;
    bool is_direct;
    bool spills_cold; /* so a profile must not count the spill segment as hot */

    const char *rules;
    size_t code_words;                    /* that they need now */
    const struct decision_code *fallback; /* decides until the rules are bound */
    bool notes_main_sp;
    bool is_foreign; /* it may be linked with another allocator than spmkit's */
};

void layer_add(const struct layer *layer, struct candidate *candidate);

#endif
