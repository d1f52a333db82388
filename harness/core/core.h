/* The inside of the RV32IMAC core, shared by its files. Others see it as a struct machine.
 *
 * threaded.c runs blocks of ops and counts time only where it leaves one. Before it calls any other
 * file, it brings `pc` and the counts here up to the start of the op, which the callee then
 * finishes, counts included. core.c decides what runs next. */
#ifndef HARNESS_CORE_CORE_H
#define HARNESS_CORE_CORE_H

#include "harness/core/blocks.h"
#include "harness/core/csr.h"
#include "harness/core/debug.h"
#include "harness/core/idle.h"
#include "harness/simulation/machine.h"

/* The stack is [limit, top). Nothing lives in [guard, limit). */
struct stack_bounds {
    uint32_t guard;
    uint32_t limit;
    uint32_t top;
};

/* The threaded loop leaves this often at least, so that no field of a tally overflows. */
enum {
    SLICE_CYCLES = 16384
};

struct core {
    struct machine machine;
    uint32_t x[REGISTERS];
    uint32_t pc;
    struct stack_bounds stack;

    uint64_t cycle; /* in which the instruction at `pc` starts */
    uint64_t instructions;
    uint64_t stall_cycles;

    /* No op starts in or after this cycle before core.c has had a look. */
    uint64_t deadline_cycle;

    struct engine *engine;
    struct devices *devices;
    spmkit_observers observers;
    uint64_t observed_misses;

    bool has_tohost;
    uint32_t tohost;

    bool asleep;
    uint64_t empty_cycle;    /* the pipeline was empty from this cycle */
    uint64_t refilled_cycle; /* to the one before this */
    bool reserved;
    uint32_t reserved_address;
    struct csrs csrs;
    struct trap latest_trap;
    uint64_t latest_trap_instructions; /* the count when it was taken */
    uint32_t latest_trap_x[REGISTERS]; /* and the registers */
    struct idle_watch idle;

    struct machine_options options;
    const struct host_status *host_status;
    spmkit_stop stop;
    spmkit_error message;

    struct op indirect; /* the LINK of an indirect jump that missed its guess */
    struct debug debug;
    struct blocks blocks;

    size_t hit_count; /* not yet given to on_hits */
    spmkit_hit hits[(SLICE_CYCLES + BLOCK_MOST_CYCLES) / CYCLES_HIT + 1];
};

static inline struct site core_site(const struct core *core)
{
    return (struct site){.pc = core->pc, .return_address = core->x[REGISTER_RA]};
}

static inline void core_retire(struct core *core, unsigned cycles)
{
    core->cycle += cycles;
    core->instructions++;
}

static inline void core_report_hits(struct core *core)
{
    if (__builtin_expect(core->hit_count != 0, 0)) {
        core->observers.on_hits(core->observers.context, core->hits, core->hit_count);
        core->hit_count = 0;
    }
}

/* core.c */

/* Ends the run, with the place of the current instruction after `what`. */
void core_stop(struct core *core, spmkit_stop stop, const char *what);

/* Continues at `target`, and returns its block. Any other op may be gone afterwards. */
struct op *core_jump(struct core *core, uint32_t target);

/* Runs from the block at `pc`, up to `deadline_cycle` at most. */
void core_run_blocks(struct core *core, struct op *block);

bool core_peek(struct core *core, uint32_t address, void *bytes, size_t count);

/* threaded.c */

void threaded_init(struct core *core);

/* Runs from the first op of a block. Returns the op that is to run next, which may be a LINK or a
 * STOP, or NULL if `pc` says so. */
const struct op *threaded_run(struct core *core, const struct op *op);

/* data_port.c. Each returns true if the next op may follow at once. Otherwise it has set `pc`. */

bool data_port_load(struct core *core, const struct op *op);
bool data_port_store(struct core *core, const struct op *op);
void data_port_atomic(struct core *core, const struct op *op);
void data_port_custom(struct core *core, const struct op *op);

/* Returns whether the engine has counted a miss since the last call. */
bool data_port_count_misses(struct core *core);

/* system.c */

void system_execute(struct core *core, const struct op *op);

/* Tells the observers of a jal or jalr that has written its link. */
void system_report_jump(struct core *core, const struct op *op, uint32_t target, uint64_t cycle);

/* The op would take sp from the stack or its guard to `sp`, below the limit. Returns true if that
 * is harmless, and otherwise ends the run. */
bool system_allow_stack_pointer(struct core *core, const struct op *op, uint32_t sp);

/* trap.c */

/* Enters the handler, or ends the run if there is none. */
void trap_take(struct core *core, uint32_t cause, uint32_t value);
void trap_return(struct core *core);

/* The bits of mip. */
uint32_t trap_pending(const struct core *core);

/* The first cycle, which may be past, in which an interrupt that mie enables is pending, and in
 * which one is taken. TIMER_NEVER if there is none. */
uint64_t trap_wake_cycle(const struct core *core);
uint64_t trap_interrupt_cycle(const struct core *core);

void trap_take_interrupt(struct core *core);

#endif
