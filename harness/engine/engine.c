#include "harness/engine/engine.h"

#include <string.h>

#include "harness/engine/rtl.h"
#include "harness/error.h"

struct engine *engine_create(const char *name, const struct engine_options *options,
                             spmkit_error *error)
{
    if (options->config->spm_ideal) {
        return ideal_engine_create(options, error);
    }
    if (strcmp(name, "rtl") == 0) {
        return rtl_engine_create(options, error);
    }
    fail(error, "unknown engine '%s'", name);
    return NULL;
}
