/* Exceptions and interrupts. */
#include "harness/core/core.h"

#include <stdio.h>
#include <string.h>

static void stop_at_trap(struct core *core, const struct trap *trap)
{
    core->stop = SPMKIT_TRAPPED;
    fault_trap(core->options.program, core->options.engine.config, trap, &core->message);
}

static uint32_t handler_address(const struct csrs *csrs, uint32_t cause)
{
    bool vectored = (csrs->mtvec & MTVEC_VECTORED) && (cause & TRAP_INTERRUPT);

    return (csrs->mtvec & ~3U) + (vectored ? 4 * (cause & ~TRAP_INTERRUPT) : 0);
}

/* The handler's first instruction traps too, and so would for ever. */
static void stop_at_broken_handler(struct core *core, const struct trap *trap)
{
    bool nested = core->latest_trap_instructions == core->instructions;
    spmkit_error first;

    stop_at_trap(core, nested ? &core->latest_trap : trap);
    first = core->message;
    snprintf(core->message.message, sizeof core->message.message,
             "%.900s; mtvec points at 0x%08x, where no handler can run", first.message, core->pc);
}

static void jump_observed(struct core *core, uint32_t target,
                          void (*observer)(void *context, const spmkit_jump *jump))
{
    spmkit_jump jump = {.pc = core->pc, .target = target, .sp = core->x[REGISTER_SP]};

    core_jump(core, target);
    jump.cycle = core->cycle;
    if (observer != NULL) {
        observer(core->observers.context, &jump);
    }
}

void trap_take(struct core *core, uint32_t cause, uint32_t value)
{
    struct csrs *csrs = &core->csrs;
    struct trap trap = {.cause = cause, .value = value, .site = core_site(core)};
    uint32_t handler = handler_address(csrs, cause);

    if (!csrs->has_handler) {
        stop_at_trap(core, &trap);
        return;
    }
    if (handler == core->pc && !(cause & TRAP_INTERRUPT)) {
        stop_at_broken_handler(core, &trap);
        return;
    }
    core->latest_trap = trap;
    core->latest_trap_instructions = core->instructions;
    memcpy(core->latest_trap_x, core->x, sizeof core->x);
    csrs->mstatus = csrs->mstatus & MSTATUS_MIE ? MSTATUS_MPIE : 0;
    csrs->mepc = core->pc;
    csrs->mcause = cause;
    csrs->mtval = value;
    core->cycle += CYCLES_TRAP;
    jump_observed(core, handler, core->observers.on_trap);
}

void trap_return(struct core *core)
{
    struct csrs *csrs = &core->csrs;

    csrs->mstatus = MSTATUS_MPIE | (csrs->mstatus & MSTATUS_MPIE ? MSTATUS_MIE : 0);
    core->reserved = false;
    core_retire(core, CYCLES_MRET);
    core->empty_cycle = core->cycle - CYCLES_REFILL;
    jump_observed(core, csrs->mepc, core->observers.on_trap_return);
    core->refilled_cycle = core->cycle;
}

uint32_t trap_pending(const struct core *core)
{
    const struct timer *timer = &core->devices->timer;

    return (timer->software ? 1U << INTERRUPT_SOFTWARE : 0) |
           (core->cycle >= timer->due_cycle ? 1U << INTERRUPT_TIMER : 0);
}

uint64_t trap_wake_cycle(const struct core *core)
{
    const struct timer *timer = &core->devices->timer;

    if (timer->software && (core->csrs.mie & 1U << INTERRUPT_SOFTWARE)) {
        return 0;
    }
    return core->csrs.mie & 1U << INTERRUPT_TIMER ? timer->due_cycle : TIMER_NEVER;
}

/* The instruction that starts in the cycle in which the interrupt comes is already in the pipeline.
 */
uint64_t trap_interrupt_cycle(const struct core *core)
{
    uint64_t cycle = core->csrs.mstatus & MSTATUS_MIE ? trap_wake_cycle(core) : TIMER_NEVER;

    return cycle == TIMER_NEVER ? cycle : cycle + 1;
}

void trap_take_interrupt(struct core *core)
{
    bool software = trap_pending(core) & core->csrs.mie & 1U << INTERRUPT_SOFTWARE;

    if (core->cycle == core->refilled_cycle) {
        uint64_t pending_cycle = trap_wake_cycle(core);

        core->cycle = pending_cycle > core->empty_cycle ? pending_cycle : core->empty_cycle;
    }
    trap_take(core, TRAP_INTERRUPT | (software ? INTERRUPT_SOFTWARE : INTERRUPT_TIMER), 0);
}
