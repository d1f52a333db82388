/* The `soc` engine: Ibex and the subsystem, both Verilated. */
#ifndef HARNESS_SOC_SOC_H
#define HARNESS_SOC_SOC_H

#include "harness/simulation/machine.h"

struct machine *soc_machine_create(const struct machine_options *options, spmkit_error *error);

#endif
