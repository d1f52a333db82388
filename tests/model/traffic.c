#include "tests/model/traffic.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "harness/memory/backing.h"

#define SHARED_BASE 0x80000000U /* for accesses and copies */
#define HOST_BASE 0x90000000U   /* for accesses, peeks and pokes */
#define WALK_BASE 0xa0000000U
#define UNUSED_BASE 0xb0000000U /* but for a rare access, which must stop the history log */
#define UNCACHED_BASE 0x20000U  /* if the settings leave it uncached */

enum {
    CURSORS = 4
};

struct traffic {
    struct engine *engine;
    struct spmkit_config *config;
    struct traffic_result result;
    uint64_t random;
    uint32_t direct_bytes;
    uint32_t reach_bytes;
    uint32_t calm;        /* the percentage of steps that are plain accesses */
    uint32_t walk_length; /* of a walk over scattered blocks that repeats */
    uint32_t walked;
    uint32_t walk_percent;
    uint32_t cursor[CURSORS];
    uint32_t stride[CURSORS];
};

/* splitmix64 */
static uint32_t below(struct traffic *traffic, uint64_t limit)
{
    uint64_t z = traffic->random += UINT64_C(0x9e3779b97f4a7c15);

    z = (z ^ z >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    z = (z ^ z >> 27) * UINT64_C(0x94d049bb133111eb);
    return (uint32_t)((z ^ z >> 31) % limit);
}

static uint32_t any_word(struct traffic *traffic)
{
    return below(traffic, UINT64_C(1) << 32);
}

/* Small values are as likely as large ones. */
static uint32_t scaled(struct traffic *traffic, unsigned most_bits)
{
    return below(traffic, UINT64_C(1) << below(traffic, most_bits + 1));
}

static void digest(struct traffic *traffic, uint64_t value)
{
    traffic->result.digest = (traffic->result.digest ^ value) * UINT64_C(0x100000001b3);
}

static struct response request(struct traffic *traffic, uint32_t address, bool write, uint32_t data,
                               unsigned byte_enable)
{
    struct access access = {
        .cycle = traffic->result.cycles,
        .address = address & ~3U,
        .data = data,
        .byte_enable = (uint8_t)byte_enable,
        .write = write,
    };
    struct response response = traffic->engine->ops->access(traffic->engine, &access);

    digest(traffic, response.cycle);
    digest(traffic, write || response.error ? response.error : response.data);
    traffic->result.cycles =
        response.cycle + 1 + (below(traffic, 64) == 0 ? scaled(traffic, 9) : scaled(traffic, 2));
    return response;
}

static struct response set(struct traffic *traffic, uint32_t offset, uint32_t value)
{
    return request(traffic, traffic->config->map_registers + offset, true, value, 0xf);
}

/* Often in one of a few sets, so that the core and the DMA meet there. */
static uint32_t memory_address(struct traffic *traffic, uint32_t base)
{
    const struct spmkit_config *config = traffic->config;
    uint32_t way_bytes = config->spm_size / config->spm_ways;

    if (below(traffic, 2) == 0) {
        return base + below(traffic, traffic->reach_bytes);
    }
    return base + below(traffic, config->spm_ways + 2) * way_bytes +
           below(traffic, UINT64_C(2) * config->spm_block);
}

static uint32_t direct_address(struct traffic *traffic)
{
    uint32_t offset =
        below(traffic, 2) == 0 ? below(traffic, 256) : below(traffic, traffic->direct_bytes + 64);

    return traffic->config->map_direct + offset;
}

/* Indices and pointers too, for the predictors that read them. */
static uint32_t stored_word(struct traffic *traffic)
{
    uint32_t kind = below(traffic, 3);

    return kind == 0   ? any_word(traffic)
           : kind == 1 ? scaled(traffic, 12)
                       : memory_address(traffic, below(traffic, 2) ? SHARED_BASE : HOST_BASE) & ~3U;
}

static void load_or_store(struct traffic *traffic)
{
    static const uint8_t lanes[] = {0xf, 0xf, 0xf, 0xf, 1, 2, 4, 8, 3, 0xc, 6, 7, 0xe};
    uint32_t kind = below(traffic, 100);
    uint32_t stream = below(traffic, CURSORS);
    uint32_t address = traffic->cursor[stream] += traffic->stride[stream];

    if (below(traffic, 100) < traffic->walk_percent) {
        uint32_t scattered = (traffic->walked++ % traffic->walk_length + 1) * 0x9e3779b1U;

        address = WALK_BASE +
                  (scattered >> 24) % (traffic->config->spm_ways * 8) *
                      (traffic->config->spm_size / traffic->config->spm_ways) +
                  (scattered >> 16) % 16 * traffic->config->spm_block;
    } else if (kind < 2) {
        traffic->cursor[stream] = memory_address(traffic, stream == 0 ? HOST_BASE : SHARED_BASE);
        traffic->stride[stream] = scaled(traffic, 8) * (below(traffic, 4) == 0 ? -4U : 4U);
    } else if (kind < 4) {
        address = UNCACHED_BASE + below(traffic, 256);
    } else if (kind < 20) {
        address = direct_address(traffic);
    } else if (kind < 50) {
        address = memory_address(traffic, kind < 30 ? HOST_BASE : SHARED_BASE);
    }
    request(traffic, address, below(traffic, 3) == 0, stored_word(traffic),
            lanes[below(traffic, sizeof lanes)]);
}

static void copy(struct traffic *traffic)
{
    uint32_t memory = below(traffic, 8) == 0 ? UNCACHED_BASE + below(traffic, 256)
                                             : memory_address(traffic, SHARED_BASE);
    uint32_t direct = below(traffic, 32) == 0 ? memory + 64 : direct_address(traffic);
    bool outbound = below(traffic, 2);

    set(traffic, SPM_REG_DMA_SOURCE, outbound ? direct : memory);
    set(traffic, SPM_REG_DMA_DESTINATION, outbound ? memory : direct);
    set(traffic, SPM_REG_DMA_BYTES, scaled(traffic, 11));
    set(traffic, SPM_REG_DMA_ROWS, below(traffic, 2) == 0 ? 1 : below(traffic, 5));
    set(traffic, SPM_REG_DMA_SOURCE_STRIDE, below(traffic, 200) - 50);
    set(traffic, SPM_REG_DMA_DESTINATION_STRIDE, below(traffic, 200) - 50);
    do {
        set(traffic, SPM_REG_DMA_START, 1);
    } while (below(traffic, 2) == 0);

    struct response started =
        request(traffic, traffic->config->map_registers + SPM_REG_DMA_STARTED, false, 0, 0xf);

    if (below(traffic, 3) == 0) {
        set(traffic, SPM_REG_DMA_WAIT, started.data + 1 - below(traffic, 4));
    }
}

static void maintain(struct traffic *traffic)
{
    const struct spmkit_config *config = traffic->config;
    uint32_t ways = below(traffic, config->spm_ways + 1);

    if (below(traffic, 16) == 0) {
        if (!set(traffic, SPM_REG_DIRECT_WAYS, ways).error) {
            traffic->direct_bytes = ways * (config->spm_size / config->spm_ways);
        }
        return;
    }
    set(traffic, SPM_REG_RANGE_ADDRESS,
        below(traffic, 64) == 0 ? -scaled(traffic, 8) : memory_address(traffic, SHARED_BASE));
    set(traffic, SPM_REG_RANGE_BYTES, scaled(traffic, below(traffic, 16) == 0 ? 32 : 10));
    set(traffic, SPM_REG_RANGE_COMMAND, below(traffic, below(traffic, 16) == 0 ? 8 : 4));
}

static void steer_predictors(struct traffic *traffic)
{
    uint32_t address = memory_address(traffic, SHARED_BASE);
    uint32_t structure = below(traffic, SPM_WORDS_STRUCTURE_FIRST);
    const uint32_t writes[][2] = {
        {SPM_REG_READ_LIMIT, below(traffic, traffic->config->dma_reads + 2)},
        {SPM_REG_LATENCY_CYCLES, any_word(traffic)},
        {SPM_REG_ERROR, any_word(traffic)},
        {SPM_REG_PREFETCH_ENABLE, below(traffic, 2) ? ~0U : any_word(traffic)},
        {SPM_REG_PREFETCH_ACCURACY, scaled(traffic, 5)},
        {SPM_REG_PREFETCH_BLOCKS, scaled(traffic, 8)},
        {SPM_REG_HISTORY_ADDRESS,
         below(traffic, 4) == 0 ? UNUSED_BASE : traffic->config->history_address},
        {SPM_REG_HISTORY_BYTES, 1U << (below(traffic, 8) == 0 ? 0 : 11 + below(traffic, 15))},
        {SPM_REG_GATHER_ENABLE, any_word(traffic)},
        {SPM_REG_GATHER_FIRST + 4 * (structure % 4), SHARED_BASE + scaled(traffic, 12)},
        {SPM_REG_GATHER_LAST + 4 * (structure % 4), address},
        {SPM_REG_GATHER_BASE + 4 * (structure % 4), address},
        {SPM_REG_GATHER_SHAPE + 4 * (structure % 4),
         (any_word(traffic) & 0xffff0000) | scaled(traffic, 16)},
        {SPM_REG_MARKOV_SCHEME, below(traffic, 6)},
        {SPM_REG_MARKOV_THRESHOLD, scaled(traffic, 8)},
        {SPM_REG_MARKOV_FANOUT, below(traffic, 9)},
        {SPM_REG_MARKOV_MODE, below(traffic, 2) == 0 ? 3 : any_word(traffic)},
        {below(traffic, 8) == 0 ? SPM_REG_MARKOV_CLEAR : SPM_REG_MARKOV_QUERY, address},
        {SPM_REG_STRUCTURE_ENABLE, below(traffic, 2) * any_word(traffic)},
        {SPM_REG_STRUCTURE_FIRST + 4 * structure, address},
        {SPM_REG_STRUCTURE_LAST + 4 * structure, address + traffic->reach_bytes / 4},
    };
    const uint32_t *write = writes[below(traffic, sizeof writes / sizeof *writes)];

    set(traffic, write[0], write[1]);
}

static void prefetch(struct traffic *traffic)
{
    uint32_t offset = below(traffic, 2) == 0 ? SPM_REG_PREFETCH : SPM_REG_MARKOV_PREFETCH;
    uint32_t address =
        below(traffic, 16) == 0 ? any_word(traffic) : memory_address(traffic, SHARED_BASE);

    for (uint32_t left = scaled(traffic, 5) + 1; left > 0; left--) {
        set(traffic, offset, address);
        address += traffic->config->spm_block;
    }
}

/* Leaves one block for a few others until the Markov table's weights overflow, and meanwhile asks
 * at which thresholds its answer changes. */
static void bounce(struct traffic *traffic)
{
    uint32_t home = memory_address(traffic, SHARED_BASE), others = 2 + below(traffic, 8);

    if (traffic->config->markov_rows == 0 || below(traffic, 40) != 0) {
        return;
    }
    set(traffic, SPM_REG_MARKOV_SCHEME, 2);
    set(traffic, SPM_REG_MARKOV_MODE, SPM_MODE_LEARN);
    for (uint32_t left = 100 + below(traffic, 300); left > 0; left--) {
        request(traffic, home, false, 0, 0xf);
        request(traffic, home + (1 + below(traffic, others)) * traffic->config->spm_block, false, 0,
                0xf);
        set(traffic, SPM_REG_MARKOV_THRESHOLD, below(traffic, 150 / others));
        set(traffic, SPM_REG_MARKOV_QUERY, home);
        request(traffic, traffic->config->map_registers + SPM_REG_MARKOV_ANSWER_COUNT, false, 0,
                0xf);
    }
}

static void touch_unused(struct traffic *traffic)
{
    request(traffic, UNUSED_BASE + scaled(traffic, 12), true, 0, 0xf);
}

static void read_register(struct traffic *traffic)
{
    uint32_t offset = below(traffic, 2) == 0
                          ? SPM_REG_COUNTER + below(traffic, 8 * SPM_COUNTERS + 8)
                          : below(traffic, 0x200);

    request(traffic, traffic->config->map_registers + offset, false, 0,
            below(traffic, 32) == 0 ? 3 : 0xf);
}

static void peek_or_poke(struct traffic *traffic)
{
    struct engine *engine = traffic->engine;
    uint32_t address = memory_address(traffic, HOST_BASE);
    uint8_t bytes[256] = {0};
    size_t count = scaled(traffic, 8);

    engine->ops->advance(engine, traffic->result.cycles);
    if (below(traffic, 2) == 0) {
        engine->ops->peek(engine, address, bytes, count);
    } else {
        for (size_t i = 0; i < count; i++) {
            bytes[i] = (uint8_t)any_word(traffic);
        }
        engine->ops->poke(engine, address, bytes, count);
    }
    for (size_t i = 0; i < count; i++) {
        digest(traffic, bytes[i]);
    }
}

static void step(struct traffic *traffic)
{
    static void (*const others[])(struct traffic *) = {
        copy,         maintain,     steer_predictors, steer_predictors,
        prefetch,     prefetch,     read_register,    read_register,
        peek_or_poke, peek_or_poke, steer_predictors, steer_predictors,
        touch_unused, bounce,
    };

    if (below(traffic, 100) < traffic->calm) {
        load_or_store(traffic);
    } else {
        others[below(traffic, sizeof others / sizeof *others)](traffic);
    }
}

bool traffic_load_settings(struct spmkit_config *config, const char *settings, spmkit_error *error)
{
    char *words = strdup(settings);
    char *rest = words;
    bool good = spmkit_config_load(config, strsep(&rest, " "), error);

    while (good && rest != NULL) {
        char *value = strsep(&rest, " ");
        const char *key = strsep(&value, "=");

        good = spmkit_config_set(config, key, value, error);
    }
    free(words);
    return good;
}

static bool configure(struct traffic *traffic, const char *settings, spmkit_error *error)
{
    struct spmkit_config *config = traffic->config;
    bool good = traffic_load_settings(config, settings, error);

    config->memory_latency = 1 + scaled(traffic, 8);
    config->memory_width = config->axi_width >> below(traffic, 2) * below(traffic, 3);
    config->memory_outstanding = 1 + scaled(traffic, 5);
    config->spm_direct = below(traffic, config->spm_ways) * (config->spm_size / config->spm_ways);
    traffic->direct_bytes = config->spm_direct;
    traffic->reach_bytes = config->spm_size / 4 << below(traffic, 6);
    traffic->calm = 99 - scaled(traffic, 5);
    traffic->walk_length = 64 + below(traffic, 512);
    traffic->walk_percent = below(traffic, 3) * 45;
    for (unsigned i = 0; i < CURSORS; i++) {
        traffic->cursor[i] = SHARED_BASE;
    }
    return good && spmkit_config_check(config, error);
}

struct traffic_result traffic_run(const char *engine, const char *settings, uint64_t seed,
                                  unsigned steps, bool every_cycle)
{
    struct traffic traffic = {.random = seed};
    spmkit_error *error = &traffic.result.failure;
    struct engine_options options = {.memory = backing_create(error), .every_cycle = every_cycle};

    options.config = traffic.config = spmkit_config_create(error);
    if (configure(&traffic, settings, error)) {
        traffic.engine = engine_create(engine, &options, error);
    }
    if (traffic.engine != NULL) {
        for (unsigned i = 0; i < steps && !traffic.engine->failed; i++) {
            step(&traffic);
        }
        traffic.engine->ops->advance(traffic.engine, traffic.result.cycles);
        traffic.engine->ops->counters(traffic.engine, traffic.result.counters);
        *error = traffic.engine->failure;
        traffic.engine->ops->destroy(traffic.engine);
    }
    spmkit_config_destroy(traffic.config);
    backing_destroy(options.memory);
    return traffic.result;
}
