/* Programs that wait: the core skips to the interrupt, or says that none can come. */
#ifndef HARNESS_CORE_IDLE_H
#define HARNESS_CORE_IDLE_H

#include "harness/core/op.h"

struct core;

/* Finds loops that poll memory which nothing will change. After a long period with no effects, it
 * steps the program, and looks for the same registers at the same instruction again. */
struct idle_watch {
    uint64_t effects; /* events that the engine's counters may miss, such as a device's answer */
    uint64_t look_cycle;
    uint64_t latest_activity;
    unsigned steps_left;
    uint32_t pc;
    uint32_t x[REGISTER_SINK];
};

/* Call it once `look_cycle` has come. */
void idle_look(struct core *core);

/* Runs a jump to itself, as often as fits before the deadline. */
void idle_spin(struct core *core);

/* Runs wfi. While the core is asleep, idle_sleep runs instead of instructions. */
void idle_fall_asleep(struct core *core);
void idle_sleep(struct core *core, uint64_t until_cycle);

#endif
