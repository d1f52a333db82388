/* The training part of a Markov loop, which times the loop and sizes its tiles. */
#include "spm_markov.h"

static void plan_tiles(struct spm_markov_loop *loop)
{
    uint32_t iteration_cycles = loop->timed_cycles / loop->timed_iterations + 1;
    uint32_t fetch_cycles = spm_read(SPM_REG_LATENCY_CYCLES);
    loop->distance_iterations = fetch_cycles / iteration_cycles + 1;
    loop->tile_iterations = loop->distance_iterations * 8;
}

uint32_t spm_markov_train(struct spm_markov_loop *loop, uint32_t index, uint32_t end)
{
    if (spm_markov_scheme() == SPM_MARKOV_OFF) {
        *loop = SPM_MARKOV_LOOP(0);
        return end;
    }
    SPM_MARK(SPM_MARKER_TRAINING_BEGIN);
    if (loop->running_iterations) {
        loop->timed_cycles += spm_cycles_low() - loop->start_cycle;
        loop->timed_iterations += loop->running_iterations;
    }
    uint32_t left = index < end ? end - index : 0;
    loop->running_iterations = left < loop->training_left ? left : loop->training_left;
    if (loop->training_left == 0) {
        plan_tiles(loop);
    }
    loop->training_left -= loop->running_iterations;
    loop->start_cycle = spm_cycles_low();
    SPM_MARK(SPM_MARKER_TRAINING_END);
    return index + loop->running_iterations;
}
