/* Intervals of integers. Their arithmetic saturates. */
#ifndef SW_NEST_INTERVAL_H
#define SW_NEST_INTERVAL_H

#include <stdbool.h>
#include <stdint.h>

/* Far beyond any size, and far from overflow. */
#define UNBOUNDED ((int64_t)1 << 61)

struct interval {
    int64_t low, high;
};

struct interval interval_add(struct interval a, struct interval b);
struct interval interval_multiply(struct interval a, struct interval b);
struct interval interval_join(struct interval a, struct interval b);
bool interval_contains(struct interval outer, struct interval inner);

static inline int64_t smaller(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

static inline int64_t larger(int64_t a, int64_t b)
{
    return a > b ? a : b;
}

/* The divisor is positive. */
static inline int64_t floor_divide(int64_t dividend, int64_t divisor)
{
    return dividend / divisor - (dividend % divisor < 0);
}

#endif
