/* Sends each allocation where its verdict and the room allow: to the hot segment, to the spill
 * segment, or to the normal heap. */
#include "spm_segment.h"

#include <string.h>

#pragma weak spm_heap_lock
#pragma weak spm_heap_unlock

enum {
    HOT,
    SPILL,
    MOST_BYTES = 1 << 24
};

static struct {
    /* Calls into the normal heap that are under way. Its realloc or memalign may call malloc, and
     * then expects a chunk of its own kind. */
    uint32_t nested;
    uint32_t padding_bytes; /* the alignment, less one */
    struct segment segments[2];
} heap;

static inline void lock(void)
{
    if (spm_heap_lock) {
        spm_heap_lock();
    }
}

static inline void unlock(void)
{
    if (spm_heap_unlock) {
        spm_heap_unlock();
    }
}

static void nest(int change)
{
    lock();
    heap.nested += change;
    unlock();
}

void spm_hot_start(void)
{
    heap.padding_bytes = spm_hot_setup.alignment - 1;
    spm_segment_init(&heap.segments[HOT], &spm_hot_setup.segments[HOT]);
    spm_segment_init(&heap.segments[SPILL], &spm_hot_setup.segments[SPILL]);
}

/* The normal heap decides what an empty or an absurd request gets. */
static inline bool is_ordinary(size_t bytes)
{
    return bytes - 1 < MOST_BYTES;
}

static inline uint32_t length_for(size_t bytes)
{
    return ((bytes - 1) | heap.padding_bytes) / SEGMENT_GRANULE + 1;
}

static inline bool admits(const struct segment *segment, uint32_t length, uint32_t verdict)
{
    if (segment == &heap.segments[SPILL]) {
        return (verdict & SPM_HOT_SPILLS) && segment->used + length <= segment->length;
    }
    return verdict > SPM_HOT_SPILLS &&
           segment->used + length <= segment->length * (verdict >> 1) / SPM_HOT_PARTS;
}

static inline struct segment *segment_of(const void *object)
{
    return segment_holds(&heap.segments[HOT], object)     ? &heap.segments[HOT]
           : segment_holds(&heap.segments[SPILL], object) ? &heap.segments[SPILL]
                                                          : NULL;
}

/* From a segment, or NULL. `alignment` may be 0. */
static void *take(size_t bytes, size_t alignment, uint32_t verdict)
{
    void *object = NULL;
    if (!is_ordinary(bytes) || verdict == 0) {
        return NULL;
    }
    uint32_t length = length_for(bytes);
    lock();
    for (int index = HOT; index <= SPILL && !object && heap.nested == 0; index++) {
        struct segment *segment = &heap.segments[index];
        if (!admits(segment, length, verdict)) {
            continue;
        }
        if (alignment > heap.padding_bytes + 1) {
            object = spm_segment_take_aligned(segment, length, alignment);
        } else if (!(object = segment_take_quickly(segment, length))) {
            object = spm_segment_take(segment, length);
        }
    }
    unlock();
    return object;
}

__attribute__((noinline)) static void *allocate(size_t bytes, uint32_t verdict)
{
    void *object = take(bytes, 0, verdict);
    return object ? object : spm_hot_setup.malloc(bytes);
}

__attribute__((noinline)) static void *search(size_t bytes, uint32_t verdict,
                                              struct segment *segment, uint32_t length)
{
    void *object = spm_segment_take(segment, length);
    if (object) {
        return object;
    }
    return segment == &heap.segments[HOT] && (verdict & SPM_HOT_SPILLS)
               ? allocate(bytes, SPM_HOT_SPILLS)
               : spm_hot_setup.malloc(bytes);
}

/* With no lock to take, the usual request needs no frame. */
static inline bool is_simple(size_t bytes)
{
    return !spm_heap_lock && is_ordinary(bytes) && heap.nested == 0;
}

static inline void *allocate_in(struct segment *segment, size_t bytes, uint32_t length,
                                uint32_t verdict)
{
    void *object = segment_take_quickly(segment, length);
    return object ? object : search(bytes, verdict, segment, length);
}

void *spm_hot_malloc(size_t bytes, uint32_t verdict)
{
    if (!is_simple(bytes)) {
        return allocate(bytes, verdict);
    }
    uint32_t length = length_for(bytes);
    if (admits(&heap.segments[HOT], length, verdict)) {
        return allocate_in(&heap.segments[HOT], bytes, length, verdict);
    }
    if (admits(&heap.segments[SPILL], length, verdict)) {
        return allocate_in(&heap.segments[SPILL], bytes, length, verdict);
    }
    return spm_hot_setup.malloc(bytes);
}

