/* The `model` and `lockstep` engines. */
#ifndef HARNESS_ENGINE_MODEL_H
#define HARNESS_ENGINE_MODEL_H

#include "harness/engine/engine.h"

struct engine *model_engine_create(const struct engine_options *options, spmkit_error *error);
struct engine *lockstep_engine_create(const struct engine_options *options, spmkit_error *error);

#endif
