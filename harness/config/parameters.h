/* The parameters of spm_subsystem that a configuration decides. CounterBits is the caller's. */
#ifndef HARNESS_CONFIG_PARAMETERS_H
#define HARNESS_CONFIG_PARAMETERS_H

#include <stdbool.h>
#include <stddef.h>

#include "harness/config/config.h"

enum {
    RTL_MAX_PARAMETERS = 32
};

struct rtl_parameter {
    const char *name;
    uint32_t value;
    bool is_address; /* logic [31:0]; the others are int unsigned */
};

/* Fills in the parameters, always in the same order, and returns their number. */
size_t rtl_parameters(const struct spmkit_config *config,
                      struct rtl_parameter parameters[RTL_MAX_PARAMETERS]);

#endif
