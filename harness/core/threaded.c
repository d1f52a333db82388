/* The core's inner loop: each op's handler jumps straight to the next one's.
 *
 * Time lives in one variable, `slack`: the lookaside's horizon less the counts up to the start of
 * the current block. So an access checks the horizon with one comparison against its op's counts,
 * and a taken branch accounts for its whole block with one subtraction. */
#include "harness/core/core.h"

#include <string.h>

#pragma GCC diagnostic ignored "-Wpedantic" /* labels as values */

/* These passes would merge the handlers' jumps, which the host then predicts worse. */
#ifndef __clang__
#pragma GCC optimize("no-crossjumping", "no-gcse", "no-tree-tail-merge")
#endif

/* The loop leaves this often at least, so that no field of a tally overflows. */
enum {
    SLICE_CYCLES = 16384
};

/* Both are counted from the cycle at which the core's counts were last exact. */
struct window {
    tally horizon;
    tally room; /* a block that starts within it ends before the deadline */
};

static inline tally span(uint64_t from_cycle, uint64_t to_cycle, uint64_t most_cycles)
{
    uint64_t cycles = to_cycle > from_cycle ? to_cycle - from_cycle : 0;

    return TALLY_CYCLES(cycles < most_cycles ? cycles : most_cycles);
}

static inline struct window open_window(const struct core *core)
{
    uint64_t horizon_cycle = core->observers.on_access ? 0 : core->engine->lookaside.horizon_cycle;

    return (struct window){
        .horizon = span(core->cycle, horizon_cycle, SLICE_CYCLES + BLOCK_MOST_CYCLES),
        .room = span(core->cycle + BLOCK_MOST_CYCLES, core->deadline_cycle, SLICE_CYCLES),
    };
}

static inline void settle(struct core *core, const struct op *op, tally counts)
{
    core->pc = op->pc;
    core->cycle += tally_cycles(counts);
    core->instructions += (uint16_t)(counts >> 32);
    core->engine->lookaside.loads += (uint16_t)(counts >> 16);
    core->engine->lookaside.stores += (uint16_t)counts;
}

static inline bool call_marker(struct core *core, const struct op *op)
{
    core->options.on_marker(core->options.context, core->cycle, op->pc, (int32_t)op->immediate);
    core_retire(core, CYCLES_SIMPLE);
    return true;
}

#define RD core->x[op->rd]
#define RS1 core->x[op->rs1]
#define RS2 core->x[op->rs2]
#define SIGNED(value) ((int64_t)(int32_t)(value))

#define DISPATCH() goto *(op->handler) /* NOLINT(bugprone-macro-parentheses) */

#define NEXT()                                                                                     \
    op++;                                                                                          \
    DISPATCH()

#define COMPUTE(name, value)                                                                       \
    name:                                                                                          \
    RD = (uint32_t)(value);                                                                        \
    NEXT()

/* The operands are widened, so that the one quotient that overflows needs no case of its own. */
#define DIVIDE(name, value, by_zero)                                                               \
    name:                                                                                          \
    if (RS2 == 0) {                                                                                \
        slack += TALLY_CYCLES(CYCLES_DIVIDE - CYCLES_DIVIDE_BY_ZERO);                              \
        RD = (by_zero);                                                                            \
    } else {                                                                                       \
        RD = (uint32_t)(value);                                                                    \
    }                                                                                              \
    NEXT()

#define ADJUST_STACK(name, value)                                                                  \
    name:                                                                                          \
    word = (value);                                                                                \
    if (__builtin_expect(word < core->stack.limit, 0) && RS1 >= core->stack.guard) {               \
        goto stack_limit;                                                                          \
    }                                                                                              \
    core->x[REGISTER_SP] = word;                                                                   \
    NEXT()

/* A misaligned address keeps low bits under the mask, and so matches no granule. */
#define LOOK_ASIDE(type, granule, slow)                                                            \
    word = RS1 + op->immediate;                                                                    \
    entry = &entries[(word >> granule_bits) % LOOKASIDE_ENTRIES];                                  \
    if (__builtin_expect((word & masks[sizeof(type) / 2]) != entry->granule, 0) ||                 \
        __builtin_expect(op->counts >= slack, 0)) {                                                \
        goto slow;                                                                                 \
    }                                                                                              \
    host = (void *)(entry->host_offset + word)

#define LOAD(name, type)                                                                           \
    name : {                                                                                       \
        type value;                                                                                \
        LOOK_ASIDE(type, load_granule, slow_load);                                                 \
        memcpy(&value, host, sizeof value);                                                        \
        RD = (uint32_t)value;                                                                      \
    }                                                                                              \
    NEXT()

#define STORE(name, type)                                                                          \
    name : {                                                                                       \
        type value = (type)RS2;                                                                    \
        LOOK_ASIDE(type, store_granule, slow_store);                                               \
        memcpy(host, &value, sizeof value);                                                        \
    }                                                                                              \
    NEXT()

#define ENTER(block, cost)                                                                         \
    slack -= (cost);                                                                               \
    op = (block);                                                                                  \
    if (__builtin_expect(slack <= least_slack, 0)) {                                               \
        goto LINK;                                                                                 \
    }                                                                                              \
    DISPATCH()

#define BRANCH(name, taken)                                                                        \
    name:                                                                                          \
    if (taken) {                                                                                   \
        ENTER(op->target, op->counts);                                                             \
    }                                                                                              \
    NEXT()

