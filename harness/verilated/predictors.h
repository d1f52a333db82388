// The state of a Verilated subsystem's predictors, from the variables that backdoor.vlt names.
#ifndef HARNESS_VERILATED_PREDICTORS_H
#define HARNESS_VERILATED_PREDICTORS_H

#include <string>

#include "harness/config/config.h"
#include "spmkit.h"

class VerilatedContext;

// `instance` is the subsystem's hierarchical name. `state` starts as all zeros.
void read_predictors(VerilatedContext &context, const std::string &instance,
                     const spmkit_config &config, uint32_t address, spmkit_predictors *state);

#endif
