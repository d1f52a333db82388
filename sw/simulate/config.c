#include "sw/simulate/config.h"

#include <inttypes.h>

#include "sw/cli/message.h"

uint64_t config_value(const spmkit_config *config, const char *key)
{
    spmkit_error error;
    uint64_t value;

    if (!spmkit_config_get(config, key, &value, &error)) {
        give_up("%s", error.message);
    }
    return value;
}

void config_assign(spmkit_config *config, const char *key, uint64_t value)
{
    spmkit_error error;
    char text[24];

    snprintf(text, sizeof text, "%" PRIu64, value);
    if (!spmkit_config_set(config, key, text, &error)) {
        give_up("%s", error.message);
    }
}

spmkit_config *config_with_preset(const spmkit_config *config, const char *preset)
{
    spmkit_error error;
    spmkit_config *copy = spmkit_config_copy(config, &error);

    if (!copy || !spmkit_config_load(copy, preset, &error)) {
        give_up("%s", error.message);
    }
    return copy;
}

bool config_equal(const spmkit_config *left, const spmkit_config *right)
{
    for (size_t index = 0; index < spmkit_key_count(); index++) {
        const char *key = spmkit_key_name(index);

        if (config_value(left, key) != config_value(right, key)) {
            return false;
        }
    }
    return true;
}

bool config_parse_size(const char *text, uint64_t *size_bytes)
{
    static const char key[] = "history.size"; /* its range is the widest */
    spmkit_error error;
    spmkit_config *config = allocated(spmkit_config_create(&error));
    bool is_size = spmkit_config_set(config, key, text, &error);

    *size_bytes = config_value(config, key);
    spmkit_config_destroy(config);
    return is_size;
}
