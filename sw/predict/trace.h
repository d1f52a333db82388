/* The heap objects of one or more runs, few enough to replay hundreds of times. */
#ifndef SW_PREDICT_TRACE_H
#define SW_PREDICT_TRACE_H

#include "sw/predict/code.h"
#include "sw/profile/profile.h"

/* Sums over objects. */
struct tally {
    double objects, references, bytes, byte_cycles;
};

/* It stands for as many of the run's objects as its tally says. */
struct traced_object {
    struct tally tally;
    uint32_t held_bytes; /* of a segment, by them all */
    uint32_t run;

    /* What a predictor can know. The chain ends where the firmware could not follow it. */
    struct chain chain;
    uint32_t size_bytes;
    uint32_t stack_bytes; /* below main's entry */
};

struct event {
    uint32_t object;
    bool is_release;
};

/* All zero is empty. */
struct trace {
    struct traced_object *objects;
    size_t count;
    struct event *events; /* in order, two for each object */
    struct tally total;
    uint32_t runs;
    uint64_t peak_bytes;
    uint64_t references, bytes; /* exact, where the tallies are estimates */
};

/* Adds a finished profile's objects, thinned out to about `most_objects`. */
void trace_add(struct trace *trace, const struct profile *profile, struct code *code,
               size_t most_objects);
void trace_free(struct trace *trace);

void tally_add(struct tally *sum, const struct tally *part, double factor);

/* The part of a segment that an object must leave free for better ones. Its cost is the inverse of
 * its worth, and from the threshold's inverse on it stays out. */
static inline double reserved_part(double threshold, double cost)
{
    return threshold * cost;
}

/* The share of references that a segment gets, with freed space reused. */
double trace_replay(const struct trace *trace, const float *costs, double threshold,
                    double segment_bytes);

#endif
