#include "sw/cli/hot_options.h"

#include "sw/cli/message.h"
#include "sw/predict/model.h"
#include "sw/simulate/config.h"

enum {
    LEAST_BYTES = 64
};

/* It reads as the size of the direct ways does. */
uint32_t hot_size_option(const char *text, const spmkit_config *config)
{
    if (!text) {
        return 0;
    }

    spmkit_error error;
    spmkit_config *copy = allocated(spmkit_config_copy(config, &error));
    uint32_t bytes =
        spmkit_config_set(copy, "spm.direct", text, &error) ? config_value(copy, "spm.direct") : 0;

    spmkit_config_destroy(copy);
    if (bytes < LEAST_BYTES) {
        give_up("--hot-size cannot be '%s'; write a size from 64 to 16M, such as 8K", text);
    }
    return bytes;
}

const char *hot_predictor_option(const char *name)
{
    if (name && !predictor_named(name)) {
        give_up("there is no predictor '%s'; write " HOT_PREDICTOR_NAMES, name);
    }
    return name;
}
