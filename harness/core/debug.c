#include "harness/core/core.h"
#include "harness/core/decode.h"

#include <string.h>

enum {
    ON_ACCESS = SPMKIT_ON_LOAD | SPMKIT_ON_STORE
};

static const spmkit_breakpoint *find_hit(const struct debug *debug, unsigned on, uint32_t address,
                                         uint32_t size_bytes)
{
    for (size_t i = 0; i < debug->count; i++) {
        const spmkit_breakpoint *breakpoint = &debug->breakpoints[i];

        if ((breakpoint->on & on) && (address - breakpoint->address < breakpoint->size_bytes ||
                                      breakpoint->address - address < size_bytes)) {
            return breakpoint;
        }
    }
    return NULL;
}

static bool breaks(void *context, uint32_t pc)
{
    const struct core *core = context;

    return find_hit(&core->debug, SPMKIT_ON_EXECUTE, pc, 1) != NULL ||
           (core->options.window != NULL && wave_window_may_open(core->options.window, pc));
}

void debug_update(struct core *core)
{
    struct debug *debug = &core->debug;

    debug->watches = false;
    for (size_t i = 0; i < debug->count; i++) {
        debug->watches |= (debug->breakpoints[i].on & ON_ACCESS) != 0;
    }
    debug->active =
        debug->count != 0 || core->options.window != NULL || core->observers.on_instruction != NULL;
    core->blocks.breaks = debug->active ? breaks : NULL;
    blocks_flush(&core->blocks);
}

bool debug_add(struct core *core, spmkit_breakpoint breakpoint)
{
    struct debug *debug = &core->debug;

    if (debug->count == SPMKIT_MAX_BREAKPOINTS) {
        return false;
    }
    debug->breakpoints[debug->count++] = breakpoint;
    debug_update(core);
    return true;
}

bool debug_remove(struct core *core, spmkit_breakpoint breakpoint)
{
    struct debug *debug = &core->debug;

    for (size_t i = 0; i < debug->count; i++) {
        if (memcmp(&debug->breakpoints[i], &breakpoint, sizeof breakpoint) == 0) {
            debug->breakpoints[i] = debug->breakpoints[--debug->count];
            debug_update(core);
            return true;
        }
    }
    return false;
}

void debug_follow_wave(struct core *core)
{
    core->engine->ops->advance(core->engine, core->cycle);
    wave_window_follow(core->options.window, core->cycle, core->pc, core->x[REGISTER_RA],
                       core->x[REGISTER_SP]);
}

/* What the op is about to load or store. An atomic's `stored` is not known yet. */
static spmkit_instruction foresee(const struct core *core, const struct op *op)
{
    spmkit_instruction next = {.cycle = core->cycle, .pc = core->pc};

    if (op->kind == OP_ATOMIC) {
        enum atomic operation = field(op->immediate, 31, 27);

        next.address = core->x[op->rs1];
        next.size_bytes = 4;
        next.loads = operation != ATOMIC_STORE_CONDITIONAL;
        next.stores = next.loads ? operation != ATOMIC_LOAD_RESERVED
                                 : core->reserved && core->reserved_address == next.address;
    } else if (op_access_bytes(op) != 0) {
        next.address = core->x[op->rs1] + op->immediate;
        next.size_bytes = op_access_bytes(op);
        next.stores = op->kind >= OP_SB;
        next.loads = !next.stores;
        next.stored = next.stores ? field(core->x[op->rs2], 8 * next.size_bytes - 1, 0) : 0;
    }
    return next;
}

static bool stops(struct core *core, unsigned on, uint32_t address, uint32_t size_bytes)
{
    struct debug *debug = &core->debug;
    unsigned passed = debug->passed_cycle == core->cycle ? debug->passed : 0;
    const spmkit_breakpoint *hit = find_hit(debug, on & ~passed, address, size_bytes);

    if (hit == NULL) {
        return false;
    }
    debug->passed_cycle = core->cycle;
    debug->passed = passed | on;
    core->machine.hit = *hit;
    core->stop = SPMKIT_BREAKPOINT;
    return true;
}

/* The CSR that an instruction writes, or 0. */
static unsigned written_csr(uint32_t bits)
{
    uint32_t operation = field(bits, 13, 12);
    bool writes = operation == 1 || (operation != 0 && field(bits, 19, 15) != 0);

    if (bits == INSTRUCTION_MRET) {
        return CSR_MSTATUS;
    }
    return field(bits, 6, 0) == OPCODE_SYSTEM && writes ? field(bits, 31, 20) : 0;
}

static void report(struct core *core, spmkit_instruction *done)
{
    uint32_t whole = done->bits % 4 == 3 ? done->bits : expand_compressed(done->bits);
    uint32_t opcode = field(whole, 6, 0);

    /* The only ebreak that retires is a call of the host. */
    if (whole == INSTRUCTION_EBREAK) {
        done->rd = REGISTER_A0;
    } else if (opcode != OPCODE_STORE && opcode != OPCODE_BRANCH && opcode != OPCODE_FENCE) {
        done->rd = field(whole, 11, 7);
    }
    done->value = core->x[done->rd];
    if (opcode == OPCODE_ATOMIC && done->stores) {
        core_peek(core, done->address, &done->stored, sizeof done->stored);
    }
    done->csr = written_csr(whole);
    if (done->csr != 0) {
        done->csr_value = csr_peek(core, done->csr);
    }
    core->observers.on_instruction(core->observers.context, done);
}

static uint32_t fetch_bits(struct core *core)
{
    uint32_t bits = 0;

    if (!core_peek(core, core->pc, &bits, 4)) {
        core_peek(core, core->pc, &bits, 2);
    }
    return instruction_bytes(bits) == 4 ? bits : (uint16_t)bits;
}

static void step(struct core *core, struct op *op, spmkit_instruction *next)
{
    uint64_t instructions = core->instructions;
    uint64_t flushes = core->blocks.flushes;
    const void *handler = op->handler;
    bool observed = core->observers.on_instruction != NULL;

    next->bits = observed ? fetch_bits(core) : 0;
    op->handler = blocks_single_handler(&core->blocks, op);
    core->deadline_cycle = core->cycle + 1;
    core_run_blocks(core, op);
    if (core->blocks.flushes == flushes) {
        op->handler = handler;
    }
    if (observed && core->instructions != instructions) {
        report(core, next);
    }
}

void debug_run(struct core *core)
{
    struct op *op = blocks_find(&core->blocks, core->pc);
    bool breaks_here = block_breaks(&core->blocks, op);
    uint64_t step_cycle = UINT64_MAX;

    if (breaks_here || core->debug.watches || core->observers.on_instruction != NULL) {
        step_cycle = 0;
    } else if (core->options.window != NULL) {
        step_cycle = wave_window_step_cycle(core->options.window, core->cycle);
    }
    if (core->cycle < step_cycle) {
        core->deadline_cycle =
            step_cycle < core->deadline_cycle ? step_cycle : core->deadline_cycle;
        core_run_blocks(core, op);
        return;
    }

    spmkit_instruction next = foresee(core, op);
    unsigned on = (next.loads ? SPMKIT_ON_LOAD : 0) | (next.stores ? SPMKIT_ON_STORE : 0);

    if (!(breaks_here && stops(core, SPMKIT_ON_EXECUTE, core->pc, 1)) &&
        !(on != 0 && stops(core, on, next.address, next.size_bytes))) {
        step(core, op, &next);
    }
}
