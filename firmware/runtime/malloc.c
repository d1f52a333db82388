/* The heap, in constant time. picolibc's allocator walks every free block on each call and clears
 * all that it hands out, which would swamp the accesses that users came to measure.
 *
 * A chunk is a header word and its payload. A free one holds its list's links, and repeats its size
 * in its last word, so that both neighbours can merge with it. The heap ends in an empty header. */
#include "runtime.h"
#include "spm_hot.h"

#include <errno.h>
#include <malloc.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#pragma weak spm_heap_lock
#pragma weak spm_heap_unlock

struct chunk {
    uint32_t header; /* its size, and the two flags */
    struct chunk *next, **link;
};

enum {
    FREE = 1,
    AFTER_FREE = 2,
    HEADER_BYTES = sizeof(uint32_t),
    ALIGNMENT = 8,
    LEAST_BYTES = 16,
    MOST_BYTES = 0x7fff0000,

    /* Below this size a bin holds chunks of one size; from it, of one power of two. */
    EXACT_BINS = 32,
    EXACT_BYTES = EXACT_BINS * ALIGNMENT,
    BINS = 2 * EXACT_BINS,
    MOST_TRIES = 16
};

static struct chunk *bins[BINS];
static uint32_t occupied[BINS / 32]; /* a bit for each bin that may hold a chunk */
static struct chunk *heap_end;
static size_t heap_bytes;

static inline void lock(void)
{
    if (spm_heap_lock) {
        spm_heap_lock();
    }
}

static inline void *unlocked(void *result)
{
    if (spm_heap_unlock) {
        spm_heap_unlock();
    }
    return result;
}

static inline uint32_t size_of(const struct chunk *chunk)
{
    return chunk->header & -ALIGNMENT;
}

static inline struct chunk *chunk_at(void *address, ptrdiff_t offset)
{
    return (struct chunk *)((char *)address + offset);
}

static inline uint32_t bin_of(uint32_t size)
{
    return size < EXACT_BYTES ? size / ALIGNMENT : BINS - 1 - (uint32_t)__builtin_clz(size);
}

static inline void unlist(struct chunk *chunk)
{
    *chunk->link = chunk->next;
    if (chunk->next) {
        chunk->next->link = chunk->link;
    }
}

/* Frees `size` bytes that follow a chunk in use. */
static void release(struct chunk *chunk, uint32_t size)
{
    struct chunk *after = chunk_at(chunk, size);
    if (after->header & FREE) {
        unlist(after);
        size += size_of(after);
        after = chunk_at(chunk, size);
    } else {
        after->header |= AFTER_FREE;
    }
    ((uint32_t *)after)[-1] = size;

    uint32_t bin = bin_of(size);
    *chunk = (struct chunk){size | FREE, bins[bin], &bins[bin]};
    if (chunk->next) {
        chunk->next->link = &chunk->next;
    }
    bins[bin] = chunk;
    occupied[bin / 32] |= 1u << bin % 32;
}

/* Cuts a chunk in use down to `size`, if the rest makes a chunk. */
static inline void *trim(struct chunk *chunk, uint32_t size)
{
    uint32_t spare = size_of(chunk) - size;
    if (spare >= LEAST_BYTES) {
        chunk->header -= spare;
        release(chunk_at(chunk, size), spare);
    }
    return &chunk->next;
}

static inline struct chunk *take(struct chunk *chunk)
{
    unlist(chunk);
    chunk->header &= ~FREE;
    chunk_at(chunk, size_of(chunk))->header &= ~AFTER_FREE;
    return chunk;
}

static inline struct chunk *first_fit(uint32_t bin, uint32_t size, uint32_t tries)
{
    for (struct chunk *chunk = bins[bin]; chunk && tries > 0; chunk = chunk->next, tries--) {
        if (size_of(chunk) >= size) {
            return take(chunk);
        }
    }
    return NULL;
}

