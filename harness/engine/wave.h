/* What a Verilated engine is to record. The simulation changes it as the core runs. */
#ifndef HARNESS_ENGINE_WAVE_H
#define HARNESS_ENGINE_WAVE_H

#include <stdint.h>

struct wave {
    const char *path;

    /* The cycles [first_cycle, end_cycle) are recorded. */
    uint64_t first_cycle;
    uint64_t end_cycle;

    uint64_t recorded_cycles; /* the engine counts them */
    uint32_t pc;              /* of the C core */

    /* The name of the function at an address, or NULL. */
    const char *(*function_at)(struct wave *wave, uint32_t pc);
};

#endif
