#include "harness/engine/model.h"

#include <stdlib.h>
#include <string.h>

#include "harness/config/boot.h"
#include "harness/engine/host_stamps.h"
#include "harness/engine/reach.h"
#include "harness/error.h"
#include "model/horizon.h"

struct model {
    struct engine engine;
    const struct spmkit_config *config;
    struct subsystem *spm;
    bool (*cancelled)(void *context, uint64_t cycle);
    void *context;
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
    horizon_set(spm);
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

static bool poke_data(struct engine *engine, uint32_t address, const void *bytes, size_t count)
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

static bool transfer(void *engine, uint32_t address, uint32_t *word, bool write)
{
    return write ? poke_data(engine, address, word, sizeof *word)
                 : peek(engine, address, word, sizeof *word);
}

static bool poke(struct engine *engine, uint32_t address, const void *bytes, size_t count)
{
    struct front *front = &spm_of(engine)->front;
    const size_t word_bytes = sizeof(uint32_t);
    const struct stamp_state state = {
        .directory = front->directory,
        .count = {&front->stamps.count, word_bytes},
        .holds = {&front->dtlb.holds, word_bytes},
        .dirty = {&front->dtlb.dirty, word_bytes},
        .records = {front->dtlb.records, word_bytes},
        .sub_pages = {front->stamps.words, word_bytes},
        .structures = {front->stamps.structures, word_bytes},
        .transfer = transfer,
        .context = engine,
    };

    if (!poke_data(engine, address, bytes, count)) {
        return false;
    }
    host_stamp(&state, ((struct model *)engine)->config, address, count);
    return true;
}

static void counters(struct engine *engine, uint64_t values[SPM_COUNTERS])
{
    subsystem_counters(spm_of(engine), values);
}

static void predictors(struct engine *engine, uint32_t address, spmkit_predictors *state)
{
    const struct subsystem *spm = spm_of(engine);
    const struct prefetcher *prefetcher = &spm->prefetcher;
    const struct markov_table *table = &prefetcher->markov.table;
    const struct markov_row *row = table->count != 0 ? markov_table_row(table, address) : NULL;

    state->enabled = prefetcher->enabled;
    state->queued_requests = prefetcher->queue.pushed - prefetcher->queue.popped;
    for (size_t zone = 0; zone < 1 << REGION_ZONE_BITS; zone++) {
        state->throttled_zones += prefetcher->region.debts[zone] >= UNTRUSTED_DEBT;
    }
    state->delta_debt = prefetcher->delta.throttle.debt;
    state->gather_debt = prefetcher->gather.index_throttle.debt;
    state->pointer_debt = prefetcher->gather.pointer_throttle.debt;
    state->history_debt = prefetcher->history.throttle.debt;
    state->markov_scheme = prefetcher->markov.scheme;
    for (size_t rank = 0; row != NULL && rank < MARKOV_EDGES; rank++) {
        state->markov_total = row->total;
        state->markov_edges[rank].weight = row->weight[rank];
        state->markov_edges[rank].address = ((address >> table->block_bits) + row->distance[rank])
                                            << table->block_bits;
    }
}

static bool gives_up(void *context, uint64_t cycle)
{
    struct model *model = context;

    if (model->cancelled != NULL && model->cancelled(model->context, cycle)) {
        model->engine.failed = true;
        model->engine.failure_cycle = cycle;
        fail(&model->engine.failure, ENGINE_CANCELLED);
    }
    return model->engine.failed;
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
    .predictors = predictors,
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
    if (options->wave != NULL) {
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
    model->cancelled = options->cancelled;
    model->context = options->context;
    model->spm->copy_engine.gives_up = gives_up;
    model->spm->copy_engine.context = model;
    boot(model->spm, options->config);
    return &model->engine;
}
