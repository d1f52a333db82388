/* The bypass: flat memory in which every access hits.
 *
 * Its registers describe a subsystem with no features, so firmware runs its plain loops. The direct
 * window keeps its size and its faults, so a program that places data there runs unchanged. */
#include "harness/engine/engine.h"

#include "harness/engine/reach.h"
#include "harness/error.h"

#include <stdlib.h>
#include <string.h>

enum {
    GRANULE_BITS = 12,
    GRANULE_BYTES = 1 << GRANULE_BITS,
    ALL_BYTES = 0xf
};

struct ideal {
    struct engine engine;
    const struct spmkit_config *config;
    uint8_t *memory;
    uint32_t direct_ways;
};

static uint32_t way_bytes(const struct spmkit_config *config)
{
    return config->spm_size / config->spm_ways;
}

static bool is_memory(const struct ideal *ideal, uint32_t address, size_t count)
{
    return reaches_memory(ideal->config, ideal->direct_ways, address, count);
}

/* The lookaside's counts are the counters: accesses served here are added to them. */
static void counters(struct engine *engine, uint64_t values[SPM_COUNTERS])
{
    memset(values, 0, SPM_COUNTERS * sizeof *values);
    values[SPM_COUNTER_LOADS] = engine->lookaside.loads;
    values[SPM_COUNTER_STORES] = engine->lookaside.stores;
}

static uint32_t read_register(struct ideal *ideal, uint32_t offset)
{
    const struct spmkit_config *config = ideal->config;
    uint64_t values[SPM_COUNTERS];
    uint32_t counter_offset = offset - SPM_REG_COUNTER;

    switch (offset) {
    case SPM_REG_ID:
        return SPM_ID_VALUE;
    case SPM_REG_SIZE_BYTES:
        return config->spm_size;
    case SPM_REG_BLOCK_BYTES:
        return config->spm_block;
    case SPM_REG_WAYS:
        return config->spm_ways;
    case SPM_REG_DIRECT_BASE:
        return config->map_direct;
    case SPM_REG_DIRECT_WAYS:
        return ideal->direct_ways;
    default:
        if (counter_offset >= sizeof values) {
            return 0;
        }
        counters(&ideal->engine, values);
        return (uint32_t)(values[counter_offset / 8] >> 8 * (counter_offset % 8));
    }
}

/* False for an error. */
static bool access_register(struct ideal *ideal, const struct access *access, uint32_t *data)
{
    uint32_t offset = access->address - ideal->config->map_registers;

    if (offset >= SPM_REGISTER_WINDOW_BYTES || access->byte_enable != ALL_BYTES) {
        return false;
    }
    if (!access->write) {
        *data = read_register(ideal, offset);
    } else if (offset == SPM_REG_DIRECT_WAYS) {
        if (access->data >= ideal->config->spm_ways) {
            return false;
        }
        ideal->direct_ways = access->data;
        lookaside_drop_all(&ideal->engine.lookaside);
    }
    return true;
}

static struct response serve(struct engine *engine, const struct access *access)
{
    struct ideal *ideal = (struct ideal *)engine;
    struct response response = {.cycle = access->cycle + 1};
    uint32_t granule = access->address & ~(uint32_t)(GRANULE_BYTES - 1);
    uint8_t *word = ideal->memory + access->address;

    if (!is_memory(ideal, access->address, sizeof response.data)) {
        response.error = !access_register(ideal, access, &response.data);
        return response;
    }
    if (is_memory(ideal, granule, GRANULE_BYTES)) {
        *lookaside_entry(&engine->lookaside, granule) =
            (struct lookaside_entry){granule, granule, (uintptr_t)ideal->memory};
    }
    if (!access->write) {
        engine->lookaside.loads++;
        memcpy(&response.data, word, sizeof response.data);
        return response;
    }
    engine->lookaside.stores++;
    for (unsigned lane = 0; lane < 4; lane++) {
        if (access->byte_enable >> lane & 1) {
            word[lane] = (uint8_t)(access->data >> 8 * lane);
        }
    }
    return response;
}

static void advance(struct engine *engine, uint64_t cycle)
{
    (void)engine;
    (void)cycle;
}

static bool peek(struct engine *engine, uint32_t address, void *bytes, size_t count)
{
    const struct ideal *ideal = (struct ideal *)engine;

    if (!is_memory(ideal, address, count)) {
        return false;
    }
    memcpy(bytes, ideal->memory + address, count);
    return true;
}

static bool poke(struct engine *engine, uint32_t address, const void *bytes, size_t count)
{
    const struct ideal *ideal = (struct ideal *)engine;

    if (!is_memory(ideal, address, count)) {
        return false;
    }
    memcpy(ideal->memory + address, bytes, count);
    return true;
}

static void destroy(struct engine *engine)
{
    free(engine);
}

static const struct engine_ops ideal_ops = {
    .access = serve,
    .advance = advance,
    .peek = peek,
    .poke = poke,
    .counters = counters,
    .destroy = destroy,
};

struct engine *ideal_engine_create(const struct engine_options *options, spmkit_error *error)
{
    if (options->wave != NULL) {
        fail(error, "`ideal` bypasses the subsystem, so there is no waveform; use another preset");
        return NULL;
    }

    struct ideal *ideal = calloc(1, sizeof *ideal);

    if (ideal == NULL) {
        fail(error, "out of memory");
        return NULL;
    }
    ideal->engine.ops = &ideal_ops;
    ideal->engine.lookaside.horizon_cycle = UINT64_MAX;
    ideal->engine.lookaside.granule_bits = GRANULE_BITS;
    lookaside_drop_all(&ideal->engine.lookaside);
    ideal->config = options->config;
    ideal->memory = options->memory;
    ideal->direct_ways = options->config->spm_direct / way_bytes(options->config);
    return &ideal->engine;
}
