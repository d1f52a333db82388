#include "sw/profile/samples.h"

#include <stdbool.h>
#include <stdlib.h>

#include "sw/cli/message.h"

enum {
    LEAST_CAPACITY = 16384,
    MOST_HEAVY = 1024
};

/* Uneven steps keep the snapshots from falling into step with a loop of the program. */
uint64_t samples_tick(struct samples *samples)
{
    samples->random = samples->random * 747796405U + 2891336453U;
    return samples->tick += 1 + (samples->random >> 31);
}

static bool is_heavy(const struct samples *samples, const struct sample *sample)
{
    return sample->references > samples->references / MOST_HEAVY;
}

static uint64_t snapshots(const struct samples *samples, const struct sample *sample)
{
    return (sample->death >> samples->period_bits) - (sample->birth >> samples->period_bits);
}

static bool is_kept(const struct samples *samples, const struct sample *sample)
{
    return snapshots(samples, sample) != 0 || is_heavy(samples, sample);
}

void samples_thin_out(struct samples *samples)
{
    size_t kept = 0;

    samples->period_bits++;
    for (size_t index = 0; index < samples->count; index++) {
        if (is_kept(samples, &samples->items[index])) {
            samples->items[kept++] = samples->items[index];
        }
    }
    samples->count = kept;
}

void samples_add(struct samples *samples, const struct sample *sample, size_t peak_objects)
{
    samples->references += sample->references;
    while (samples->count == samples->capacity) {
        if (samples->capacity >= LEAST_CAPACITY + 4 * peak_objects) {
            samples_thin_out(samples);
        } else {
            samples->capacity += LEAST_CAPACITY + samples->capacity / 2;
            samples->items =
                allocated(reallocarray(samples->items, samples->capacity, sizeof *sample));
        }
    }
    if (is_kept(samples, sample)) {
        samples->items[samples->count++] = *sample;
    }
}

/* The inverse of its chance to be alive at a snapshot. */
double samples_weight(const struct samples *samples, const struct sample *sample)
{
    uint64_t period = UINT64_C(1) << samples->period_bits;
    uint64_t ticks = sample->death - sample->birth;

    return ticks >= period || is_heavy(samples, sample) ? 1 : (double)period / (double)ticks;
}
