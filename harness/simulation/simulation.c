/* A simulation: a machine, with its program, memory, devices and host. */
#include "harness/engine/reach.h"
#include "harness/error.h"
#include "harness/memory/backing.h"
#include "harness/simulation/load.h"
#include "harness/simulation/regions.h"
#include "harness/soc/soc.h"

#include <stdlib.h>

struct spmkit {
    struct spmkit_config config;
    struct program *program;
    uint8_t *memory;
    struct host *host;
    struct devices *devices;
    struct machine *machine;
    struct regions regions;
    spmkit_observers observers;
    spmkit_outcome outcome;
    spmkit_error message;
};

static bool peek_for_host(void *context, uint32_t address, void *bytes, size_t count)
{
    struct machine *machine = ((spmkit *)context)->machine;

    return machine->ops->peek(machine, address, bytes, count);
}

static bool poke_for_host(void *context, uint32_t address, const void *bytes, size_t count)
{
    const struct spmkit_config *config = &((spmkit *)context)->config;
    struct machine *machine = ((spmkit *)context)->machine;
    uint64_t log = config->history_address;

    /* The history log cannot see the host write to its memory, and would overwrite it. */
    if (config->predictor_history && config->history_size != 0 &&
        ranges_overlap(address, (uint64_t)address + count, log, log + config->history_size)) {
        return false;
    }
    return machine->ops->poke(machine, address, bytes, count);
}

static void on_marker(void *context, uint64_t cycle, uint32_t pc, int marker)
{
    spmkit *simulation = context;

    regions_mark(&simulation->regions, simulation->machine, cycle, marker);
    if (simulation->observers.on_marker != NULL) {
        simulation->observers.on_marker(simulation->observers.context, cycle, pc, marker);
    }
}

static struct machine *create_machine(spmkit *simulation, const spmkit_options *options,
                                      spmkit_error *error)
{
    struct machine_options machine = {
        .engine_name = options->engine != NULL ? options->engine : "model",
        .engine = {.config = &simulation->config,
                   .memory = simulation->memory,
                   .program = simulation->program,
                   .wave_path = options->wave_path,
                   .every_cycle = options->every_cycle,
                   .notice = options->notice,
                   .context = options->context},
        .program = simulation->program,
        .devices = simulation->devices,
        .host = simulation->host,
        .on_marker = on_marker,
        .context = simulation,
    };
    const char *model_only = spmkit_config_model_only(&simulation->config);

    if (model_only != NULL && strcmp(machine.engine_name, "model") != 0) {
        fail(error,
             "the predictor '%s' is model-only, so the `%s` engine cannot run it; use --engine "
             "model, or set prefetch.model=none",
             model_only, machine.engine_name);
        return NULL;
    }
    if (strcmp(machine.engine_name, "soc") == 0) {
        return soc_machine_create(&machine, error);
    }
    return core_machine_create(&machine, error);
}

static bool assemble(spmkit *simulation, const spmkit_options *options, spmkit_error *error)
{
    const struct spmkit_config *config = &simulation->config;
    struct host_memory memory = {peek_for_host, poke_for_host, simulation};

    simulation->program = program_open(options->program, error);
    if (simulation->program == NULL ||
        !load_check(simulation->program, options->program, config, error)) {
        return false;
    }
    simulation->memory = backing_create(error);
    if (simulation->memory == NULL) {
        return false;
    }
    load_off_chip(simulation->program, simulation->memory);

    simulation->host = host_create(config, options->program, &options->host, memory, error);
    if (simulation->host == NULL) {
        return false;
    }

    bool null_page_faults = !program_occupies(simulation->program, 0, DEVICE_PAGE_BYTES - 1);

    simulation->devices = devices_create(config, simulation->host, null_page_faults, error);
    if (simulation->devices == NULL) {
        return false;
    }
    simulation->machine = create_machine(simulation, options, error);
    return simulation->machine != NULL &&
           load_direct_ways(simulation->program, config, simulation->machine, error);
}

