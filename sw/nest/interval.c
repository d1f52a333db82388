#include "sw/nest/interval.h"

static int64_t saturate(__int128 value)
{
    return value > UNBOUNDED ? UNBOUNDED : value < -UNBOUNDED ? -UNBOUNDED : (int64_t)value;
}

struct interval interval_add(struct interval a, struct interval b)
{
    return (struct interval){
        smaller(a.low, b.low) == -UNBOUNDED ? -UNBOUNDED : saturate(a.low + b.low),
        larger(a.high, b.high) == UNBOUNDED ? UNBOUNDED : saturate(a.high + b.high)};
}

struct interval interval_multiply(struct interval a, struct interval b)
{
    struct interval result = {UNBOUNDED, -UNBOUNDED};

    for (int corner = 0; corner < 4; corner++) {
        int64_t product =
            saturate((__int128)(corner & 1 ? a.low : a.high) * (corner & 2 ? b.low : b.high));

        result = interval_join(result, (struct interval){product, product});
    }
    return result;
}

struct interval interval_join(struct interval a, struct interval b)
{
    return (struct interval){smaller(a.low, b.low), larger(a.high, b.high)};
}

bool interval_contains(struct interval outer, struct interval inner)
{
    return outer.low <= inner.low && inner.high <= outer.high;
}
