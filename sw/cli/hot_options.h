/* The options of the hot heap that `profile` and `optimize` share. These give up on a mistake. */
#ifndef SW_CLI_HOT_OPTIONS_H
#define SW_CLI_HOT_OPTIONS_H

#include "spmkit.h"

#define HOT_PREDICTOR_NAMES "chain1 to chain5, size, sp, chain3+size or none"

/* 0 for NULL. */
uint32_t hot_size_option(const char *text, const spmkit_config *config);

/* Returns its argument, which may be NULL. */
const char *hot_predictor_option(const char *name);

#endif