spmkit *spmkit_create(const spmkit_config *config, const spmkit_options *options,
                      spmkit_error *error)
{
    if (options->program == NULL) {
        fail(error, "no program to run: set `program` in the options");
        return NULL;
    }
    if (!spmkit_config_check(config, error)) {
        return NULL;
    }

    spmkit *simulation = calloc(1, sizeof *simulation);

    if (simulation == NULL) {
        fail(error, "out of memory");
        return NULL;
    }
    simulation->config = *config;
    simulation->outcome.message = simulation->message.message;
    if (!assemble(simulation, options, error)) {
        spmkit_destroy(simulation);
        return NULL;
    }
    return simulation;
}

void spmkit_destroy(spmkit *simulation)
{
    if (simulation == NULL) {
        return;
    }
    if (simulation->machine != NULL) {
        simulation->machine->ops->destroy(simulation->machine);
    }
    devices_destroy(simulation->devices);
    if (simulation->host != NULL) {
        host_destroy(simulation->host);
    }
    backing_destroy(simulation->memory);
    program_close(simulation->program);
    free(simulation);
}

static spmkit_stop stop_of_host(spmkit *simulation)
{
    const struct host_status *status = host_status(simulation->host);
    struct trap trap = {
        .cause = status->trap.cause,
        .value = status->trap.value,
        .site = {.pc = status->trap.pc, .return_address = status->trap.return_address},
    };

    switch (status->state) {
    case HOST_EXITED:
        simulation->outcome.exit_code = status->exit_code;
        return SPMKIT_EXITED;
    case HOST_TRAPPED:
        trap.site.return_address =
            fault_users_call(simulation->program, trap.site, simulation->machine);
        fault_trap(simulation->program, &simulation->config, &trap, &simulation->message);
        return SPMKIT_TRAPPED;
    case HOST_FAILED:
        simulation->message = status->failure;
        return SPMKIT_FAILED;
    default:
        return SPMKIT_PAUSED;
    }
}

spmkit_outcome spmkit_run(spmkit *simulation, uint64_t until_cycle)
{
    struct machine *machine = simulation->machine;

    if (simulation->outcome.stop == SPMKIT_PAUSED) {
        spmkit_stop stop = machine->ops->run(machine, until_cycle, &simulation->message);

        host_flush(simulation->host);
        simulation->outcome.stop = stop != SPMKIT_PAUSED ? stop : stop_of_host(simulation);
    }
    return simulation->outcome;
}

void spmkit_read_statistics(spmkit *simulation, spmkit_statistics *statistics)
{
    regions_read(&simulation->regions, simulation->machine, statistics);
}

static bool not_memory(uint32_t address, size_t count, spmkit_error *error)
{
    return fail(error, "the %zu bytes at 0x%08x are not all memory", count, address);
}

bool spmkit_peek(spmkit *simulation, uint32_t address, void *bytes, size_t count,
                 spmkit_error *error)
{
    return peek_for_host(simulation, address, bytes, count) || not_memory(address, count, error);
}

bool spmkit_poke(spmkit *simulation, uint32_t address, const void *bytes, size_t count,
                 spmkit_error *error)
{
    struct machine *machine = simulation->machine;

    if (machine->ops->forget_code != NULL) {
        machine->ops->forget_code(machine);
    }
    return poke_for_host(simulation, address, bytes, count) || not_memory(address, count, error);
}

uint32_t spmkit_register(const spmkit *simulation, unsigned number)
{
    const struct machine *machine = simulation->machine;

    return number <= SPMKIT_PC ? machine->ops->read_register(machine, number) : 0;
}

spmkit_place spmkit_locate(spmkit *simulation, uint32_t address)
{
    return program_locate(simulation->program, address);
}

bool spmkit_symbol(const spmkit *simulation, const char *name, uint32_t *address)
{
    return program_symbol(simulation->program, name, address);
}

bool spmkit_observe(spmkit *simulation, const spmkit_observers *observers, spmkit_error *error)
{
    struct machine *machine = simulation->machine;

    if (machine->ops->observe == NULL) {
        return fail(error, "this engine cannot be observed; use model or rtl");
    }
    simulation->observers = observers != NULL ? *observers : (spmkit_observers){0};
    machine->ops->observe(machine, &simulation->observers);
    return true;
}
