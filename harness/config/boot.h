/* The register writes with which a boot ROM sets up a configuration. The engines make them before
 * the program starts, and `spmkit export` writes them as C. */
#ifndef HARNESS_CONFIG_BOOT_H
#define HARNESS_CONFIG_BOOT_H

#include <stdbool.h>
#include <stddef.h>

#include "harness/config/config.h"

enum {
    BOOT_MAX_WRITES = 32
};

struct boot_write {
    const char *name;
    uint32_t offset; /* in the register window */
    uint32_t value;
};

/* Fills in the writes, in order, and returns their number. The configuration must be checked. */
size_t boot_writes(const struct spmkit_config *config, struct boot_write writes[BOOT_MAX_WRITES]);

/* Whether the write of this name is one of those that give memory to the history log. */
bool boot_write_gives_memory(const char *name);

#endif
