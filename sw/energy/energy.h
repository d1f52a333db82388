/* The energy of the data memory system, from the energy.* keys. It is a model: dynamic energy by
 * access counts, with no leakage, no core and no instruction fetch. */
#ifndef SW_ENERGY_ENERGY_H
#define SW_ENERGY_ENERGY_H

#include "spmkit.h"

struct energy {
    double sram_pj;
    double tags_pj;
    double predictor_pj;
    double offchip_pj;
    double total_pj;
};

/* Of one 64-bit access to an on-chip memory of this size. */
double energy_per_access_pj(const spmkit_config *config, double size_bytes);

/* Of 64 bits moved to or from off-chip memory. */
double energy_offchip_pj(const spmkit_config *config);

struct energy energy_of_run(const spmkit_config *config, const spmkit_totals *totals);

#endif
