/* The core's inner loop: each op's handler jumps straight to the next one's.
 *
 * Time lives in one variable, `slack`: the lookaside's horizon less the counts up to the start of
 * the current block. So an access checks the horizon with one comparison against its op's counts,
 * and a taken branch accounts for its whole block with one subtraction. */
#include "harness/core/core.h"
#include "harness/core/handlers.h"

#include <string.h>

#pragma GCC diagnostic ignored "-Wpedantic" /* labels as values */

/* These passes would merge the handlers' jumps, which the host then predicts worse, or read two
 * counts at once just after they were written one by one, which stalls it. */
#ifndef __clang__
#pragma GCC optimize("no-crossjumping", "no-gcse", "no-tree-tail-merge", "no-tree-slp-vectorize")
#endif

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
    bool one_by_one = core->observers.on_access != NULL && core->observers.on_hits == NULL;
    uint64_t horizon_cycle = one_by_one ? 0 : core->engine->lookaside.horizon_cycle;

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
    core_report_hits(core);
}

static inline bool call_marker(struct core *core, const struct op *op)
{
    core->options.on_marker(core->options.context, core->cycle, op->pc, (int32_t)op->immediate);
    core_retire(core, CYCLES_SIMPLE);
    if (core->options.window != NULL) {
        core->deadline_cycle = 0; /* it may have opened a window */
    }
    return true;
}

#define NEXT()                                                                                     \
    op++;                                                                                          \
    DISPATCH()

/* The most frequent ops have a handler for each pair. That saves an indirect jump, and gives the
 * remaining ones places of their own in the host's branch predictor. */
// clang-format off
#define EACH_FIRST(X) \
    X(CONSTANT) X(ADDI) X(ANDI) X(SLLI) X(SRLI) X(SRAI) X(ADD) X(SUB) X(XOR) X(OR) X(AND) X(SLTU) \
    X(MUL) X(LW) X(LBU) X(SW) X(BEQ) X(BNE) X(BLT) X(BGE) X(BLTU) X(BGEU)

#define EACH_SECOND(X, first) \
    X(first, CONSTANT) X(first, ADDI) X(first, ANDI) X(first, SLLI) X(first, SRLI) X(first, SRAI) \
    X(first, ADD) X(first, SUB) X(first, XOR) X(first, OR) X(first, AND) X(first, SLTU) \
    X(first, MUL) X(first, LW) X(first, LBU) X(first, SW) X(first, BEQ) X(first, BNE) \
    X(first, BLT) X(first, BGE) X(first, BLTU) X(first, BGEU) X(first, JAL) X(first, JALR)

#define EACH_ACCESS(X) X(LB) X(LH) X(LW) X(LBU) X(LHU) X(SB) X(SH) X(SW)

#define WATCHED_HANDLER(name) watched_##name: RUN_##name; NOTE_HIT(OP_##name >= OP_SB); NEXT();
#define SINGLE_HANDLER(name) name: RUN_##name; NEXT();
#define PAIR_HANDLER(first, second) first##_##second: RUN_##first; op++; RUN_##second; NEXT();
// clang-format on

#define NOTE_HIT(write)                                                                            \
    core->hits[core->hit_count++] = (spmkit_hit)                                                   \
    {                                                                                              \
        op->pc + (write), word                                                                     \
    }
#define JUMP_CYCLE (core->cycle + tally_cycles(window.horizon - slack + op->counts))
#define WATCHED_LABEL(name) [OP_##name] = &&watched_##name,
#define PAIR_HANDLERS(first) EACH_SECOND(PAIR_HANDLER, first)
#define PAIR_LABEL(first, second) [OP_##first][OP_##second] = &&first##_##second,
#define PAIR_LABELS(first) EACH_SECOND(PAIR_LABEL, first)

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
    static const struct handlers handlers = {
        .single =
            {
#define OP(name, cycles, loads, stores) &&name, /* NOLINT(bugprone-macro-parentheses) */
#define SYSTEM_OP(name) &&system,
#include "harness/core/ops.def"
            },
        .pair = {EACH_FIRST(PAIR_LABELS)},
        .watched = {EACH_ACCESS(WATCHED_LABEL) WATCHED_LABEL(JAL) WATCHED_LABEL(JALR)},
    };

    if (op == NULL) {
        core->blocks.handlers = &handlers;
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

#define OP(name, cycles, loads, stores) SINGLE_HANDLER(name)
#define SPECIAL_OP(name, cycles)
#define SYSTEM_OP(name)
#include "harness/core/ops.def"

    EACH_FIRST(PAIR_HANDLERS)
    EACH_ACCESS(WATCHED_HANDLER)

watched_JAL:
    COMPUTE(op->pc + op->size_bytes);
    system_report_jump(core, op, op->target->pc, JUMP_CYCLE);
    RUN_CONTINUE;

watched_JALR:
    word = (RS1 + op->immediate) & ~1U;
    COMPUTE(op->pc + op->size_bytes);
    system_report_jump(core, op, word, JUMP_CYCLE);
    ENTER_INDIRECT;

wrong_guess:
    core->indirect.pc = word;
    settle(core, &core->indirect, window.horizon - slack + op->counts);
    return &core->indirect;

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
