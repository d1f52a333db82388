#include "harness/engine/engine.h"

#include "harness/error.h"

struct engine *engine_create(const char *name, const struct engine_options *options,
                             spmkit_error *error)
{
    if (options->config->spm_ideal) {
        return ideal_engine_create(options, error);
    }
    fail(error, "unknown engine '%s'", name);
    return NULL;
}
