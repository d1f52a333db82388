/* memset, memcpy and memmove by words. picolibc's go by bytes, at 7 to 10 cycles each, which would
 * hide the memory time that users came to measure. */
#include "runtime.h"

#include <string.h>

typedef uint32_t __attribute__((may_alias)) word;

enum {
    WORD_BYTES = sizeof(word),
    RUN_WORDS = 8,
    RUN_BYTES = RUN_WORDS * WORD_BYTES
};

static bool is_aligned(const void *address)
{
    return (uintptr_t)address % WORD_BYTES == 0;
}

REPLACEABLE void *memset(void *destination, int value, size_t count)
{
    unsigned char *to = destination;
    unsigned char *end = to + count;
    while (to != end && !is_aligned(to)) {
        *to++ = (unsigned char)value;
    }
    word pattern = (unsigned char)value * 0x01010101u;
    for (; (size_t)(end - to) >= RUN_BYTES; to += RUN_BYTES) {
#pragma GCC unroll 8
        for (int i = 0; i < RUN_WORDS; i++) {
            ((word *)to)[i] = pattern;
        }
    }
    for (; (size_t)(end - to) >= WORD_BYTES; to += WORD_BYTES) {
        *(word *)to = pattern;
    }
    while (to != end) {
        *to++ = (unsigned char)value;
    }
    return destination;
}

/* Safe for ranges that overlap if the destination is the lower. */
static void *copy_upwards(void *destination, const void *source, size_t count)
{
    unsigned char *to = destination;
    unsigned char *end = to + count;
    const unsigned char *from = source;
    if (((uintptr_t)to ^ (uintptr_t)from) % WORD_BYTES == 0) {
        while (to != end && !is_aligned(to)) {
            *to++ = *from++;
        }
        for (; (size_t)(end - to) >= RUN_BYTES; to += RUN_BYTES, from += RUN_BYTES) {
#pragma GCC unroll 8
            for (int i = 0; i < RUN_WORDS; i++) {
                ((word *)to)[i] = ((const word *)from)[i];
            }
        }
        for (; (size_t)(end - to) >= WORD_BYTES; to += WORD_BYTES, from += WORD_BYTES) {
            *(word *)to = *(const word *)from;
        }
    }
    while (to != end) {
        *to++ = *from++;
    }
    return destination;
}

REPLACEABLE void *memcpy(void *restrict destination, const void *restrict source, size_t count)
{
    return copy_upwards(destination, source, count);
}

REPLACEABLE void *memmove(void *destination, const void *source, size_t count)
{
    if ((uintptr_t)destination - (uintptr_t)source >= count) {
        return copy_upwards(destination, source, count);
    }
    unsigned char *first = destination;
    unsigned char *to = first + count;
    const unsigned char *from = (const unsigned char *)source + count;
    if (((uintptr_t)to ^ (uintptr_t)from) % WORD_BYTES == 0) {
        while (to != first && !is_aligned(to)) {
            *--to = *--from;
        }
        while ((size_t)(to - first) >= WORD_BYTES) {
            to -= WORD_BYTES;
            from -= WORD_BYTES;
            *(word *)to = *(const word *)from;
        }
    }
    while (to != first) {
        *--to = *--from;
    }
    return destination;
}
