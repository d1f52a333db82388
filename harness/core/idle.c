#include "harness/core/core.h"

#include <stdio.h>
#include <string.h>

enum {
    /* Well above the longest memory latency, so that a copy under way shows progress. */
    LOOK_PERIOD_CYCLES = 1 << 20,
    LONGEST_LOOP_INSTRUCTIONS = 256
};

static const char *why_no_interrupt(const struct core *core)
{
    if ((core->csrs.mie & 1U << INTERRUPT_TIMER) == 0) {
        return "mie does not enable the timer interrupt";
    }
    if (core->devices->timer.due_cycle == TIMER_NEVER) {
        return "mtime will never reach mtimecmp";
    }
    return "mstatus.MIE disables interrupts";
}

static void stop_waiting(struct core *core, const char *how)
{
    char what[160];

    snprintf(what, sizeof what, "the program waits forever (%s): %s", why_no_interrupt(core), how);
    core_stop(core, SPMKIT_STUCK, what);
}

/* A program that wrote only one word of `tohost` waits for the host. True if that ends the run. */
static bool settle_host(struct core *core)
{
    if (core->has_tohost) {
        host_htif_settle(core->options.host, core->cycle);
    }
    return core->host_status->state != HOST_RUNNING;
}

static uint64_t activity(struct core *core)
{
    spmkit_totals totals;

    core->machine.ops->totals(&core->machine, &totals);

    /* Behind the user's own subsystem, any load may find that someone else has written. */
    uint64_t loads = core->options.subsystem != NULL ? totals.counters[SPM_COUNTER_LOADS] : 0;

    return core->idle.effects + loads + totals.counters[SPM_COUNTER_STORES] +
           totals.counters[SPM_COUNTER_COPY_BYTES];
}

void idle_look(struct core *core)
{
    struct idle_watch *watch = &core->idle;
    uint64_t previous_activity = watch->latest_activity;

    watch->latest_activity = activity(core);
    if (watch->latest_activity != previous_activity || trap_interrupt_cycle(core) != TIMER_NEVER ||
        core->cycle == 0) {
        watch->steps_left = 0;
    } else if (watch->steps_left == 0) {
        watch->steps_left = settle_host(core) ? 0 : LONGEST_LOOP_INSTRUCTIONS;
        watch->pc = core->pc;
        memcpy(watch->x, core->x, sizeof watch->x);
    } else if (watch->pc == core->pc && memcmp(watch->x, core->x, sizeof watch->x) == 0) {
        stop_waiting(core, "a loop that changes nothing");
    } else {
        watch->steps_left--;
    }
    watch->look_cycle = core->cycle + (watch->steps_left != 0 ? 1 : LOOK_PERIOD_CYCLES);
}

void idle_spin(struct core *core)
{
    if (settle_host(core)) {
        return;
    }
    if (trap_interrupt_cycle(core) == TIMER_NEVER) {
        stop_waiting(core, "a jump to itself");
        return;
    }

    uint64_t cycles =
        CYCLES_JUMP + tally_cycles(block_entry_cost(blocks_find(&core->blocks, core->pc)));
    uint64_t jumps = (core->deadline_cycle - core->cycle + cycles - 1) / cycles;

    core->cycle += jumps * cycles;
    core->instructions += jumps;
}

void idle_fall_asleep(struct core *core)
{
    if (settle_host(core)) {
        return;
    }
    if (trap_wake_cycle(core) == TIMER_NEVER) {
        stop_waiting(core, "wfi");
        return;
    }
    core->asleep = true;
    core->pc += 4;
    core_retire(core, CYCLES_FALL_ASLEEP);
}

void idle_sleep(struct core *core, uint64_t until_cycle)
{
    uint64_t wake_cycle = trap_wake_cycle(core);

    if (wake_cycle >= until_cycle) {
        core->cycle = until_cycle;
        return;
    }
    core->asleep = false;
    core->cycle = wake_cycle > core->cycle ? wake_cycle : core->cycle;
    core->cycle += core->csrs.mstatus & MSTATUS_MIE ? CYCLES_WAKE_TO_TRAP : CYCLES_WAKE;
}
