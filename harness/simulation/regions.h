/* Turns the firmware's markers into statistics. Markers of one kind may nest, and a span that is
 * still open counts up to now. */
#ifndef HARNESS_SIMULATION_REGIONS_H
#define HARNESS_SIMULATION_REGIONS_H

#include "harness/simulation/machine.h"

struct stopwatch {
    uint64_t depth;
    uint64_t start_cycle;
    uint64_t cycles; /* of the spans that have ended */
};

/* Starts as all zeros. */
struct regions {
    struct stopwatch training;
    struct stopwatch prefetch;
    bool entered;
    uint64_t depth;
    spmkit_totals at_start; /* of the open region of interest */
    spmkit_totals ended;    /* summed over those that have ended */
};

void regions_mark(struct regions *regions, struct machine *machine, uint64_t cycle, int marker);
void regions_read(const struct regions *regions, struct machine *machine,
                  spmkit_statistics *statistics);

#endif
