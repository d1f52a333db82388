/* The core's outer loop, which takes interrupts, links blocks and stops at exact cycles, and the
 * core as a machine. */
#include "harness/core/core.h"

#include "harness/engine/external.h"
#include "harness/error.h"

#include <stdlib.h>

static struct core *core_of(struct machine *machine)
{
    return (struct core *)machine;
}

void core_stop(struct core *core, spmkit_stop stop, const char *what)
{
    core->stop = stop;
    fault_at(core->options.program, core_site(core), what, &core->message);
}

struct op *core_jump(struct core *core, uint32_t target)
{
    struct op *block = blocks_find(&core->blocks, target);

    core->pc = target;
    core->cycle += tally_cycles(block_entry_cost(block));
    return block;
}

static void follow_link(struct core *core, const struct op *link)
{
    struct op *source = link->source;
    bool jumps = source == NULL || source->kind != OP_CONTINUE;
    uint64_t flushes = core->blocks.flushes;
    struct op *block = jumps ? core_jump(core, link->pc) : blocks_find(&core->blocks, link->pc);

    if (source != NULL && core->blocks.flushes == flushes) {
        source->target = block;
        source->counts += jumps ? block_entry_cost(block) : 0;
    }
}

/* Puts a STOP in place of the first op that would start at or after the deadline. Returns the
 * first of the two ops that it changed and saved, or NULL if the block ends in time. */
static struct op *plant_stop(struct core *core, struct op *op, struct op saved[2])
{
    uint64_t room_cycles = core->deadline_cycle - core->cycle;
    tally counts = 0;

    if (room_cycles >= BLOCK_MOST_CYCLES) {
        return NULL;
    }
    for (; tally_cycles(counts) < room_cycles; op++) {
        if (op_cost(op) == 0) {
            return NULL;
        }
        counts += op_cost(op);
    }
    saved[0] = op[-1];
    saved[1] = op[0];
    op[-1].handler = blocks_single_handler(&core->blocks, op - 1);
    op->handler = core->blocks.handlers->single[OP_STOP];
    op->counts = counts;
    return op - 1;
}

void core_run_blocks(struct core *core, struct op *block)
{
    uint64_t flushes = core->blocks.flushes;
    struct op saved[2];
    struct op *stop = plant_stop(core, block, saved);
    const struct op *next = threaded_run(core, block);

    if (stop != NULL && core->blocks.flushes == flushes) {
        stop[0] = saved[0];
        stop[1] = saved[1];
    }
    if (next != NULL && next->kind == OP_LINK) {
        follow_link(core, next);
    }
}

static uint64_t earlier(uint64_t one_cycle, uint64_t other_cycle)
{
    return one_cycle < other_cycle ? one_cycle : other_cycle;
}

static void follow_host_stack(struct core *core)
{
    const struct host_status *status = core->host_status;

    if (status->stack.top != 0) {
        core->stack =
            (struct stack_bounds){status->stack.guard, status->stack.limit, status->stack.top};
    }
}

/* The runtime's handler has only reported the trap, so the core goes back to where it happened. */
static void return_to_unhandled_trap(struct core *core)
{
    if (core->host_status->state == HOST_TRAPPED && core->latest_trap_instructions != UINT64_MAX &&
        core->host_status->trap.pc == core->latest_trap.site.pc) {
        core->pc = core->latest_trap.site.pc;
        memcpy(core->x, core->latest_trap_x, sizeof core->x);
    }
}

static spmkit_stop run(struct machine *machine, uint64_t until_cycle, spmkit_error *message)
{
    struct core *core = core_of(machine);

    core->stop = SPMKIT_PAUSED;
    while (core->stop == SPMKIT_PAUSED && core->host_status->state == HOST_RUNNING &&
           core->cycle < until_cycle && !core->engine->failed) {
        uint64_t interrupt_cycle = trap_interrupt_cycle(core);

        if (core->options.window != NULL) {
            debug_follow_wave(core);
        }
        if (core->asleep) {
            idle_sleep(core, until_cycle);
        } else if (core->cycle >= interrupt_cycle) {
            trap_take_interrupt(core);
        } else if (core->cycle >= core->idle.look_cycle) {
            idle_look(core);
        } else {
            core->deadline_cycle =
                earlier(until_cycle, earlier(interrupt_cycle, core->idle.look_cycle));
            follow_host_stack(core);
            if (core->debug.active) {
                debug_run(core);
            } else {
                core_run_blocks(core, blocks_find(&core->blocks, core->pc));
            }
        }
    }
    core->engine->ops->advance(core->engine, core->cycle);
    if (core->engine->failed && core->stop != SPMKIT_FAILED) {
        core_stop(core, SPMKIT_FAILED, core->engine->failure.message);
    }
    return_to_unhandled_trap(core);
    if (core->stop != SPMKIT_PAUSED && core->stop != SPMKIT_BREAKPOINT) {
        *message = core->message;
    }
    return core->stop;
}

static uint64_t cycle(const struct machine *machine)
{
    return ((const struct core *)machine)->cycle;
}

static void totals(struct machine *machine, spmkit_totals *totals)
{
    struct core *core = core_of(machine);

    totals->cycles = core->cycle;
    totals->instructions = core->instructions;
    totals->stall_cycles = core->stall_cycles;
    core->engine->ops->advance(core->engine, core->cycle);
    core->engine->ops->counters(core->engine, totals->counters);
}

/* Brings the engine up to date for a peek or a poke. False if the bytes are not its to give. */
static bool reach_memory(struct core *core, uint32_t address, size_t count)
{
    core->engine->ops->advance(core->engine, core->cycle);
    return !devices_claim_range(core->devices, address, count);
}

