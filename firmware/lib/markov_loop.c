/* The training part of a Markov loop, which times the loop and sizes its tiles. */
#include "spm_markov.h"

enum {
    /* Starting a tile takes about 25 cycles. Over one fetch's time that costs more than it wins. */
    FETCHES_IN_A_TILE = 4
};

static uint32_t misses(void)
{
    return spm_read(SPM_REG_COUNTER + SPM_COUNTER_MISSES * sizeof(uint64_t));
}

static void plan_tiles(struct spm_markov_loop *loop)
{
    uint32_t iteration_cycles = loop->timed_cycles / loop->timed_iterations + 1;
    loop->distance_iterations = spm_read(SPM_REG_LATENCY_CYCLES) / iteration_cycles + 1;

    /* More than a tile for each miss would ask for the same blocks again. */
    uint32_t least = FETCHES_IN_A_TILE * loop->distance_iterations;
    uint32_t between_misses = loop->timed_iterations / (loop->timed_misses + 1);
    loop->tile_iterations = between_misses > least ? between_misses : least;
}

/* A table that follows the core makes these prefetches itself, and more, at no cost. */
static bool needs_tiles(void)
{
    return spm_markov_scheme() != SPM_MARKOV_OFF &&
           !(spm_read(SPM_REG_MARKOV_MODE) & SPM_MODE_FOLLOW);
}

uint32_t spm_markov_train(struct spm_markov_loop *loop, uint32_t index, uint32_t end)
{
    if (!needs_tiles()) {
        *loop = SPM_MARKOV_LOOP(0);
        return end;
    }
    SPM_MARK(SPM_MARKER_TRAINING_BEGIN);
    if (loop->running_iterations) {
        loop->timed_cycles += spm_cycles_low() - loop->start_cycle;
        loop->timed_misses += misses() - loop->start_misses;
        loop->timed_iterations += loop->running_iterations;
    }
    uint32_t left = index < end ? end - index : 0;
    loop->running_iterations = left < loop->training_left ? left : loop->training_left;
    if (loop->training_left == 0) {
        plan_tiles(loop);
    }
    loop->training_left -= loop->running_iterations;
    loop->start_misses = misses();
    loop->start_cycle = spm_cycles_low();
    SPM_MARK(SPM_MARKER_TRAINING_END);
    return index + loop->running_iterations;
}
