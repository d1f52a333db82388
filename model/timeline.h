/* When each of a series of things ends, given that they end in the order in which they began. */
#ifndef MODEL_TIMELINE_H
#define MODEL_TIMELINE_H

#include "model/types.h"

enum {
    TIMELINE_LENGTH = 128 /* more than are ever under way */
};

struct timeline {
    uint32_t count;
    uint64_t over_cycle[TIMELINE_LENGTH]; /* the first in which it is no longer under way */
};

static inline void timeline_add(struct timeline *timeline, uint64_t over_cycle)
{
    timeline->over_cycle[timeline->count++ % TIMELINE_LENGTH] = over_cycle;
}

/* The first cycle in which fewer than `limit` are under way. */
static inline uint64_t timeline_below(const struct timeline *timeline, uint32_t limit)
{
    return timeline->over_cycle[(timeline->count - limit) % TIMELINE_LENGTH];
}

static inline uint32_t timeline_under_way(const struct timeline *timeline, uint64_t cycle)
{
    uint32_t count = 0;

    while (timeline_below(timeline, count + 1) > cycle) {
        count++;
    }
    return count;
}

/* The next cycle after this one in which one fewer is under way. */
static inline uint64_t timeline_next(const struct timeline *timeline, uint64_t cycle)
{
    uint32_t count = timeline_under_way(timeline, cycle);

    return count == 0 ? NEVER : timeline_below(timeline, count);
}

#endif
