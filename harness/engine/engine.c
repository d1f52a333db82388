#include "harness/engine/engine.h"

#include <string.h>

#include "harness/engine/model.h"
#include "harness/engine/rtl.h"
#include "harness/error.h"

struct engine *engine_create(const char *name, const struct engine_options *options,
                             spmkit_error *error)
{
    static const struct {
        const char *name;
        struct engine *(*create)(const struct engine_options *options, spmkit_error *error);
    } engines[] = {
        {"rtl", rtl_engine_create},
        {"model", model_engine_create},
        {"lockstep", lockstep_engine_create},
    };

    for (size_t i = 0; i < sizeof engines / sizeof *engines; i++) {
        if (strcmp(name, engines[i].name) == 0) {
            return options->config->spm_ideal ? ideal_engine_create(options, error)
                                              : engines[i].create(options, error);
        }
    }
    fail(error, "unknown engine '%s'; use rtl, model, lockstep or soc", name);
    return NULL;
}