static inline struct chunk *from_larger_bin(uint32_t bin)
{
    for (uint32_t word = bin / 32, larger = -2u << bin % 32; word < BINS / 32; word++) {
        while (occupied[word] & larger) {
            uint32_t bit = __builtin_ctz(occupied[word] & larger);
            if (bins[32 * word + bit]) {
                return take(bins[32 * word + bit]);
            }
            occupied[word] &= ~(1u << bit);
        }
        larger = UINT32_MAX;
    }
    return NULL;
}

/* Lengthens the heap's last chunk, which may be its empty end, to `size`. Fails if the program has
 * called sbrk itself since, and then starts a new stretch of heap. */
static bool extend(struct chunk *last, uint32_t size)
{
    uint32_t added = size - size_of(last);
    char *memory = sbrk(added);
    if (memory == (char *)-1) {
        return false;
    }
    if (memory != (char *)heap_end + HEADER_BYTES) {
        sbrk(-(ptrdiff_t)added);
        heap_end = NULL;
        return false;
    }
    heap_bytes += added;
    last->header += added;
    heap_end = chunk_at(last, size);
    heap_end->header = 0;
    return true;
}

static struct chunk *from_new_memory(uint32_t size)
{
    struct chunk *last = heap_end;
    if (last && (last->header & AFTER_FREE)) {
        last = take(chunk_at(last, -(ptrdiff_t)((uint32_t *)last)[-1]));
    }
    if (last && (size_of(last) >= size || extend(last, size))) {
        return last;
    }
    if (last && size_of(last) != 0) {
        release(last, size_of(last));
    }
    if (heap_end) {
        return NULL;
    }

    uint32_t padding = -((uintptr_t)sbrk(0) + HEADER_BYTES) % ALIGNMENT;
    char *memory = sbrk(padding + size + HEADER_BYTES);
    if (memory == (char *)-1) {
        return NULL;
    }
    heap_bytes += size;
    last = chunk_at(memory, padding);
    last->header = size;
    heap_end = chunk_at(last, size);
    heap_end->header = 0;
    return last;
}

static inline uint32_t chunk_bytes(size_t payload_bytes)
{
    uint32_t size = (payload_bytes + HEADER_BYTES + ALIGNMENT - 1) & -ALIGNMENT;
    return size < LEAST_BYTES ? LEAST_BYTES : size;
}

static void *no_memory(void)
{
    errno = ENOMEM;
    return NULL;
}

__attribute__((noinline)) static void *search(size_t bytes)
{
    if (bytes > MOST_BYTES) {
        return no_memory();
    }
    uint32_t size = chunk_bytes(bytes);
    uint32_t bin = bin_of(size);
    struct chunk *chunk = first_fit(bin, size, MOST_TRIES);
    chunk = chunk ? chunk : from_larger_bin(bin);
    chunk = chunk ? chunk : from_new_memory(size);
    chunk = chunk ? chunk : first_fit(bin, size, UINT32_MAX);
    return chunk ? trim(chunk, size) : no_memory();
}

__attribute__((noinline)) static void *search_locked(size_t bytes)
{
    lock();
    return unlocked(search(bytes));
}

static void *allocate(size_t bytes)
{
    if (spm_heap_lock) {
        return search_locked(bytes);
    }
    struct chunk *exact = bytes <= EXACT_BYTES - ALIGNMENT - HEADER_BYTES
                              ? bins[chunk_bytes(bytes) / ALIGNMENT]
                              : NULL;
    return exact ? &take(exact)->next : search(bytes);
}

REPLACEABLE void *malloc(size_t bytes) __attribute__((alias("allocate")));

static void give_back(void *memory)
{
    struct chunk *chunk = chunk_at(memory, -HEADER_BYTES);
    if (chunk->header & FREE) {
        static const char message[] = "free: this block is already free\n";
        write(STDERR_FILENO, message, sizeof message - 1);
        abort();
    }
    uint32_t size = size_of(chunk);
    if (chunk->header & AFTER_FREE) {
        uint32_t before = ((uint32_t *)chunk)[-1];
        chunk->header = FREE;
        chunk = chunk_at(chunk, -(ptrdiff_t)before);
        unlist(chunk);
        size += before;
    }
    release(chunk, size);
}

