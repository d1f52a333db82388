/* A segment of the hot heap: an allocator for a fixed piece of memory, in constant time.
 *
 * Objects have no headers, so they lie as close as their sizes allow. Each 8-byte granule has a tag
 * byte outside the segment instead. A chunk's first tag gives its length, and so does the last one
 * of a free chunk, which lets both neighbours merge with it. Small objects wait unmerged on a quick
 * list for the next of their length, until a request finds no room. */
#ifndef SPM_SEGMENT_H
#define SPM_SEGMENT_H

#include "spm_hot.h"

enum {
    SEGMENT_GRANULE = SPM_HOT_GRANULE_BYTES,
    SEGMENT_QUICK_LENGTH = 16,
    SEGMENT_BINS = 32
};

struct quick_chunk {
    struct quick_chunk *next;
    const void *mark; /* its list, which shows up a second free */
};

/* Lengths are in granules. */
struct segment {
    char *memory;
    size_t bytes;
    uint8_t *tags;
    uint32_t length, used;
    uint32_t occupied; /* a bit for each bin that holds a chunk */
    bool has_quick;
    struct quick_chunk *quick[SEGMENT_QUICK_LENGTH + 1];
    struct free_chunk *bins[SEGMENT_BINS];
};

void spm_segment_init(struct segment *segment, const struct spm_hot_memory *memory);

/* NULL if no free chunk is long enough. Try segment_take_quickly() first. */
void *spm_segment_take(struct segment *segment, uint32_t length);
void *spm_segment_take_aligned(struct segment *segment, uint32_t length, size_t alignment);

/* Aborts if the object is free already. */
void spm_segment_give(struct segment *segment, void *object);

/* In place, or not at all. */
bool spm_segment_resize(struct segment *segment, void *object, uint32_t length);

uint32_t spm_segment_length_of(const struct segment *segment, const void *object);
bool spm_segment_check(const struct segment *segment);

static inline bool segment_holds(const struct segment *segment, const void *object)
{
    return (uintptr_t)object - (uintptr_t)segment->memory < segment->bytes;
}

static inline uint32_t segment_granule_of(const struct segment *segment, const void *object)
{
    return ((uintptr_t)object - (uintptr_t)segment->memory) / SEGMENT_GRANULE;
}

static inline void *segment_take_quickly(struct segment *segment, uint32_t length)
{
    struct quick_chunk *chunk = length <= SEGMENT_QUICK_LENGTH ? segment->quick[length] : NULL;

    if (chunk) {
        segment->quick[length] = chunk->next;
        segment->used += length;
        chunk->mark = NULL;
    }
    return chunk;
}

static inline void segment_push(struct segment *segment, struct quick_chunk *chunk, uint32_t length)
{
    *chunk = (struct quick_chunk){segment->quick[length], &segment->quick[length]};
    segment->quick[length] = chunk;
    segment->used -= length;
    segment->has_quick = true;
}

static inline bool segment_give_quickly(struct segment *segment, void *object)
{
    struct quick_chunk *chunk = object;
    uint32_t tag = segment->tags[segment_granule_of(segment, object)];

    if (tag > SEGMENT_QUICK_LENGTH || chunk->mark == &segment->quick[tag]) {
        return false;
    }
    segment_push(segment, chunk, tag);
    return true;
}

#endif
