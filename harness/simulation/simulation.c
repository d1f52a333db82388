#include "harness/simulation/simulation.h"

#include "harness/engine/reach.h"
#include "harness/error.h"
#include "harness/memory/backing.h"
#include "harness/memory/offchip.h"
#include "harness/simulation/load.h"
#include "harness/simulation/port.h"
#include "harness/soc/soc.h"

#include <stdlib.h>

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
    if (config_lends_memory(config) &&
        ranges_overlap(address, (uint64_t)address + count, log, log + config->history_size)) {
        return false;
    }
    return machine->ops->poke(machine, address, bytes, count);
}

static void on_marker(void *context, uint64_t cycle, uint32_t pc, int marker)
{
    spmkit *simulation = context;
    struct engine *engine = simulation->machine->engine;

    regions_mark(&simulation->regions, simulation->machine, cycle, marker);
    if (simulation->window != NULL) {
        if (engine != NULL) {
            engine->ops->advance(engine, cycle);
        }
        wave_window_mark(simulation->window, cycle, marker);
    }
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
                   .wave = simulation->window != NULL ? wave_window_wave(simulation->window) : NULL,
                   .bus = options->memory != NULL ? &simulation->bus : NULL,
                   .every_cycle = options->every_cycle,
                   .notice = options->notice,
                   .cancelled = options->cancelled,
                   .context = options->context},
        .program = simulation->program,
        .devices = simulation->devices,
        .host = simulation->host,
        .window = simulation->window,
        .subsystem = options->subsystem != NULL ? &simulation->bus : NULL,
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
    if (options->without_core) {
        return port_machine_create(&machine, error);
    }
    if (strcmp(machine.engine_name, "soc") == 0) {
        return soc_machine_create(&machine, error);
    }
    return core_machine_create(&machine, error);
}

static bool surround_core(spmkit *simulation, const spmkit_options *options, spmkit_error *error)
{
    const struct spmkit_config *config = &simulation->config;
    struct host_memory memory = {peek_for_host, poke_for_host, simulation};

    simulation->program = program_open(options->program, error);
    if (simulation->program == NULL ||
        !load_check(simulation->program, options->program, config, error)) {
        return false;
    }
    load_off_chip(simulation->program, simulation->memory);

    simulation->host = host_create(config, options->program, &options->host, memory, error);
    if (simulation->host == NULL) {
        return false;
    }

    bool null_page_faults = !program_occupies(simulation->program, 0, DEVICE_PAGE_BYTES - 1);

    simulation->devices = devices_create(config, simulation->host, null_page_faults, error);
    return simulation->devices != NULL;
}

static const spmkit_bus *users_bus(const spmkit_options *options)
{
    return options->memory != NULL ? options->memory : options->subsystem;
}

static bool assemble(spmkit *simulation, const spmkit_options *options, spmkit_error *error)
{
    const spmkit_bus *bus = users_bus(options);

    simulation->bus = bus != NULL ? *bus : (spmkit_bus){0};
    simulation->memory = backing_create(error);
    if (simulation->memory == NULL ||
        (!options->without_core && !surround_core(simulation, options, error))) {
        return false;
    }
    if (options->wave_path != NULL) {
        simulation->window = wave_window_create(options->wave_path, &options->wave_window,
                                                simulation->program, error);
        if (simulation->window == NULL) {
            return false;
        }
    }
    simulation->machine = create_machine(simulation, options, error);
    if (simulation->machine == NULL || options->without_core) {
        return simulation->machine != NULL;
    }
    return bus != NULL ? load_by_poking(simulation->program, simulation->machine, error)
                       : load_direct_ways(simulation->program, &simulation->config,
                                          simulation->machine, error);
}

static bool check_options(const spmkit_config *config, const spmkit_options *options,
                          spmkit_error *error)
{
    const char *engine = options->engine != NULL ? options->engine : "model";
    const spmkit_bus *bus = users_bus(options);

    if (options->program == NULL && !options->without_core) {
        return fail(error, "no program to run: set `program` in the options, or `without_core`");
    }
    if (options->without_core && (options->program != NULL || options->subsystem != NULL)) {
        return fail(error, "`without_core` leaves nothing to use a `program` or a `subsystem`");
    }
    if (options->without_core && strcmp(engine, "soc") == 0) {
        return fail(error, "the `soc` engine has its own core; use model, rtl or lockstep");
    }
    if (options->subsystem != NULL &&
        (options->engine != NULL || options->memory != NULL || options->wave_path != NULL)) {
        return fail(error,
                    "your own `subsystem` leaves no `engine`, `memory` or waveform to choose");
    }
    if (options->memory != NULL && (strcmp(engine, "rtl") != 0 || config->spm_ideal)) {
        return fail(error, "only the `rtl` engine, without spm.ideal, can use your own memory");
    }
    if (bus != NULL && (bus->transfer == NULL || bus->debug == NULL)) {
        return fail(error, "your own `memory` or `subsystem` needs both `transfer` and `debug`");
    }
    return spmkit_config_check(config, error);
}

