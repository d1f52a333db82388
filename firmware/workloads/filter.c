/* A cascade of FIR filters over a recording, one stage at a time. */
#include "support/workload.h"

#include <inttypes.h>
#include <spm_marker.h>
#include <stdio.h>

enum {
    STAGES = 3,
    TAPS = 7,
    TAP_FRACTION_BITS = 10,
    PADDING = TAPS - 1,
    AMPLITUDE = 1 << 14
};

static const uint32_t sample_counts[WORKLOAD_SIZES] = {6000, 32000, 400000};

/* A low-pass filter, a treble boost, and a sharper low-pass filter. */
static const int32_t stage_taps[STAGES][TAPS] = {{16, 96, 240, 320, 240, 96, 16},
                                                 {-12, -40, -180, 1488, -180, -40, -12},
                                                 {-32, 8, 288, 496, 288, 8, -32}};

/* A triangle wave with noise. */
static void record(int32_t *samples, uint32_t count)
{
    uint32_t random = 1;
    for (uint32_t i = 0; i < count; i++) {
        int32_t phase = (int32_t)(i * 300 % (2 * AMPLITUDE));
        int32_t wave = phase < AMPLITUDE ? phase : 2 * AMPLITUDE - phase;
        samples[i] = wave + workload_random_offset(&random, AMPLITUDE / 8);
    }
}

/* The full convolution: `count` samples, with zeros on both sides, give count + PADDING. Returns
 * whether its sum is the input's sum times the taps' sum, as it must be, modulo 2^32. */
static bool convolve(const int32_t *restrict taps, const int32_t *restrict input,
                     int32_t *restrict output, uint32_t count)
{
    uint32_t input_sum = 0;
    uint32_t output_sum = 0;
    for (uint32_t i = 0; i < count + PADDING; i++) {
        const int32_t *newest = &input[i];
        int32_t sum = 0;
#pragma GCC unroll 7
        for (int tap = 0; tap < TAPS; tap++) {
            sum += taps[tap] * newest[-tap];
        }
        output[i] = sum >> TAP_FRACTION_BITS;
        input_sum += (uint32_t)*newest;
        output_sum += (uint32_t)sum;
    }

    uint32_t gain = 0;
    for (int tap = 0; tap < TAPS; tap++) {
        gain += (uint32_t)taps[tap];
    }
    return output_sum == input_sum * gain;
}

int main(int argc, char **argv)
{
    uint32_t count = sample_counts[workload_start("filter", argc, argv, NULL)];
    uint32_t room = PADDING + count + STAGES * PADDING;
    int32_t *buffers[2];
    for (int i = 0; i < 2; i++) {
        buffers[i] = workload_allocate(room, sizeof(int32_t));
    }
    record(buffers[0] + PADDING, count);
    printf("filter: %" PRIu32 " samples, %d stages of %d taps\n", count, STAGES, TAPS);

    spm_region_begin();
    bool correct = true;
    for (int stage = 0; stage < STAGES; stage++, count += PADDING) {
        correct &= convolve(stage_taps[stage], buffers[stage % 2] + PADDING,
                            buffers[1 - stage % 2] + PADDING, count);
    }
    spm_region_end();

    uint32_t checksum = 0;
    for (uint32_t i = 0; i < count; i++) {
        checksum = workload_fold(checksum, (uint32_t)buffers[STAGES % 2][PADDING + i]);
    }
    return workload_finish(checksum, correct);
}
