#include "spm_segment.h"

#include <stdlib.h>

struct free_chunk {
    struct free_chunk *next, **link;
};

enum {
    /* A tag is this flag and a length. From LONG on, the length is in the nearest whole word of
     * the chunk's other tags. */
    FREE = 0x80,
    LONG = 0x7f,

    /* Below this length a bin holds chunks of one length; from it, of one power of two. */
    EXACT_LENGTH = 16,
    MOST_TRIES = 8,

    /* A chunk of ample length serves a batch of small objects with one search. */
    BATCH_LENGTH = 48,
    AMPLE_LENGTH = 512
};

typedef uint32_t __attribute__((may_alias)) tag_word;

static inline tag_word *word_after(uint8_t *tags, uint32_t first)
{
    return (tag_word *)(tags + ((first + 4) & ~3u));
}

static inline tag_word *word_before(uint8_t *tags, uint32_t last)
{
    return (tag_word *)(tags + ((last - 4) & ~3u));
}

static inline uint32_t length_at(uint8_t *tags, uint32_t first)
{
    uint32_t length = tags[first] & LONG;
    return length < LONG ? length : *word_after(tags, first);
}

static inline uint32_t length_up_to(uint8_t *tags, uint32_t last)
{
    uint32_t length = tags[last] & LONG;
    return length < LONG ? length : *word_before(tags, last);
}

static inline void set_tags(uint8_t *tags, uint32_t first, uint32_t length, uint32_t flag)
{
    uint32_t last = first + length - 1;
    tags[first] = tags[last] = flag | (length < LONG ? length : LONG);
    if (length >= LONG) {
        *word_after(tags, first) = *word_before(tags, last) = length;
    }
}

static inline uint32_t bin_of(uint32_t length)
{
    if (length < EXACT_LENGTH) {
        return length;
    }
    uint32_t bin = EXACT_LENGTH;
    for (length /= EXACT_LENGTH; length >= 16; length /= 16) {
        bin += 4;
    }
    bin += 0xffffaa50u >> 2 * length & 3;
    return bin < SEGMENT_BINS ? bin : SEGMENT_BINS - 1;
}

static inline struct free_chunk *chunk_at(const struct segment *segment, uint32_t first)
{
    return (struct free_chunk *)(segment->memory + first * SEGMENT_GRANULE);
}

static inline void unlist(struct segment *segment, struct free_chunk *chunk)
{
    uintptr_t bin = ((uintptr_t)chunk->link - (uintptr_t)segment->bins) / sizeof(void *);
    *chunk->link = chunk->next;
    if (chunk->next) {
        chunk->next->link = chunk->link;
    } else if (bin < SEGMENT_BINS) {
        segment->occupied &= ~(1u << bin);
    }
}

static inline void list(struct segment *segment, uint32_t first, uint32_t length)
{
    uint32_t bin = bin_of(length);
    struct free_chunk *chunk = chunk_at(segment, first);
    *chunk = (struct free_chunk){segment->bins[bin], &segment->bins[bin]};
    if (chunk->next) {
        chunk->next->link = &chunk->next;
    }
    segment->bins[bin] = chunk;
    segment->occupied |= 1u << bin;
    set_tags(segment->tags, first, length, FREE);
}

static void merge(struct segment *segment, uint32_t first, uint32_t length)
{
    uint8_t *tags = segment->tags;
    if (tags[first + length] & FREE) {
        unlist(segment, chunk_at(segment, first + length));
        length += length_at(tags, first + length);
    }
    if ((tags + first)[-1] & FREE) {
        uint32_t before = length_up_to(tags, first - 1);
        tags[first] = FREE;
        first -= before;
        length += before;
        unlist(segment, chunk_at(segment, first));
    }
    list(segment, first, length);
}

void spm_segment_init(struct segment *segment, const struct spm_hot_memory *memory)
{
    *segment = (struct segment){.memory = memory->memory,
                                .bytes = memory->bytes,
                                .length = memory->bytes / SEGMENT_GRANULE};
    if (segment->length != 0) {
        segment->tags = memory->tags + SPM_HOT_EXTRA_TAGS / 2;
        segment->tags[-1] = segment->tags[segment->length] = 0;
        list(segment, 0, segment->length);
    }
}

static void merge_quick_lists(struct segment *segment)
{
    for (uint32_t length = 1; length <= SEGMENT_QUICK_LENGTH; length++) {
        while (segment->quick[length]) {
            struct quick_chunk *chunk = segment->quick[length];
            segment->quick[length] = chunk->next;
            chunk->mark = NULL;
            merge(segment, segment_granule_of(segment, chunk), length);
        }
    }
    segment->has_quick = false;
}

/* The core has no instruction for this, and libgcc's function needs a table. */
static inline uint32_t lowest_bit(uint32_t bits)
{
    uint32_t bit = 0;
    for (; (bits & 0xf) == 0; bits >>= 4) {
        bit += 4;
    }
    return bit + (0x12131210u >> (bits & 0xf) * 2 & 3);
}

static inline struct free_chunk *find(const struct segment *segment, uint32_t length)
{
    uint32_t bin = bin_of(length);
    struct free_chunk *chunk = segment->bins[bin];
    for (int tries = MOST_TRIES; chunk && tries > 0; chunk = chunk->next, tries--) {
        if (length_at(segment->tags, segment_granule_of(segment, chunk)) >= length) {
            return chunk;
        }
    }
    uint32_t larger = segment->occupied & -2u << bin;
    return larger ? segment->bins[lowest_bit(larger)] : NULL;
}

