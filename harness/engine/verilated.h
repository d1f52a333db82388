/* Verilated code, as shared objects that are built on first use and kept in build/engines.
 *
 * There is one for each kind of top level, set of parameters and waveform format.
 * mk/engines/KIND.mk builds it. `make` removes them all when their sources change. */
#ifndef HARNESS_ENGINE_VERILATED_H
#define HARNESS_ENGINE_VERILATED_H

#include "harness/config/parameters.h"
#include "harness/engine/engine.h"

/* The address of a symbol in the object for the configuration's parameters and `extra` ones. Also
 * checks that the waveform, if any, can be written. The object stays loaded. */
void *verilated_symbol(const char *kind, const char *symbol, const struct engine_options *options,
                       const struct rtl_parameter *extra, size_t extra_count, spmkit_error *error);

#endif
