#include "harness/soc/events.h"

enum {
    REGISTER_RA = 1,
    REGISTER_SP = 2,
    OPCODE_MASK = 0x5f, /* takes OP and OP-IMM for the same */
    OPCODE_ARITHMETIC = 0x13,
    SEMIHOSTING_PREFIX = 0x01f01013, /* slli x0, x0, 0x1f */
    MTVEC_VECTORED = 0x01,
    MTVEC_DROPPED_BITS = 0xfc,
    STORE_CYCLES = 2
};

static uint32_t probe(struct soc *soc, enum soc_probe which)
{
    return soc->ops->probe(soc->model, which);
}

static struct site site(struct soc *soc)
{
    return (struct site){probe(soc, SOC_PC), soc->ops->read_register(soc->model, REGISTER_RA)};
}

static void stop_with_message(struct soc *soc, spmkit_stop stop)
{
    soc->stop = stop;
    soc->client.until_cycle = soc->client.cycle;
}

void soc_stop(struct soc *soc, spmkit_stop stop, const char *what)
{
    fault_at(soc->options.program, site(soc), what, &soc->message);
    stop_with_message(soc, stop);
}

static void serve_mailbox(struct soc *soc)
{
    struct host *host = soc->options.host;
    uint32_t offset = probe(soc, SOC_BUS_ADDRESS) - soc->options.engine.config->map_mailbox;

    if (probe(soc, SOC_BUS_WRITE)) {
        host_mailbox_store(host, offset, probe(soc, SOC_BUS_DATA), soc->client.cycle);
        soc->ops->watch(soc->model, host_status(host)->stack.limit, soc->tohost);
    } else {
        soc->client.mailbox_word = host_mailbox_load(host, offset);
    }
}

static void serve_console(struct soc *soc, unsigned events)
{
    struct host *host = soc->options.host;

    if (events & SOC_CONSOLE_PUT) {
        host_console_put(host, (uint8_t)probe(soc, SOC_CONSOLE_BYTE));
    } else if (!host_console_ready(host)) {
        soc->client.console_byte = -1;
    } else {
        soc->client.console_byte = events & SOC_CONSOLE_GET ? host_console_get(host) : 0;
    }
}

static bool is_semihosting_call(struct soc *soc, const struct trap *trap)
{
    uint32_t before = 0;

    return trap->cause == TRAP_BREAKPOINT &&
           soc->machine.ops->peek(&soc->machine, trap->site.pc - 4, &before, sizeof before) &&
           before == SEMIHOSTING_PREFIX;
}

/* A handler whose first instruction traps is as good as none. */
static void check_trap(struct soc *soc)
{
    struct trap trap = {probe(soc, SOC_TRAP_CAUSE), probe(soc, SOC_TRAP_VALUE), site(soc)};
    uint32_t mtvec = probe(soc, SOC_MTVEC);
    bool interrupt = trap.cause & TRAP_INTERRUPT;
    bool loops = !interrupt && trap.site.pc == (mtvec & ~3U);

    if (is_semihosting_call(soc, &trap)) {
        soc_stop(soc, SPMKIT_TRAPPED,
                 "Ibex has no semihosting; build with `spmkit cc`, or use another engine: a call");
    } else if (loops || !probe(soc, SOC_HAS_HANDLER)) {
        fault_trap(soc->options.program, soc->options.engine.config, &trap, &soc->message);
        stop_with_message(soc, SPMKIT_TRAPPED);
    } else if ((mtvec & MTVEC_DROPPED_BITS) || (interrupt && !(mtvec & MTVEC_VECTORED))) {
        soc_stop(soc, SPMKIT_TRAPPED,
                 "Ibex takes only a vectored mtvec on a 256-byte boundary, and would miss the "
                 "handler of a trap");
    }
}

/* A switch to another stack loads sp, or starts from outside the runtime's. */
static void check_stack(struct soc *soc)
{
    const struct host_status *status = host_status(soc->options.host);
    uint32_t instruction = probe(soc, SOC_INSTRUCTION);
    uint32_t sp = soc->ops->read_register(soc->model, REGISTER_SP);

    if ((instruction & OPCODE_MASK) == OPCODE_ARITHMETIC &&
        (instruction >> 15 & 0x1f) == REGISTER_SP && sp >= status->stack.guard &&
        sp <= status->stack.top) {
        fault_stack_overflow(soc->options.program, site(soc), probe(soc, SOC_RESULT),
                             status->stack.limit, status->stack.top, &soc->message);
        stop_with_message(soc, SPMKIT_TRAPPED);
    }
}

static void check_idle(struct soc *soc)
{
    bool asleep = probe(soc, SOC_ASLEEP);

    if (soc->has_tohost) {
        host_htif_settle(soc->options.host, soc->client.cycle);
    }
    if (host_status(soc->options.host)->state != HOST_RUNNING ||
        ((asleep || probe(soc, SOC_INTERRUPTS_ENABLED)) &&
         soc->ops->expects_interrupt(soc->model))) {
        return;
    }
    soc_stop(soc, SPMKIT_STUCK,
             asleep ? "the program waits forever (no interrupt can come): wfi"
                    : "the program waits forever (no interrupt can come): a jump to itself");
}

void soc_attend(struct soc_client *client, unsigned events)
{
    struct soc *soc = soc_of_client(client);
    struct host *host = soc->options.host;

    if (host_status(host)->state != HOST_RUNNING) {
        return;
    }
    if (events & SOC_MAILBOX) {
        serve_mailbox(soc);
    }
    if (events & (SOC_CONSOLE_PUT | SOC_CONSOLE_POLL | SOC_CONSOLE_GET)) {
        serve_console(soc, events);
    }
    if (events & SOC_EXIT) {
        host_exit(host, (int)probe(soc, SOC_EXIT_CODE));
    }
    if ((events & SOC_WATCHED_STORE) && soc->has_tohost) {
        host_htif_stored(host, probe(soc, SOC_LATEST_ADDRESS), client->cycle);
    }
    if (events & SOC_MARKER) {
        soc->options.on_marker(soc->options.context, client->cycle, probe(soc, SOC_PC),
                               (int32_t)probe(soc, SOC_INSTRUCTION) >> 20);
    }
    if (events & SOC_FENCE_I) {
        soc->ops->forget_code(soc->model);
    }
    if (events & SOC_TRAP) {
        check_trap(soc);
    }
    if (events & SOC_STACK_LIMIT) {
        check_stack(soc);
    }
    if (events & SOC_IDLE) {
        check_idle(soc);
    }

    /* The store that ends a run is counted whole. */
    if (host_status(host)->state != HOST_RUNNING) {
        client->until_cycle =
            client->cycle + (events & (SOC_MAILBOX | SOC_EXIT) ? STORE_CYCLES : 0);
    }
}