/* Puts a few objects of this length on its quick list, from `end` down. Returns their start. */
static inline uint32_t prepare_batch(struct segment *segment, uint32_t end, uint32_t length)
{
    struct quick_chunk **head = &segment->quick[length];
    struct quick_chunk **link = head;
    struct quick_chunk *rest = *head;
    uint8_t *tags = segment->tags;
    for (uint32_t least = end - BATCH_LENGTH + length; end >= least; link = &(*link)->next) {
        end -= length;
        tags[end] = tags[end + length - 1] = length;
        *link = (struct quick_chunk *)chunk_at(segment, end);
        (*link)->mark = head;
    }
    *link = rest;
    segment->has_quick = true;
    return end;
}

/* Large objects come from a chunk's start, where they can grow, and small ones from its end, so
 * that few of them split the room that large ones leave. */
void *spm_segment_take(struct segment *segment, uint32_t length)
{
    struct free_chunk *chunk;
    while (!(chunk = find(segment, length))) {
        if (!segment->has_quick) {
            return NULL;
        }
        merge_quick_lists(segment);
    }
    uint32_t first = segment_granule_of(segment, chunk);
    uint32_t end = first + length_at(segment->tags, first);
    uint32_t taken = length > SEGMENT_QUICK_LENGTH ? first : end - length;
    unlist(segment, chunk);
    set_tags(segment->tags, taken, length, 0);
    segment->used += length;
    if (length > SEGMENT_QUICK_LENGTH) {
        first += length;
    } else {
        end = end - first >= AMPLE_LENGTH ? prepare_batch(segment, taken, length) : taken;
    }
    if (first != end) {
        list(segment, first, end - first);
    }
    return chunk_at(segment, taken);
}

void *spm_segment_take_aligned(struct segment *segment, uint32_t length, size_t alignment)
{
    uint32_t padded = length + alignment / SEGMENT_GRANULE;
    char *memory = padded <= segment->length ? spm_segment_take(segment, padded) : NULL;
    if (!memory) {
        return NULL;
    }
    uint32_t first = segment_granule_of(segment, memory);
    uint32_t skipped = (-(uintptr_t)memory & (alignment - 1)) / SEGMENT_GRANULE;
    if (skipped != 0) {
        set_tags(segment->tags, first + skipped, padded - skipped, 0);
        segment->used -= skipped;
        merge(segment, first, skipped);
        memory += skipped * SEGMENT_GRANULE;
    }
    spm_segment_resize(segment, memory, length);
    return memory;
}

uint32_t spm_segment_length_of(const struct segment *segment, const void *object)
{
    return length_at(segment->tags, segment_granule_of(segment, object));
}

void spm_segment_give(struct segment *segment, void *object)
{
    uint32_t first = segment_granule_of(segment, object);
    if (segment->tags[first] & FREE) {
        abort();
    }
    if (segment_give_quickly(segment, object)) {
        return;
    }
    uint32_t length = length_at(segment->tags, first);
    if (length > SEGMENT_QUICK_LENGTH) {
        segment->used -= length;
        merge(segment, first, length);
        return;
    }
    /* It bears the mark of its quick list, perhaps by chance. */
    for (struct quick_chunk *chunk = segment->quick[length]; chunk; chunk = chunk->next) {
        if (chunk == object) {
            abort();
        }
    }
    segment_push(segment, object, length);
}

bool spm_segment_resize(struct segment *segment, void *object, uint32_t length)
{
    uint8_t *tags = segment->tags;
    uint32_t first = segment_granule_of(segment, object);
    uint32_t old = length_at(tags, first);
    uint32_t room = old;
    if (length > old) {
        room += tags[first + old] & FREE ? length_at(tags, first + old) : 0;
        if (room < length) {
            return false;
        }
        unlist(segment, chunk_at(segment, first + old));
    }
    set_tags(tags, first, length, 0);
    segment->used += length - old;
    if (room > length) {
        merge(segment, first + length, room - length);
    }
    return true;
}

/* The granules on the lists, or more than the segment has if one is damaged. */
static uint32_t listed_length(const struct segment *segment, uint32_t *quick_length)
{
    uint32_t sum = 0;
    for (uint32_t bin = 0; bin < SEGMENT_BINS; bin++) {
        struct free_chunk *const *link = &segment->bins[bin];
        if ((*link != NULL) != (segment->occupied >> bin & 1)) {
            return UINT32_MAX;
        }
        for (; *link && sum <= segment->length; link = &(*link)->next) {
            if (!segment_holds(segment, *link) || (*link)->link != link ||
                !(segment->tags[segment_granule_of(segment, *link)] & FREE) ||
                bin_of(spm_segment_length_of(segment, *link)) != bin) {
                return UINT32_MAX;
            }
            sum += spm_segment_length_of(segment, *link);
        }
    }
    for (uint32_t length = 1; length <= SEGMENT_QUICK_LENGTH; length++) {
        const struct quick_chunk *chunk = segment->quick[length];
        for (; chunk && *quick_length <= segment->length; chunk = chunk->next) {
            if (!segment->has_quick || !segment_holds(segment, chunk) ||
                segment->tags[segment_granule_of(segment, chunk)] != length) {
                return UINT32_MAX;
            }
            *quick_length += length;
        }
    }
    return sum;
}

bool spm_segment_check(const struct segment *segment)
{
    uint8_t *tags = segment->tags;
    uint32_t free_length = 0;
    uint32_t quick_length = 0;
    for (uint32_t first = 0, length; first < segment->length; first += length) {
        length = length_at(tags, first);
        if (length == 0 || length > segment->length - first ||
            tags[first + length - 1] != tags[first] ||
            length_up_to(tags, first + length - 1) != length ||
            (tags[first] & tags[first + length] & FREE)) {
            return false;
        }
        free_length += tags[first] & FREE ? length : 0;
    }
    return listed_length(segment, &quick_length) == free_length &&
           segment->used + quick_length + free_length == segment->length;
}
