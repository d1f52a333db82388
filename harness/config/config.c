#include "harness/config/config.h"

#include <stdlib.h>

#include "harness/config/keys.h"
#include "harness/error.h"
#include "model/plugin.h"

spmkit_config *spmkit_config_create(spmkit_error *error)
{
    spmkit_config initial;

    for (const struct key *key = config_keys; key->name; key++) {
        key_write(key, &initial, key->initial);
    }
    return spmkit_config_copy(&initial, error);
}

spmkit_config *spmkit_config_copy(const spmkit_config *config, spmkit_error *error)
{
    spmkit_config *copy = malloc(sizeof *copy);

    if (!copy) {
        fail(error, "out of memory");
        return NULL;
    }
    *copy = *config;
    return copy;
}

void spmkit_config_destroy(spmkit_config *config)
{
    free(config);
}

bool spmkit_config_set(spmkit_config *config, const char *name, const char *text,
                       spmkit_error *error)
{
    const struct key *key = key_find(name, error);
    uint64_t value;

    if (!key) {
        return false;
    }
    if (!value_parse(key->unit, text, &value)) {
        return fail(error, "%s cannot be '%.80s'; write %s", key->name, text,
                    value_example(key->unit));
    }
    if (value < key->least || value > key->most) {
        return fail(error, "%s cannot be %.80s; choose from %s to %s", key->name, text,
                    value_text(key->unit, key->least).text, value_text(key->unit, key->most).text);
    }
    key_write(key, config, (uint32_t)value);
    return true;
}

bool spmkit_config_get(const spmkit_config *config, const char *name, uint64_t *value,
                       spmkit_error *error)
{
    const struct key *key = key_find(name, error);

    if (key) {
        *value = key_read(key, config);
    }
    return key != NULL;
}

const char *spmkit_config_model_only(const spmkit_config *config)
{
    return config->prefetch_model && !config->spm_ideal
               ? plugin_entries[config->prefetch_model].name
               : NULL;
}
