/* A bounded record of a run's heap objects, from which the use of a hot segment can be replayed.
 *
 * Time is counted in ticks, of which each allocation and each release takes a few. The record keeps
 * the objects that are alive at a multiple of `period`, which doubles whenever it is full, and also
 * the most referenced ones. So it holds whole snapshots of the heap, and every long-lived object.
 */
#ifndef SW_PROFILE_SAMPLES_H
#define SW_PROFILE_SAMPLES_H

#include <stddef.h>
#include <stdint.h>

struct sample {
    uint64_t birth, death;
    uint64_t references;
    uint64_t lifetime_cycles;
    uint32_t size_bytes;
    uint32_t sp;
    uint32_t context;
};

/* All zero is empty. */
struct samples {
    struct sample *items; /* in order of death */
    size_t count, capacity;
    unsigned period_bits;
    uint64_t tick;
    uint32_t random;
    uint64_t references; /* of all objects, kept or not */
};

uint64_t samples_tick(struct samples *samples);

/* The record grows only as far as it must to hold a few times `peak_objects`. */
void samples_add(struct samples *samples, const struct sample *sample, size_t peak_objects);

/* Doubles the period. */
void samples_thin_out(struct samples *samples);

/* How many of the run's objects this one stands for. */
double samples_weight(const struct samples *samples, const struct sample *sample);

#endif
