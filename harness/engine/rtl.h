/* The `rtl` engine. Its code lives in a shared object for each geometry. */
#ifndef HARNESS_ENGINE_RTL_H
#define HARNESS_ENGINE_RTL_H

#include "harness/config/boot.h"
#include "harness/engine/engine.h"

struct engine *rtl_engine_create(const struct engine_options *options, spmkit_error *error);

/* What the shared object exports. */
typedef struct engine *rtl_engine_start_function(const struct engine_options *options,
                                                 const struct boot_write *writes, size_t count);

#endif
