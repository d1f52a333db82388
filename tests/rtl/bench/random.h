/* The bench's one source of chance: SplitMix64, so that a seed means the same on every host. */
#ifndef TESTS_RTL_BENCH_RANDOM_H
#define TESTS_RTL_BENCH_RANDOM_H

#include <stdbool.h>
#include <stdint.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

/* One of the listed numbers. */
#define ONE_OF(state, ...)                                                                         \
    ((const uint32_t[]){__VA_ARGS__}[below(state, COUNT_OF(((const uint32_t[]){__VA_ARGS__})))])

static inline uint64_t random_bits(uint64_t *state)
{
    uint64_t bits = *state += 0x9e3779b97f4a7c15;

    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return bits ^ bits >> 31;
}

static inline uint32_t below(uint64_t *state, uint32_t limit)
{
    return (random_bits(state) >> 32) * limit >> 32;
}

static inline bool chance(uint64_t *state, unsigned percent)
{
    return below(state, 100) < percent;
}

/* From 0 to `most`, and small far more often than large. */
static inline uint32_t mostly_small(uint64_t *state, uint32_t most)
{
    return below(state, below(state, below(state, most + 1) + 1) + 1);
}

#endif
