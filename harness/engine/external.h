/* The engine that hands the core's accesses to a subsystem of the user's own. */
#ifndef HARNESS_ENGINE_EXTERNAL_H
#define HARNESS_ENGINE_EXTERNAL_H

#include "harness/engine/engine.h"

/* The bus outlives the engine. */
struct engine *external_engine_create(const spmkit_bus *bus, spmkit_error *error);

#endif
