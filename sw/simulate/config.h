/* Configurations as the commands handle them, where a failure is a reason to give up. */
#ifndef SW_SIMULATE_CONFIG_H
#define SW_SIMULATE_CONFIG_H

#include "spmkit.h"

uint64_t config_value(const spmkit_config *config, const char *key);
void config_assign(spmkit_config *config, const char *key, uint64_t value);

/* A copy with the preset laid over it. The caller destroys it. */
spmkit_config *config_with_preset(const spmkit_config *config, const char *preset);

/* Reads a size of up to 32 MiB, in any of the forms that keys take. */
bool config_parse_size(const char *text, uint64_t *size_bytes);

bool config_equal(const spmkit_config *left, const spmkit_config *right);

#endif
