/* The Markov library. The table's own checks run only where there is one. */
#include "check.h"

#include <spm_dma.h>
#include <spm_markov.h>

enum {
    BLOCK_BYTES = 1024,
    BLOCKS = 16
};

static _Alignas(BLOCK_BYTES) volatile char data[BLOCKS][BLOCK_BYTES];

static uint32_t evaluations, highest_evaluated;

static const volatile void *noted(uint32_t index)
{
    evaluations++;
    highest_evaluated = index > highest_evaluated ? index : highest_evaluated;
    return data[index % BLOCKS];
}

static void loop_covers(uint32_t training, uint32_t first, uint32_t end)
{
    struct spm_markov_loop loop = SPM_MARKOV_LOOP(training);
    for (int execution = 0; execution < 3; execution++) {
        uint32_t expected = first;
        highest_evaluated = 0;
        SPM_MARKOV_FOR (&loop, i, first, end, noted(i)) {
            CHECK(i == expected++);
        }
        CHECK(expected == (first < end ? end : first));
        CHECK(highest_evaluated == 0 || highest_evaluated < end);
    }
}

static void loops(bool is_tiled)
{
    static const uint32_t counts[] = {0, 1, 2, 17, 300, 1001};
    evaluations = 0;
    for (int test = 0; test < 36; test++) {
        loop_covers(counts[test / 6], 5, 5 + counts[test % 6]);
    }
    loop_covers(10, 9, 3);
    loop_covers(10, UINT32_MAX - 700, UINT32_MAX);
    CHECK((evaluations > 0) == is_tiled);

    for (uint32_t stop = 0; stop < 400; stop += 19) {
        struct spm_markov_loop loop = SPM_MARKOV_LOOP(20);
        for (int execution = 0; execution < 2; execution++) {
            uint32_t even = 0;
            SPM_MARKOV_FOR (&loop, i, 0, 1000, data[0]) {
                if (i == stop) {
                    break;
                }
                if (i % 2) {
                    continue;
                }
                even++;
            }
            CHECK(even == (stop + 1) / 2);
        }
    }
}

static uint32_t distance_at(uint32_t latency_cycles)
{
    struct spm_markov_loop loop = SPM_MARKOV_LOOP(200);
    spm_write(SPM_REG_LATENCY_CYCLES, latency_cycles);
    SPM_MARKOV_FOR (&loop, i, 0, 300, data[0]) {
        __asm__ volatile(".rept 95; nop; .endr");
    }
    return loop.distance_iterations;
}

/* An iteration takes about 100 cycles. */
static void distances(void)
{
    CHECK(distance_at(20) == 1 && distance_at(250) == 3 && distance_at(1050) == 11);
}

static void pause(int iterations)
{
    for (volatile int i = 0; i < iterations; i++) {
    }
}

/* The table drops moves that come faster than it can record them. */
static void move_often(int from, int to, int times)
{
    while (times-- > 0) {
        (void)data[from][0];
        (void)data[to][0];
        pause(4);
    }
}

/* `blocks` has a digit for each block that next() of block 0 must name. */
static bool answers(enum spm_markov_scheme scheme, int threshold, int fanout, const char *blocks)
{
    uintptr_t found[SPM_MARKOV_EDGES];
    CHECK(spm_markov_select(scheme, threshold, fanout) && spm_markov_scheme() == scheme);
    size_t count = spm_markov_next(&data[0][5], found);
    for (size_t i = 0; i < count; i++) {
        if (!blocks[i] || found[i] != (uintptr_t)data[blocks[i] - '0']) {
            return false;
        }
    }
    return !blocks[count];
}

static void schemes(void)
{
    CHECK(spm_markov_register(data, sizeof data) == 0);
    spm_markov_clear();
    move_often(0, 7, 3);
    move_often(0, 3, 6);
    move_often(0, 5, 1);
    spm_markov_mode(0);

    CHECK(answers(SPM_MARKOV_A1, 0, 1, "3"));
    CHECK(answers(SPM_MARKOV_A2, 59, 1, "3") && answers(SPM_MARKOV_A2, 60, 1, ""));
    CHECK(answers(SPM_MARKOV_A3, 0, 2, "37") && answers(SPM_MARKOV_A3, 0, 4, "375"));
    CHECK(answers(SPM_MARKOV_A4, 80, 1, "37") && answers(SPM_MARKOV_A4, 90, 1, "375"));
    CHECK(answers(SPM_MARKOV_OFF, 0, 1, "") && answers(SPM_MARKOV_A1, 0, 1, "3"));
    CHECK(!spm_markov_select(SPM_MARKOV_A1, 101, 1) && !spm_markov_select(SPM_MARKOV_A3, 0, 5));

    spm_flush((void *)data, sizeof data);
    uint64_t useful = spm_counter(SPM_COUNTER_PREFETCHES_USEFUL);
    spm_markov_prefetch(data[0]);
    spm_prefetch(data[9]);
    pause(100);
    move_often(3, 9, 1);
    CHECK(spm_counter(SPM_COUNTER_PREFETCHES_USEFUL) == useful + 2);

    spm_markov_clear();
    CHECK(answers(SPM_MARKOV_A1, 0, 1, ""));
}

static void structures(void)
{
    CHECK(spm_markov_register(data, 0) == -1);
    for (int i = 1; i < SPM_MARKOV_STRUCTURES; i++) {
        CHECK(spm_markov_register(data[i], BLOCK_BYTES) == i);
    }
    CHECK(spm_markov_register(data, 1) == -1);
    spm_markov_unregister(-1);
    spm_markov_unregister(4);
    CHECK(spm_markov_register(data, 1) == 4);
}

int main(void)
{
    loops(false);
    if (spm_has(SPM_FEATURE_MARKOV)) {
        spm_markov_mode(SPM_MODE_LEARN);
        loops(true);
        distances();
        schemes();
        structures();
    } else {
        CHECK(spm_markov_register(data, 1) == -1 && !spm_markov_select(SPM_MARKOV_A1, 50, 1));
    }
    puts("ok");
    return 0;
}
