#include "harness/engine/external.h"

#include <stdlib.h>

#include "harness/error.h"
#include "harness/memory/offchip.h"

struct external {
    struct engine engine;
    const spmkit_bus *bus;
    uint64_t loads;
    uint64_t stores;
};

static struct external *external_of(struct engine *engine)
{
    return (struct external *)engine;
}

static struct response execute(const spmkit_bus *bus, const struct access *access)
{
    spmkit_custom custom = {.cycle = access->cycle,
                            .funct3 = access->instruction - 1U,
                            .rs1 = access->address,
                            .rs2 = access->data};
    bool good = bus->execute != NULL && bus->execute(bus->context, &custom);

    return (struct response){access->cycle + later(custom.latency_cycles, 1), custom.result, !good};
}

/* The core's byte enables are always adjacent. */
static struct response serve(struct engine *engine, const struct access *access)
{
    struct external *external = external_of(engine);

    if (access->instruction != INSTRUCTION_NONE) {
        return execute(external->bus, access);
    }

    unsigned lane = (unsigned)__builtin_ctz(access->byte_enable);
    struct response response = {.data = access->write ? access->data : 0};
    spmkit_transfer transfer = {
        .cycle = access->cycle,
        .address = access->address + lane,
        .size_bytes = (uint32_t)__builtin_popcount(access->byte_enable),
        .bytes = (uint8_t *)&response.data + lane,
        .write = access->write,
        .pc = access->pc,
    };

    *(access->write ? &external->stores : &external->loads) += 1;
    response.error = !external->bus->transfer(external->bus->context, &transfer);
    response.cycle = access->cycle + later(transfer.latency_cycles, 1);
    return response;
}

static void advance(struct engine *engine, uint64_t cycle)
{
    const spmkit_bus *bus = external_of(engine)->bus;

    if (bus->advance != NULL) {
        bus->advance(bus->context, cycle);
    }
}

static bool debug(struct engine *engine, uint32_t address, void *bytes, size_t count, bool write)
{
    const spmkit_bus *bus = external_of(engine)->bus;
    spmkit_transfer transfer = {
        .address = address, .size_bytes = (uint32_t)count, .bytes = bytes, .write = write};

    return count == 0 || bus->debug(bus->context, &transfer);
}

static bool peek(struct engine *engine, uint32_t address, void *bytes, size_t count)
{
    return debug(engine, address, bytes, count, false);
}

static bool poke(struct engine *engine, uint32_t address, const void *bytes, size_t count)
{
    return debug(engine, address, (void *)bytes, count, true);
}

static void counters(struct engine *engine, uint64_t values[SPM_COUNTERS])
{
    memset(values, 0, SPM_COUNTERS * sizeof *values);
    values[SPM_COUNTER_LOADS] = external_of(engine)->loads;
    values[SPM_COUNTER_STORES] = external_of(engine)->stores;
}

static void destroy(struct engine *engine)
{
    free(engine);
}

static const struct engine_ops external_ops = {
    .access = serve,
    .advance = advance,
    .peek = peek,
    .poke = poke,
    .counters = counters,
    .destroy = destroy,
};

struct engine *external_engine_create(const spmkit_bus *bus, spmkit_error *error)
{
    struct external *external = calloc(1, sizeof *external);

    if (external == NULL) {
        fail(error, "out of memory");
        return NULL;
    }
    external->bus = bus;
    external->engine.ops = &external_ops;
    external->engine.lookaside.granule_bits = LOOKASIDE_MOST_GRANULE_BITS;
    lookaside_drop_all(&external->engine.lookaside);
    return &external->engine;
}