spmkit *spmkit_create(const spmkit_config *config, const spmkit_options *options,
                      spmkit_error *error)
{
    if (!check_options(config, options, error)) {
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
    wave_window_destroy(simulation->window);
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
    spmkit_outcome *outcome = &simulation->outcome;

    if (outcome->stop != SPMKIT_PAUSED && outcome->stop != SPMKIT_BREAKPOINT) {
        return *outcome;
    }
    outcome->stop = machine->ops->run(machine, until_cycle, &simulation->message);
    if (simulation->host != NULL) {
        host_flush(simulation->host);
        outcome->stop = outcome->stop != SPMKIT_PAUSED ? outcome->stop : stop_of_host(simulation);
    }
    outcome->breakpoint = machine->hit;
    outcome->cycle = machine->engine != NULL && machine->engine->failed
                         ? machine->engine->failure_cycle
                         : spmkit_cycle(simulation);
    return *outcome;
}

uint64_t spmkit_cycle(const spmkit *simulation)
{
    return simulation->machine->ops->cycle(simulation->machine);
}

static bool has_no_core(const spmkit *simulation, spmkit_error *error)
{
    return simulation->program == NULL ||
           fail(error, "the core drives these ports; create a simulation `without_core`");
}

bool spmkit_request(spmkit *simulation, spmkit_transfer *transfer, spmkit_error *error)
{
    return has_no_core(simulation, error) && port_request(simulation->machine, transfer, error);
}

bool spmkit_execute(spmkit *simulation, spmkit_custom *custom, spmkit_error *error)
{
    if (simulation->config.dtlb_entries == 0 || simulation->config.spm_ideal) {
        return fail(error, "this hardware has no custom instructions; set dtlb.entries");
    }
    return has_no_core(simulation, error) && port_execute(simulation->machine, custom, error);
}

uint64_t spmkit_next_cycle(spmkit *simulation)
{
    struct engine *engine = simulation->machine->engine;

    if (engine == NULL || engine->ops->next_cycle == NULL) {
        return spmkit_cycle(simulation);
    }

    uint64_t cycle = engine->ops->next_cycle(engine);

    return cycle >= NEVER || engine->failed ? UINT64_MAX : cycle;
}

void spmkit_read_statistics(spmkit *simulation, spmkit_statistics *statistics)
{
    regions_read(&simulation->regions, simulation->machine, statistics);
    statistics->wave_cycles =
        simulation->window != NULL ? wave_window_wave(simulation->window)->recorded_cycles : 0;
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

void simulation_disturb(spmkit *simulation)
{
    struct machine *machine = simulation->machine;

    if (machine->ops->forget_code != NULL) {
        machine->ops->forget_code(machine);
    }
    if (simulation->outcome.stop == SPMKIT_STUCK && machine->ops->debug != NULL) {
        simulation->outcome.stop = SPMKIT_PAUSED;
        simulation->message.message[0] = '\0';
    }
}

bool spmkit_poke(spmkit *simulation, uint32_t address, const void *bytes, size_t count,
                 spmkit_error *error)
{
    simulation_disturb(simulation);
    return poke_for_host(simulation, address, bytes, count) || not_memory(address, count, error);
}

uint32_t spmkit_register(const spmkit *simulation, unsigned number)
{
    const struct machine *machine = simulation->machine;

    return machine->ops->read_register(machine, number);
}

spmkit_place spmkit_locate(spmkit *simulation, uint32_t address)
{
    return simulation->program != NULL ? program_locate(simulation->program, address)
                                       : (spmkit_place){0};
}

bool spmkit_symbol(const spmkit *simulation, const char *name, uint32_t *address)
{
    return simulation->program != NULL && program_symbol(simulation->program, name, address);
}

bool spmkit_observe(spmkit *simulation, const spmkit_observers *observers, spmkit_error *error)
{
    struct machine *machine = simulation->machine;

    if (machine->ops->observe == NULL) {
        return fail(error,
                    "only a program on the `model`, `rtl` or `lockstep` engine can be observed");
    }
    simulation->observers = observers != NULL ? *observers : (spmkit_observers){0};
    machine->ops->observe(machine, &simulation->observers);
    return true;
}