bool core_peek(struct core *core, uint32_t address, void *bytes, size_t count)
{
    return reach_memory(core, address, count) &&
           core->engine->ops->peek(core->engine, address, bytes, count);
}

static bool fetch(void *context, uint32_t address, uint16_t *half)
{
    return core_peek(context, address, half, sizeof *half);
}

static bool peek(struct machine *machine, uint32_t address, void *bytes, size_t count)
{
    return core_peek(core_of(machine), address, bytes, count);
}

static bool poke(struct machine *machine, uint32_t address, const void *bytes, size_t count)
{
    struct core *core = core_of(machine);

    core->idle.effects++;
    return reach_memory(core, address, count) &&
           core->engine->ops->poke(core->engine, address, bytes, count);
}

static void forget_code(struct machine *machine)
{
    struct core *core = core_of(machine);

    core->idle.effects++;

    /* An entry may rest on a promise about the next instruction. */
    lookaside_drop_all(&core->engine->lookaside);
    blocks_flush(&core->blocks);
}

static uint32_t read_register(const struct machine *machine, unsigned number)
{
    const struct core *core = (const struct core *)machine;

    if (number >= SPMKIT_CSR) {
        return csr_peek(core, number - SPMKIT_CSR);
    }
    if (number >= SPMKIT_PC) {
        return number == SPMKIT_PC ? core->pc : 0;
    }
    return core->x[number];
}

static bool write_register(struct machine *machine, unsigned number, uint32_t value)
{
    struct core *core = core_of(machine);

    if (number > SPMKIT_PC) {
        return number >= SPMKIT_CSR && csr_poke(core, number - SPMKIT_CSR, value);
    }
    if (number != SPMKIT_PC) {
        core->x[number != 0 ? number : REGISTER_SINK] = value;
    } else if (core->pc != value) {
        core->pc = value & ~1U;
        core->asleep = false;
        core->debug.passed = 0;
    }
    return true;
}

static bool add_breakpoint(struct machine *machine, spmkit_breakpoint breakpoint)
{
    return debug_add(core_of(machine), breakpoint);
}

static bool remove_breakpoint(struct machine *machine, spmkit_breakpoint breakpoint)
{
    return debug_remove(core_of(machine), breakpoint);
}

static void clear_breakpoints(struct machine *machine)
{
    core_of(machine)->debug.count = 0;
    debug_update(core_of(machine));
}

static void wake(struct machine *machine)
{
    struct core *core = core_of(machine);

    if (core->asleep && trap_wake_cycle(core) != TIMER_NEVER) {
        idle_sleep(core, TIMER_NEVER);
    }
}

static void observe(struct machine *machine, const spmkit_observers *observers)
{
    struct core *core = core_of(machine);

    core->observers = *observers;
    data_port_count_misses(core);
    debug_update(core);
}

static void destroy(struct machine *machine)
{
    struct core *core = core_of(machine);

    core->engine->ops->destroy(core->engine);
    free(core);
}

static const struct debug_ops core_debug_ops = {
    .write_register = write_register,
    .add_breakpoint = add_breakpoint,
    .remove_breakpoint = remove_breakpoint,
    .clear_breakpoints = clear_breakpoints,
    .wake = wake,
};

static const struct machine_ops core_ops = {
    .run = run,
    .cycle = cycle,
    .totals = totals,
    .peek = peek,
    .poke = poke,
    .read_register = read_register,
    .forget_code = forget_code,
    .observe = observe,
    .destroy = destroy,
    .debug = &core_debug_ops,
};

/* picolibc's own link script lets the stack grow down through the heap, as far as the data. The
 * limit is a frame higher, because the data may end with a task's stack. */
static void find_picolibc_stack(struct core *core)
{
    const uint32_t frame_bytes = 16;
    uint32_t data_end;
    uint32_t top;

    if (program_symbol(core->options.program, "__bss_end", &data_end) &&
        program_symbol(core->options.program, "__stack", &top) && data_end < top) {
        core->stack.guard = core->stack.limit = data_end + frame_bytes;
        core->stack.top = top;
    }
}

static void find_tohost(struct core *core)
{
    uint32_t fromhost = 0;

    core->has_tohost = program_symbol(core->options.program, "tohost", &core->tohost);
    if (core->has_tohost) {
        program_symbol(core->options.program, "fromhost", &fromhost);
        host_htif_attach(core->options.host, core->tohost, fromhost);
    }
}

struct machine *core_machine_create(const struct machine_options *options, spmkit_error *error)
{
    struct core *core = calloc(1, sizeof *core);

    if (core == NULL) {
        fail(error, "out of memory");
        return NULL;
    }
    core->options = *options;
    core->engine = options->subsystem != NULL
                       ? external_engine_create(options->subsystem, error)
                       : engine_create(options->engine_name, &core->options.engine, error);
    if (core->engine == NULL) {
        free(core);
        return NULL;
    }
    core->machine.ops = &core_ops;
    core->machine.engine = core->engine;
    core->devices = options->devices;
    core->host_status = host_status(options->host);
    core->pc = program_entry(options->program);
    core->latest_trap_instructions = UINT64_MAX;
    core->blocks.fetch = fetch;
    core->blocks.context = core;
    core->blocks.observers = &core->observers;
    threaded_init(core);
    blocks_init(&core->blocks);
    debug_update(core);
    find_picolibc_stack(core);
    find_tohost(core);
    return &core->machine;
}
