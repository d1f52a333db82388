/* libspmkit: runs RISC-V programs on the scratchpad subsystem, cycle by cycle.
 *
 * A function that can fail takes a spmkit_error last, and returns false or NULL with one line in it
 * that names the cause. The library never prints or exits and has no global state: each
 * simulation may live in its own thread. */
#ifndef SPMKIT_H
#define SPMKIT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define SPMKIT_VERSION "0.1.0"

typedef struct spmkit_error {
    char message[1024];
} spmkit_error;

/* The folder that holds sim/, rtl/ and firmware/. */
const char *spmkit_data_directory(void);

/* Configuration. A new one holds each key's default, which is the `cache` preset. */

typedef struct spmkit_config spmkit_config;

spmkit_config *spmkit_config_create(spmkit_error *error);
spmkit_config *spmkit_config_copy(const spmkit_config *config, spmkit_error *error);
void spmkit_config_destroy(spmkit_config *config);

/* Lays a preset, or an INI file, over the configuration. */
bool spmkit_config_load(spmkit_config *config, const char *preset_or_path, spmkit_error *error);
bool spmkit_config_set(spmkit_config *config, const char *key, const char *value,
                       spmkit_error *error);
bool spmkit_config_get(const spmkit_config *config, const char *key, uint64_t *value,
                       spmkit_error *error);

/* Checks the keys against each other. spmkit_create does so too. */
bool spmkit_config_check(const spmkit_config *config, spmkit_error *error);

/* Simulation. */

typedef struct spmkit spmkit;

#ifdef __cplusplus
}
#endif

#endif
