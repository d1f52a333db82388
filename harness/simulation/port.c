#include "harness/simulation/port.h"

#include <stdlib.h>

#include "harness/core/timing.h"
#include "harness/error.h"
#include "harness/memory/offchip.h"

/* Far beyond any run, and far enough from NEVER that the engines can add to it. */
#define LAST_CYCLE (NEVER / 2)

struct port {
    struct machine machine;
    uint64_t cycle; /* the first in which the next request can start */
    uint64_t stall_cycles;
    bool running; /* the engine is at work, and may have called the user's memory */
};

static struct port *port_of(struct machine *machine)
{
    return (struct port *)machine;
}

static struct engine *catch_up(struct machine *machine)
{
    struct port *port = port_of(machine);

    if (!port->running) {
        port->running = true;
        machine->engine->ops->advance(machine->engine, port->cycle);
        port->running = false;
    }
    return machine->engine;
}

static spmkit_stop run(struct machine *machine, uint64_t until_cycle, spmkit_error *message)
{
    struct port *port = port_of(machine);

    port->cycle = later(port->cycle, earlier(until_cycle, LAST_CYCLE));
    if (catch_up(machine)->failed) {
        *message = machine->engine->failure;
        return SPMKIT_FAILED;
    }
    return SPMKIT_PAUSED;
}

static uint64_t cycle(const struct machine *machine)
{
    return ((const struct port *)machine)->cycle;
}

static void totals(struct machine *machine, spmkit_totals *totals)
{
    struct engine *engine = catch_up(machine);

    totals->cycles = port_of(machine)->cycle;
    totals->stall_cycles = port_of(machine)->stall_cycles;
    engine->ops->counters(engine, totals->counters);
}

static bool peek(struct machine *machine, uint32_t address, void *bytes, size_t count)
{
    return machine->engine->ops->peek(catch_up(machine), address, bytes, count);
}

static bool poke(struct machine *machine, uint32_t address, const void *bytes, size_t count)
{
    return machine->engine->ops->poke(catch_up(machine), address, bytes, count);
}

static uint32_t read_register(const struct machine *machine, unsigned number)
{
    (void)machine;
    (void)number;
    return 0;
}

static void destroy(struct machine *machine)
{
    machine->engine->ops->destroy(machine->engine);
    free(machine);
}

static const struct machine_ops port_ops = {
    .run = run,
    .cycle = cycle,
    .totals = totals,
    .peek = peek,
    .poke = poke,
    .read_register = read_register,
    .destroy = destroy,
};

struct machine *port_machine_create(const struct machine_options *options, spmkit_error *error)
{
    struct port *port = calloc(1, sizeof *port);

    if (port == NULL) {
        fail(error, "out of memory");
        return NULL;
    }
    port->machine.ops = &port_ops;
    port->machine.engine = engine_create(options->engine_name, &options->engine, error);
    if (port->machine.engine == NULL) {
        free(port);
        return NULL;
    }
    return &port->machine;
}

static void start(struct port *port, uint64_t *cycle)
{
    port->cycle = later(earlier(*cycle, LAST_CYCLE), port->cycle);
    *cycle = port->cycle;
}

static inline struct response perform(struct port *port, const struct access *access)
{
    struct engine *engine = port->machine.engine;
    struct response response;

    if (!lookaside_serve(&engine->lookaside, access, &response)) {
        port->running = true;
        response = engine->ops->access(engine, access);
        response.cycle = later(response.cycle, access->cycle + 1);
        port->running = false;
    }
    port->stall_cycles += response.cycle + 1 - access->cycle - CYCLES_HIT;
    port->cycle = response.cycle + 1;
    return response;
}

static bool is_sound(const struct machine *machine, spmkit_error *error)
{
    if (machine->engine->failed) {
        *error = machine->engine->failure;
    }
    return !machine->engine->failed;
}

/* The bytes [first, end) of the transfer, which lie in one word. */
static bool request_word(struct port *port, const spmkit_transfer *transfer, uint32_t first,
                         uint32_t end)
{
    uint32_t address = transfer->address + first;
    struct access access = {.cycle = port->cycle,
                            .address = address & ~3U,
                            .pc = transfer->pc,
                            .write = transfer->write};

    for (uint32_t i = first, lane = address % 4; i < end; i++, lane++) {
        if (transfer->enables == NULL || transfer->enables[i] != 0) {
            access.byte_enable |= 1U << lane;
            access.data |= transfer->write ? (uint32_t)transfer->bytes[i] << 8 * lane : 0;
        }
    }
    if (access.byte_enable == 0) {
        return true;
    }

    struct response response = perform(port, &access);

    for (uint32_t i = first, lane = address % 4; i < end && !transfer->write; i++, lane++) {
        if (access.byte_enable >> lane & 1) {
            transfer->bytes[i] = (uint8_t)(response.data >> 8 * lane);
        }
    }
    return !response.error;
}

bool port_request(struct machine *machine, spmkit_transfer *transfer, spmkit_error *error)
{
    struct port *port = port_of(machine);
    bool served = true;
    uint32_t first = 0;

    if ((uint64_t)transfer->address + transfer->size_bytes > UINT64_C(1) << 32) {
        return fail(error, "the %u bytes at 0x%08x pass the end of the address space",
                    transfer->size_bytes, transfer->address);
    }
    start(port, &transfer->cycle);
    while (served && first < transfer->size_bytes) {
        uint32_t end = (uint32_t)earlier(transfer->size_bytes,
                                         (uint64_t)first + 4 - (transfer->address + first) % 4);

        served = request_word(port, transfer, first, end);
        first = served ? end : first;
    }
    transfer->latency_cycles = later(port->cycle - transfer->cycle, 1) - 1;
    if (!is_sound(machine, error)) {
        return false;
    }
    return served || fail(error, "bus error: %s 0x%08x", transfer->write ? "store to" : "load from",
                          transfer->address + first);
}

bool port_execute(struct machine *machine, spmkit_custom *custom, spmkit_error *error)
{
    if (custom->funct3 >= INSTRUCTION_CHK_UPDATES) {
        return fail(error, "no custom instruction has the funct3 %u", custom->funct3);
    }
    start(port_of(machine), &custom->cycle);

    enum instruction instruction = custom->funct3 + 1;
    struct access access = {
        .cycle = custom->cycle,
        .address = custom->rs1,
        .data = instruction == INSTRUCTION_LAST_UPDATE ? custom->rs2 & 1 : custom->rs2,
        .write = instruction == INSTRUCTION_STORE_INDEX,
        .instruction = instruction,
    };
    struct response response = perform(port_of(machine), &access);

    custom->result = access.write || response.error ? 0 : response.data;
    custom->latency_cycles = response.cycle - custom->cycle;
    return is_sound(machine, error) &&
           (!response.error || fail(error, "the custom instruction faults at 0x%08x", custom->rs1));
}