/* Has another file finish the op, which may take any time and move the horizon. */
#define CALL_OUT(call, cost)                                                                       \
    settle(core, op, window.horizon - slack + op->counts);                                         \
    if (!(call)) {                                                                                 \
        return NULL;                                                                               \
    }                                                                                              \
    window = open_window(core);                                                                    \
    if (window.room == 0) {                                                                        \
        core->pc = op[1].pc;                                                                       \
        return NULL;                                                                               \
    }                                                                                              \
    slack = window.horizon + op->counts + (cost);                                                  \
    least_slack = window.horizon - window.room;                                                    \
    NEXT()

const struct op *threaded_run(struct core *core, const struct op *op)
{
    static const void *const handlers[OP_KINDS] = {
#define OP(name, cycles, loads, stores) &&name, /* NOLINT(bugprone-macro-parentheses) */
#define SYSTEM_OP(name) &&system,
#include "harness/core/ops.def"
    };

    if (op == NULL) {
        core->blocks.handlers = handlers;
        return NULL;
    }

    const struct lookaside_entry *entries = core->engine->lookaside.entries;
    const unsigned granule_bits = core->engine->lookaside.granule_bits;
    const uint32_t granule_mask = UINT32_MAX << granule_bits;
    const uint32_t masks[] = {granule_mask, granule_mask | 1, granule_mask | 3};
    struct window window = open_window(core);
    tally slack = window.horizon;
    tally least_slack = window.horizon - window.room;
    const struct lookaside_entry *entry;
    const struct op *guess;
    void *host;
    uint32_t word;

    DISPATCH();

    COMPUTE(CONSTANT, op->immediate);
    COMPUTE(ADDI, RS1 + op->immediate);
    COMPUTE(SLTI, (int32_t)RS1 < (int32_t)op->immediate);
    COMPUTE(SLTIU, RS1 < op->immediate);
    COMPUTE(XORI, RS1 ^ op->immediate);
    COMPUTE(ORI, RS1 | op->immediate);
    COMPUTE(ANDI, RS1 & op->immediate);
    COMPUTE(SLLI, RS1 << op->immediate);
    COMPUTE(SRLI, RS1 >> op->immediate);
    COMPUTE(SRAI, (int32_t)RS1 >> op->immediate);
    COMPUTE(ADD, RS1 + RS2);
    COMPUTE(SUB, RS1 - RS2);
    COMPUTE(SLL, RS1 << RS2 % 32);
    COMPUTE(SLT, (int32_t)RS1 < (int32_t)RS2);
    COMPUTE(SLTU, RS1 < RS2);
    COMPUTE(XOR, RS1 ^ RS2);
    COMPUTE(SRL, RS1 >> RS2 % 32);
    COMPUTE(SRA, (int32_t)RS1 >> RS2 % 32);
    COMPUTE(OR, RS1 | RS2);
    COMPUTE(AND, RS1 & RS2);
    COMPUTE(MUL, RS1 * RS2);
    COMPUTE(MULH, SIGNED(RS1) * SIGNED(RS2) >> 32);
    COMPUTE(MULHSU, SIGNED(RS1) * (int64_t)RS2 >> 32);
    COMPUTE(MULHU, (uint64_t)RS1 * RS2 >> 32);
    DIVIDE(DIV, SIGNED(RS1) / SIGNED(RS2), UINT32_MAX);
    DIVIDE(DIVU, RS1 / RS2, UINT32_MAX);
    DIVIDE(REM, SIGNED(RS1) % SIGNED(RS2), RS1);
    DIVIDE(REMU, RS1 % RS2, RS1);

    ADJUST_STACK(ADDI_SP, core->x[REGISTER_SP] + op->immediate);
    ADJUST_STACK(ADD_SP, core->x[REGISTER_SP] + RS2);
    ADJUST_STACK(SUB_SP, core->x[REGISTER_SP] - RS2);

    LOAD(LB, int8_t);
    LOAD(LH, int16_t);
    LOAD(LW, uint32_t);
    LOAD(LBU, uint8_t);
    LOAD(LHU, uint16_t);
    STORE(SB, uint8_t);
    STORE(SH, uint16_t);
    STORE(SW, uint32_t);

    BRANCH(BEQ, RS1 == RS2);
    BRANCH(BNE, RS1 != RS2);
    BRANCH(BLT, (int32_t)RS1 < (int32_t)RS2);
    BRANCH(BGE, (int32_t)RS1 >= (int32_t)RS2);
    BRANCH(BLTU, RS1 < RS2);
    BRANCH(BGEU, RS1 >= RS2);

JAL:
    RD = op->pc + op->size_bytes;
    ENTER(op->target, op->counts);

JALR:
    word = (RS1 + op->immediate) & ~1U;
    RD = op->pc + op->size_bytes;
    guess = *blocks_bucket(&core->blocks, word);
    if (__builtin_expect(guess->pc == word, 1)) {
        ENTER(guess, op->counts + block_entry_cost(guess));
    }
    core->indirect.pc = word;
    settle(core, &core->indirect, window.horizon - slack + op->counts);
    return &core->indirect;

CONTINUE:
    ENTER(op->target, op->counts);

LINK:
    settle(core, op, window.horizon - slack);
    return op;

STOP:
    settle(core, op, window.horizon - slack + op->counts);
    return op;

MARKER:
    CALL_OUT(call_marker(core, op), op_cost(op));

slow_load:
    CALL_OUT(data_port_load(core, op), TALLY(CYCLES_HIT, 1, 1, 0));

slow_store:
    CALL_OUT(data_port_store(core, op), TALLY(CYCLES_HIT, 1, 0, 1));

stack_limit:
    CALL_OUT(system_allow_stack_pointer(core, op, word), op_cost(op));

system:
    settle(core, op, window.horizon - slack + op->counts);
    system_execute(core, op);
    return NULL;
}

void threaded_init(struct core *core)
{
    threaded_run(core, NULL);
    core->indirect = (struct op){.kind = OP_LINK};
}
