/* keys.def as a table. */
#ifndef HARNESS_CONFIG_KEYS_H
#define HARNESS_CONFIG_KEYS_H

#include "harness/config/config.h"
#include "harness/config/value.h"
#include "spmkit.h"

struct key {
    const char *name;
    size_t offset; /* of its field in struct spmkit_config */
    enum unit unit;
    uint32_t initial, least, most;
    const char *meaning;
};

/* Ended by an entry with no name. */
extern const struct key config_keys[];

/* Ignores letter case. For an unknown name, the error suggests the nearest key. */
const struct key *key_find(const char *name, spmkit_error *error);

uint32_t key_read(const struct key *key, const struct spmkit_config *config);
void key_write(const struct key *key, struct spmkit_config *config, uint32_t value);

#endif