__attribute__((noinline)) static void give_back_locked(void *memory)
{
    lock();
    give_back(memory);
    unlocked(NULL);
}

REPLACEABLE void free(void *memory)
{
    if (memory) {
        spm_heap_lock ? give_back_locked(memory) : give_back(memory);
    }
}

REPLACEABLE void *calloc(size_t count, size_t bytes_each)
{
    size_t bytes;
    if (__builtin_mul_overflow(count, bytes_each, &bytes)) {
        return no_memory();
    }
    /* As under an operating system, memory that was never handed out needs no clearing. A
     * program's own malloc, or another task, may have written to it. */
    uintptr_t untouched = spm_heap_untouched;
    void *memory = malloc(bytes);
    bool is_new = malloc == allocate && !spm_heap_lock && (uintptr_t)memory >= untouched &&
                  (uintptr_t)memory < spm_heap_untouched;
    return !memory || is_new ? memory : memset(memory, 0, bytes);
}

REPLACEABLE size_t malloc_usable_size(void *memory)
{
    return memory ? size_of(chunk_at(memory, -HEADER_BYTES)) - HEADER_BYTES : 0;
}

REPLACEABLE void *realloc(void *memory, size_t bytes)
{
    if (!memory || bytes > MOST_BYTES) {
        return malloc(bytes);
    }
    if (bytes == 0) {
        free(memory);
        return NULL;
    }
    uint32_t size = chunk_bytes(bytes);
    struct chunk *chunk = chunk_at(memory, -HEADER_BYTES);
    lock();
    struct chunk *after = chunk_at(chunk, size_of(chunk));
    if ((after->header & FREE) &&
        (size_of(chunk) + size_of(after) >= size || chunk_at(after, size_of(after)) == heap_end)) {
        chunk->header += size_of(take(after));
    }
    if (size_of(chunk) >= size ||
        (chunk_at(chunk, size_of(chunk)) == heap_end && extend(chunk, size))) {
        return unlocked(trim(chunk, size));
    }
    unlocked(NULL);
    void *moved = malloc(bytes);
    if (moved) {
        memcpy(moved, memory, size_of(chunk) - HEADER_BYTES);
        free(memory);
    }
    return moved;
}

REPLACEABLE void *memalign(size_t alignment, size_t bytes)
{
    if (alignment & (alignment - 1)) {
        errno = EINVAL;
        return NULL;
    }
    if (alignment <= ALIGNMENT || bytes > MOST_BYTES) {
        return malloc(bytes);
    }
    char *memory = allocate(chunk_bytes(bytes) + alignment + LEAST_BYTES);
    if (!memory) {
        return NULL;
    }
    uint32_t skipped = -(uintptr_t)memory & (alignment - 1);
    struct chunk *chunk = chunk_at(memory, -HEADER_BYTES);
    lock();
    if (skipped != 0) {
        skipped += skipped < LEAST_BYTES ? alignment : 0;
        struct chunk *front = chunk;
        chunk = chunk_at(front, skipped);
        chunk->header = size_of(front) - skipped;
        release(front, skipped);
    }
    return unlocked(trim(chunk, chunk_bytes(bytes)));
}

REPLACEABLE void *aligned_alloc(size_t alignment, size_t bytes)
{
    return memalign(alignment, bytes);
}

REPLACEABLE struct mallinfo mallinfo(void)
{
    struct mallinfo usage = {.arena = heap_bytes};
    lock();
    for (int bin = 0; bin < BINS; bin++) {
        for (const struct chunk *chunk = bins[bin]; chunk; chunk = chunk->next) {
            usage.ordblks++;
            usage.fordblks += size_of(chunk);
        }
    }
    unlocked(NULL);
    usage.uordblks = usage.arena - usage.fordblks;
    return usage;
}
