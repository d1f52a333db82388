/* Seeded random traffic for any engine: accesses, copies, commands and changes of policy, with
 * races between them. */
#ifndef TESTS_MODEL_TRAFFIC_H
#define TESTS_MODEL_TRAFFIC_H

#include "harness/engine/engine.h"

struct traffic_result {
    uint64_t cycles;
    uint64_t digest; /* of every answer */
    uint64_t counters[SPM_COUNTERS];
    spmkit_error failure; /* empty if there was none */
};

/* `settings` is a preset and then KEY=VALUE words. */
bool traffic_load_settings(struct spmkit_config *config, const char *settings, spmkit_error *error);

/* The seed also chooses the memory's timing. */
struct traffic_result traffic_run(const char *engine, const char *settings, uint64_t seed,
                                  unsigned steps, bool every_cycle);

#endif
