/* The inside of a configuration: one field for each key of keys.def. */
#ifndef HARNESS_CONFIG_CONFIG_H
#define HARNESS_CONFIG_CONFIG_H

#include <stdbool.h>
#include <stdint.h>

#include "rtl/regs/spm_regs.h"

struct spmkit_config {
#define KEY(name, field, unit, initial, least, most, meaning) uint32_t field;
#include "harness/config/keys.def"
#undef KEY
};

/* Whether the history log is built in, and has memory. */
static inline bool config_lends_memory(const struct spmkit_config *config)
{
    return config->predictor_history && config->history_size != 0;
}

/* The FEATURE_ bits of the predictors that are built in, which are also their ENABLE_ bits. */
static inline uint32_t config_predictors(const struct spmkit_config *config)
{
    return (config->predictor_region ? SPM_FEATURE_REGION : 0) |
           (config->predictor_delta ? SPM_FEATURE_DELTA : 0) |
           (config->predictor_gather ? SPM_FEATURE_GATHER : 0) |
           (config->predictor_pointer ? SPM_FEATURE_POINTER : 0) |
           (config->predictor_history ? SPM_FEATURE_HISTORY : 0);
}

#endif
