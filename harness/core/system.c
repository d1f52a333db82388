/* The ops that end a block because they may change what runs next, and the stack's limit. */
#include "harness/core/core.h"
#include "harness/core/decode.h"

enum {
    SEMIHOST_BEFORE = 0x01f01013, /* slli x0, x0, 0x1f */
    SEMIHOST_AFTER = 0x40705013   /* srai x0, x0, 7 */
};

static void breakpoint(struct core *core)
{
    uint32_t around[3];

    if (!core_peek(core, core->pc - 4, around, sizeof around) || around[0] != SEMIHOST_BEFORE ||
        around[1] != INSTRUCTION_EBREAK || around[2] != SEMIHOST_AFTER) {
        trap_take(core, TRAP_BREAKPOINT, 0);
        return;
    }
    core->x[REGISTER_A0] =
        host_semihost(core->options.host, core->x[REGISTER_A0], core->x[REGISTER_A1], core->cycle);
    core->pc += 4;
    core_retire(core, CYCLES_SIMPLE);
}

void system_report_jump(struct core *core, const struct op *op, uint32_t target, uint64_t cycle)
{
    const spmkit_observers *observers = &core->observers;
    void (*observer)(void *, const spmkit_jump *) = observers->on_tail_call;

    if (op->rd == REGISTER_RA || op->rd == REGISTER_T0) {
        observer = observers->on_call;
    } else if (op->kind == OP_JALR && (op->rs1 == REGISTER_RA || op->rs1 == REGISTER_T0)) {
        observer = observers->on_return;
    } else if (observer != NULL && !observers->starts_function(observers->context, target)) {
        return;
    }
    core_report_hits(core);
    if (observer != NULL) {
        observer(observers->context, &(spmkit_jump){cycle, op->pc, target, core->x[REGISTER_SP]});
    }
}

static void observed_jump(struct core *core, const struct op *observed)
{
    struct op op = decode(observed->immediate, observed->pc);
    uint32_t target = op.kind == OP_JAL ? op.immediate : (core->x[op.rs1] + op.immediate) & ~1U;

    core->x[op.rd] = op.pc + op.size_bytes;
    core_retire(core, CYCLES_JUMP);
    core_jump(core, target);
    system_report_jump(core, &op, target, core->cycle);
}

void system_execute(struct core *core, const struct op *op)
{
    uint32_t next_pc = op->pc + op->size_bytes;

    switch (op->kind) {
    case OP_ATOMIC:
        data_port_atomic(core, op);
        break;
    case OP_CUSTOM:
        data_port_custom(core, op);
        break;
    case OP_CSR:
        core->idle.effects++;
        if (!csr_execute(core, op)) {
            trap_take(core, TRAP_ILLEGAL, op->immediate);
        }
        break;
    case OP_ECALL:
        trap_take(core, TRAP_ECALL, 0);
        break;
    case OP_EBREAK:
        core->idle.effects++;
        breakpoint(core);
        break;
    case OP_MRET:
        trap_return(core);
        break;
    case OP_WFI:
        idle_fall_asleep(core);
        break;
    case OP_FENCE_I:
        blocks_flush(&core->blocks);
        core_retire(core, CYCLES_JUMP);
        core_jump(core, next_pc);
        break;
    case OP_SPIN:
        idle_spin(core);
        break;
    case OP_OBSERVED_JUMP:
        observed_jump(core, op);
        break;
    case OP_FETCH_FAULT:
        trap_take(core, TRAP_FETCH_FAULT, op->immediate);
        break;
    default:
        trap_take(core, TRAP_ILLEGAL, op->immediate);
        break;
    }
}

/* The second half of `la sp, ...` moves to another stack, whatever the first half passed over. */
static bool completes_address(struct core *core, const struct op *op)
{
    uint32_t previous;

    if (op->kind != OP_ADDI_SP || !core_peek(core, op->pc - 4, &previous, sizeof previous)) {
        return false;
    }

    uint32_t opcode = field(previous, 6, 0);

    return (opcode == OPCODE_LUI || opcode == OPCODE_AUIPC) &&
           field(previous, 11, 7) == REGISTER_SP;
}

bool system_allow_stack_pointer(struct core *core, const struct op *op, uint32_t sp)
{
    if (core->x[REGISTER_SP] > core->stack.top || completes_address(core, op)) {
        core->x[REGISTER_SP] = sp;
        core_retire(core, CYCLES_SIMPLE);
        return true;
    }
    core->stop = SPMKIT_TRAPPED;
    fault_stack_overflow(core->options.program, core_site(core), sp, core->stack.limit,
                         core->stack.top, &core->message);
    return false;
}
