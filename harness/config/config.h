/* The inside of a configuration: one field for each key of keys.def. */
#ifndef HARNESS_CONFIG_CONFIG_H
#define HARNESS_CONFIG_CONFIG_H

#include <stdint.h>

struct spmkit_config {
#define KEY(name, field, unit, initial, least, most, meaning) uint32_t field;
#include "harness/config/keys.def"
#undef KEY
};

#endif
