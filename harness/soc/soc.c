#include "harness/soc/soc.h"

#include <stdlib.h>

#include "harness/engine/verilated.h"
#include "harness/error.h"
#include "harness/soc/events.h"

static struct soc *soc_of(struct machine *machine)
{
    return (struct soc *)machine;
}

static spmkit_stop run(struct machine *machine, uint64_t until_cycle, spmkit_error *message)
{
    struct soc *soc = soc_of(machine);

    soc->client.until_cycle = until_cycle;

    const char *failure = soc->ops->run(soc->model);

    if (failure != NULL) {
        soc_stop(soc, SPMKIT_FAILED, failure);
    }
    *message = soc->message;
    return soc->stop;
}

static uint64_t cycle(const struct machine *machine)
{
    return ((const struct soc *)machine)->client.cycle;
}

static void totals(struct machine *machine, spmkit_totals *totals)
{
    struct soc *soc = soc_of(machine);

    totals->cycles = soc->client.cycle;
    totals->instructions = soc->client.instructions;
    totals->stall_cycles = soc->client.stall_cycles;
    soc->ops->counters(soc->model, totals->counters);
}

static bool peek(struct machine *machine, uint32_t address, void *bytes, size_t count)
{
    struct soc *soc = soc_of(machine);

    return !devices_claim_range(soc->options.devices, address, count) &&
           soc->ops->peek(soc->model, address, bytes, count);
}

static bool poke(struct machine *machine, uint32_t address, const void *bytes, size_t count)
{
    struct soc *soc = soc_of(machine);

    return !devices_claim_range(soc->options.devices, address, count) &&
           soc->ops->poke(soc->model, address, bytes, count);
}

static bool fetch(struct soc_client *client, uint32_t address, void *line)
{
    return peek(&soc_of_client(client)->machine, address, line, SOC_LINE_BYTES);
}

static void forget_code(struct machine *machine)
{
    soc_of(machine)->ops->forget_code(soc_of(machine)->model);
}

static uint32_t read_register(const struct machine *machine, unsigned number)
{
    const struct soc *soc = (const struct soc *)machine;

    if (number != SPMKIT_PC) {
        return number < SPMKIT_PC ? soc->ops->read_register(soc->model, number) : 0;
    }
    return soc->client.cycle == 0 ? soc->client.entry : soc->ops->probe(soc->model, SOC_PC);
}

static void destroy(struct machine *machine)
{
    soc_of(machine)->ops->destroy(soc_of(machine)->model);
    free(machine);
}

static const struct machine_ops soc_ops = {
    .run = run,
    .cycle = cycle,
    .totals = totals,
    .peek = peek,
    .poke = poke,
    .read_register = read_register,
    .forget_code = forget_code,
    .destroy = destroy,
};

static const struct soc_model_ops *load_model(const struct engine_options *options,
                                              spmkit_error *error)
{
    const struct spmkit_config *config = options->config;
    const struct rtl_parameter devices[] = {
        {"MailboxBase", config->map_mailbox, true},      {"UartBase", config->map_uart, true},
        {"ExitAddress", config->map_exit, true},         {"MsipAddress", config->map_msip, true},
        {"MtimecmpAddress", config->map_mtimecmp, true}, {"MtimeAddress", config->map_mtime, true},
        {"TimerDivider", config->timer_divider, false},
    };

    return verilated_symbol("soc", SOC_MODEL_SYMBOL, options, devices,
                            sizeof devices / sizeof *devices, error);
}

static void find_tohost(struct soc *soc)
{
    uint32_t fromhost = 0;

    soc->has_tohost = program_symbol(soc->options.program, "tohost", &soc->tohost);
    if (soc->has_tohost) {
        program_symbol(soc->options.program, "fromhost", &fromhost);
        host_htif_attach(soc->options.host, soc->tohost, fromhost);
    }
    soc->ops->watch(soc->model, 0, soc->tohost);
}

struct machine *soc_machine_create(const struct machine_options *options, spmkit_error *error)
{
    if (options->engine.config->spm_ideal) {
        fail(error, "spm.ideal has no hardware for the `soc` engine; use --engine model");
        return NULL;
    }

    const struct soc_model_ops *ops = load_model(&options->engine, error);

    if (ops == NULL) {
        return NULL;
    }

    struct soc *soc = calloc(1, sizeof *soc);

    if (soc == NULL) {
        fail(error, "out of memory");
        return NULL;
    }
    soc->machine.ops = &soc_ops;
    soc->options = *options;
    soc->ops = ops;
    soc->client.entry = program_entry(options->program);
    soc->client.null_page_faults = !program_occupies(options->program, 0, DEVICE_PAGE_BYTES - 1);
    soc->client.boot_write_count = boot_writes(options->engine.config, soc->client.boot_writes);
    soc->client.attend = soc_attend;
    soc->client.fetch = fetch;
    soc->model = ops->create(&soc->options.engine, &soc->client);
    find_tohost(soc);
    return &soc->machine;
}
