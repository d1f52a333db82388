#include "harness/engine/model.h"

#include <stdlib.h>
#include <string.h>

#include "harness/config/boot.h"
#include "harness/engine/reach.h"
#include "harness/error.h"
#include "model/subsystem.h"

struct model {
    struct engine engine;
    const struct spmkit_config *config;
    struct subsystem *spm;
};

static struct subsystem *spm_of(struct engine *engine)
{
    return ((struct model *)engine)->spm;
}

static struct response serve(struct engine *engine, const struct access *access)
{
    return subsystem_access(spm_of(engine), access);
}

static void advance(struct engine *engine, uint64_t cycle)
{
    struct subsystem *spm = spm_of(engine);

    subsystem_run_until(spm, cycle);
    copy_mover_settle(spm, cycle);
    subsystem_set_horizon(spm);
}

static bool reaches(struct engine *engine, uint32_t address, size_t count)
{
    const struct model *model = (struct model *)engine;

    return reaches_memory(model->config, model->spm->maintenance.direct_ways, address, count);
}

static size_t part_in_block(const struct subsystem *spm, uint32_t address, size_t count)
{
    return earlier(count, spm->geometry.block_bytes - (address & (spm->geometry.block_bytes - 1)));
}

static bool peek(struct engine *engine, uint32_t address, void *bytes, size_t count)
{
    const struct subsystem *spm = spm_of(engine);

    if (!reaches(engine, address, count)) {
        return false;
    }
    for (size_t done = 0, part = 0; done < count; done += part, address += part) {
        const uint8_t *source = subsystem_on_chip(spm, address);

        part = part_in_block(spm, address, count - done);
        memcpy((uint8_t *)bytes + done, source ? source : spm->offchip.bytes + address, part);
    }
    return true;
}

static bool poke(struct engine *engine, uint32_t address, const void *bytes, size_t count)
{
    const struct subsystem *spm = spm_of(engine);

    if (!reaches(engine, address, count)) {
        return false;
    }
    for (size_t done = 0, part = 0; done < count; done += part, address += part) {
        uint8_t *target = subsystem_on_chip(spm, address);

        part = part_in_block(spm, address, count - done);
        if (target != NULL) {
            memcpy(target, (const uint8_t *)bytes + done, part);
        }
        if (!is_direct(&spm->geometry, address)) {
            memcpy(spm->offchip.bytes + address, (const uint8_t *)bytes + done, part);
        }
    }
    return true;
}

static void counters(struct engine *engine, uint64_t values[SPM_COUNTERS])
{
    subsystem_counters(spm_of(engine), values);
}

static void destroy(struct engine *engine)
{
    subsystem_destroy(spm_of(engine));
    free(engine);
}

static const struct engine_ops model_ops = {
    .access = serve,
    .advance = advance,
    .peek = peek,
    .poke = poke,
    .counters = counters,
    .destroy = destroy,
};

static void boot(struct subsystem *spm, const struct spmkit_config *config)
{
    struct boot_write writes[BOOT_MAX_WRITES];
    size_t count = boot_writes(config, writes);
    struct access access = {.byte_enable = 0xf, .write = true};

    for (size_t i = 0; i < count; i++) {
        access.address = config->map_registers + writes[i].offset;
        access.data = writes[i].value;
        access.cycle = subsystem_access(spm, &access).cycle + 1;
    }
    subsystem_restart_time(spm);
}

struct engine *model_engine_create(const struct engine_options *options, spmkit_error *error)
{
    if (options->wave_path != NULL) {
        fail(error, "the `model` engine has no signals to record; use --engine rtl for a waveform");
        return NULL;
    }

    struct model *model = calloc(1, sizeof *model);

    if (model != NULL) {
        model->spm = subsystem_create(options->config, options->memory, &model->engine.lookaside);
    }
    if (model == NULL || model->spm == NULL) {
        free(model);
        fail(error, "out of memory");
        return NULL;
    }
    model->engine.ops = &model_ops;
    model->config = options->config;
    boot(model->spm, options->config);
    return &model->engine;
}
