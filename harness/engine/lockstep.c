/* The `lockstep` engine: the RTL and the model side by side, each with its own off-chip memory.
 *
 * It compares every response, and the counters after each access that the model serves itself. The
 * rest go through the model's lookaside, as they do under the core, so that path is checked too. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "harness/engine/model.h"
#include "harness/engine/rtl.h"
#include "harness/error.h"
#include "harness/memory/backing.h"
#include "harness/simulation/load.h"

struct lockstep {
    struct engine engine;
    struct engine *rtl;
    struct engine *model;
    uint8_t *model_memory;
    uint64_t cycle; /* up to which both have run */
};

static void compare(struct lockstep *both, uint64_t cycle, const char *signal, uint64_t rtl,
                    uint64_t model)
{
    if (both->engine.failed) {
        return;
    }
    if (both->rtl->failed) {
        both->engine.failed = true;
        both->engine.failure = both->rtl->failure;
        both->engine.failure_cycle = both->rtl->failure_cycle;
    } else if (rtl != model) {
        both->engine.failed = true;
        both->engine.failure_cycle = cycle;
        fail(&both->engine.failure,
             "lockstep differs in cycle %" PRIu64 ": %s is 0x%" PRIx64 " in the RTL and 0x%" PRIx64
             " in the model",
             cycle, signal, rtl, model);

        /* So that a waveform shows that cycle too. */
        both->rtl->ops->advance(both->rtl, cycle + 1);
    }
}

static void counters(struct engine *engine, uint64_t values[SPM_COUNTERS])
{
    static const char *const names[] = {
#define SPM_COUNTER(constant, name, meaning) "the counter " #name,
#include "rtl/regs/spm_regs.def"
    };
    struct lockstep *both = (struct lockstep *)engine;
    uint64_t model[SPM_COUNTERS];

    both->rtl->ops->counters(both->rtl, values);
    both->model->ops->counters(both->model, model);
    for (unsigned i = 0; i < SPM_COUNTERS; i++) {
        compare(both, both->cycle, names[i], values[i], model[i]);
    }
}

static void advance(struct engine *engine, uint64_t cycle)
{
    struct lockstep *both = (struct lockstep *)engine;
    uint64_t values[SPM_COUNTERS];

    if (cycle > both->cycle && !engine->failed) {
        both->cycle = cycle;
        both->rtl->ops->advance(both->rtl, cycle);
        both->model->ops->advance(both->model, cycle);
        counters(engine, values);
    }
}

static struct response serve(struct engine *engine, const struct access *access)
{
    struct lockstep *both = (struct lockstep *)engine;
    struct response model;

    if (engine->failed) {
        return (struct response){.cycle = access->cycle + 1, .error = true};
    }

    struct response rtl = both->rtl->ops->access(both->rtl, access);
    bool aside = lookaside_serve(&both->model->lookaside, access, &model);

    if (!aside) {
        model = both->model->ops->access(both->model, access);
    }

    uint64_t cycle = rtl.cycle < model.cycle ? rtl.cycle : model.cycle;

    compare(both, cycle, "obi_rvalid", rtl.cycle == cycle, model.cycle == cycle);
    compare(both, cycle, "obi_err", rtl.error, model.error);
    if (!access->write && !rtl.error) {
        compare(both, cycle, "obi_rdata", rtl.data, model.data);
    }
    if (!aside) {
        advance(engine, cycle + 1);
    }
    rtl.error |= engine->failed;
    return rtl;
}

static bool peek(struct engine *engine, uint32_t address, void *bytes, size_t count)
{
    struct lockstep *both = (struct lockstep *)engine;
    uint8_t model[256];

    if (!both->rtl->ops->peek(both->rtl, address, bytes, count)) {
        return false;
    }
    for (size_t done = 0; done < count; done += sizeof model) {
        size_t part = count - done < sizeof model ? count - done : sizeof model;

        both->model->ops->peek(both->model, address + (uint32_t)done, model, part);
        for (size_t i = 0; i < part; i++) {
            compare(both, both->cycle, "a byte that the host reads", ((uint8_t *)bytes)[done + i],
                    model[i]);
        }
    }
    return true;
}

static bool poke(struct engine *engine, uint32_t address, const void *bytes, size_t count)
{
    const struct lockstep *both = (struct lockstep *)engine;

    return both->rtl->ops->poke(both->rtl, address, bytes, count) &&
           both->model->ops->poke(both->model, address, bytes, count);
}

static void predictors(struct engine *engine, uint32_t address, spmkit_predictors *state)
{
    struct engine *rtl = ((struct lockstep *)engine)->rtl;

    rtl->ops->predictors(rtl, address, state);
}

static void destroy(struct engine *engine)
{
    struct lockstep *both = (struct lockstep *)engine;

    if (both->rtl != NULL) {
        both->rtl->ops->destroy(both->rtl);
    }
    if (both->model != NULL) {
        both->model->ops->destroy(both->model);
    }
    backing_destroy(both->model_memory);
    free(both);
}

static const struct engine_ops lockstep_ops = {
    .access = serve,
    .advance = advance,
    .peek = peek,
    .poke = poke,
    .counters = counters,
    .destroy = destroy,
    .predictors = predictors,
};

struct engine *lockstep_engine_create(const struct engine_options *options, spmkit_error *error)
{
    struct lockstep *both = calloc(1, sizeof *both);
    struct engine_options twin = *options;

    if (both == NULL) {
        fail(error, "out of memory");
        return NULL;
    }
    both->engine.ops = &lockstep_ops;
    both->engine.lookaside.granule_bits = LOOKASIDE_MOST_GRANULE_BITS;
    lookaside_drop_all(&both->engine.lookaside);

    both->rtl = rtl_engine_create(options, error);
    both->model_memory = both->rtl != NULL ? backing_create(error) : NULL;
    if (both->model_memory != NULL) {
        if (options->program != NULL) {
            load_off_chip(options->program, both->model_memory);
        }
        twin.memory = both->model_memory;
        twin.wave = NULL;
        both->model = model_engine_create(&twin, error);
    }
    if (both->model == NULL) {
        destroy(&both->engine);
        return NULL;
    }
    return &both->engine;
}