__attribute__((noinline)) static void give(void *object, struct segment *segment)
{
    lock();
    spm_segment_give(segment, object);
    unlock();
}

static inline void free_in(struct segment *segment, void *object)
{
    if (spm_heap_lock || !segment_give_quickly(segment, object)) {
        give(object, segment);
    }
}

void spm_hot_free(void *object)
{
    if (segment_holds(&heap.segments[HOT], object)) {
        free_in(&heap.segments[HOT], object);
    } else if (segment_holds(&heap.segments[SPILL], object)) {
        free_in(&heap.segments[SPILL], object);
    } else {
        spm_hot_setup.free(object);
    }
}

__attribute__((noinline)) static void *allocate_zeros(size_t count, size_t bytes_each,
                                                      uint32_t verdict)
{
    void *object = take(count * bytes_each, 0, verdict);
    if (object) {
        return memset(object, 0, count * bytes_each);
    }
    nest(1);
    object = spm_hot_setup.calloc(count, bytes_each);
    nest(-1);
    return object;
}

/* For a simple request. Once an input outgrows the segments, all objects come this way. */
__attribute__((noinline)) static void *pass_zeros_on(size_t count, size_t bytes_each)
{
    heap.nested = 1;
    void *object = spm_hot_setup.calloc(count, bytes_each);
    heap.nested = 0;
    return object;
}

void *spm_hot_calloc(size_t count, size_t bytes_each, uint32_t verdict)
{
    size_t bytes;
    void *object;
    if (__builtin_mul_overflow(count, bytes_each, &bytes)) {
        return allocate_zeros(count, bytes_each, 0);
    }
    if (!is_simple(bytes)) {
        return allocate_zeros(count, bytes_each, verdict);
    }
    uint32_t length = length_for(bytes);
    if (admits(&heap.segments[HOT], length, verdict)) {
        object = segment_take_quickly(&heap.segments[HOT], length);
    } else if (admits(&heap.segments[SPILL], length, verdict)) {
        object = segment_take_quickly(&heap.segments[SPILL], length);
    } else {
        return pass_zeros_on(count, bytes_each);
    }
    if (!object) {
        return allocate_zeros(count, bytes_each, verdict);
    }
    /* These are a few whole granules, for which memset takes long to start. */
    for (volatile uint64_t *granule = object; (char *)granule < (char *)object + bytes;) {
        *granule++ = 0;
    }
    return object;
}

void *spm_hot_memalign(size_t alignment, size_t bytes, uint32_t verdict,
                       void *(*normal)(size_t alignment, size_t bytes))
{
    bool is_power = is_ordinary(alignment) && (alignment & (alignment - 1)) == 0;
    void *object = is_power ? take(bytes, alignment, verdict) : NULL;
    if (!object) {
        nest(1);
        object = normal(alignment, bytes);
        nest(-1);
    }
    return object;
}

size_t spm_hot_usable_size(void *object)
{
    const struct segment *segment = segment_of(object);
    return segment ? spm_segment_length_of(segment, object) * SEGMENT_GRANULE
                   : spm_hot_setup.usable_size(object);
}

static bool resize_in_place(struct segment *segment, void *object, size_t bytes, uint32_t verdict)
{
    uint32_t length = length_for(bytes);
    uint32_t old = spm_segment_length_of(segment, object);
    if (length == old) {
        return true;
    }
    lock();
    bool resized = (length < old || admits(segment, length - old, verdict)) &&
                   spm_segment_resize(segment, object, length);
    unlock();
    return resized;
}

void *spm_hot_realloc(void *object, size_t bytes, uint32_t verdict)
{
    struct segment *segment = segment_of(object);
    if (segment && bytes == 0) {
        give(object, segment);
        return NULL;
    }
    if (segment && is_ordinary(bytes) && resize_in_place(segment, object, bytes, verdict)) {
        return object;
    }

    bool can_move = segment || !object || spm_hot_setup.usable_size;
    void *moved = can_move ? take(bytes, 0, verdict) : NULL;
    if (!moved) {
        nest(1);
        moved = spm_hot_setup.realloc(segment ? NULL : object, bytes);
        nest(-1);
        object = segment ? object : NULL;
    }
    if (moved && object) {
        size_t old_bytes = spm_hot_usable_size(object);
        memcpy(moved, object, old_bytes < bytes ? old_bytes : bytes);
        spm_hot_free(object);
    }
    return moved;
}

bool spm_hot_check(void)
{
    lock();
    bool holds = spm_segment_check(&heap.segments[HOT]) && spm_segment_check(&heap.segments[SPILL]);
    unlock();
    return holds;
}
