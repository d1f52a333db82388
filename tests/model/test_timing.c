/* The latencies that docs/hardware.md states. */
#include "greatest.h"
#include "harness/engine/engine.h"
#include "harness/memory/backing.h"

enum {
    LATENCY = 200,
    BLOCK_BEATS = 4,
    WAY_BYTES = 16384
};

struct port {
    struct engine *engine;
    uint64_t cycle;
};

/* From the request to the response, with both included. The subsystem then comes to rest. */
static unsigned timed(struct port *port, uint32_t address, bool write)
{
    struct access access = {
        .cycle = port->cycle, .address = address, .byte_enable = 0xf, .write = write};
    struct response response = port->engine->ops->access(port->engine, &access);

    port->cycle = response.cycle + 1000;
    return response.error ? 0 : (unsigned)(response.cycle - access.cycle + 1);
}

static greatest_test_res check(struct port *port, const struct spmkit_config *config)
{
    const uint32_t last_word = 0x80000000 + 28;
    unsigned miss = timed(port, last_word, true);
    unsigned hit = timed(port, last_word, false);

    timed(port, last_word + WAY_BYTES, false);
    timed(port, last_word + 2 * WAY_BYTES, false);

    unsigned dirty_miss = timed(port, last_word + 3 * WAY_BYTES, false);
    unsigned uncached_load = timed(port, 0x1000, false);
    unsigned uncached_store = timed(port, 0x1000, true);

    ASSERT_EQ_FMT(2, hit, "%u");
    ASSERT_EQ_FMT(LATENCY + 10, miss, "%u");
    ASSERT_EQ_FMT(LATENCY + 10 + BLOCK_BEATS + 2, dirty_miss, "%u");
    ASSERT_EQ_FMT(LATENCY + 7, uncached_load, "%u");
    ASSERT_EQ_FMT(LATENCY + 7, uncached_store, "%u");
    ASSERT_EQ(2, timed(port, config->map_direct, true));
    ASSERT_EQ(2, timed(port, config->map_registers + SPM_REG_ID, false));
    ASSERT_EQ(0, timed(port, config->map_direct + WAY_BYTES, false));
    PASS();
}

/* Lockstep's random traffic shows that the RTL's are the same. */
TEST accesses_take_their_stated_cycles(void)
{
    spmkit_error error;
    struct spmkit_config *config = spmkit_config_create(&error);
    struct engine_options options = {.config = config, .memory = backing_create(&error)};

    config->spm_direct = WAY_BYTES;
    config->map_cacheable_first = 0x100000;

    struct port port = {.engine = engine_create("model", &options, &error)};
    greatest_test_res result = check(&port, config);

    port.engine->ops->destroy(port.engine);
    backing_destroy(options.memory);
    spmkit_config_destroy(config);
    return result;
}

GREATEST_MAIN_DEFS();

int main(int argc, char **argv)
{
    GREATEST_MAIN_BEGIN();
    RUN_TEST(accesses_take_their_stated_cycles);
    GREATEST_MAIN_END();
}
