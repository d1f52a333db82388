#include "harness/core/blocks.h"

#include "harness/core/decode.h"

/* An op takes a cycle at least and has one LINK at most. Then the header and the last pair. */
enum {
    BLOCK_MOST_OPS = 2 * BLOCK_MOST_CYCLES + 3
};

/* A header's target is the next block in its bucket. */
static struct op **next_in_bucket(struct op *first)
{
    return &first[-1].target;
}

void blocks_init(struct blocks *blocks)
{
    blocks->none.pc = 1;
    for (size_t i = 0; i < BLOCK_BUCKETS; i++) {
        blocks->buckets[i] = &blocks->none;
    }
}

void blocks_flush(struct blocks *blocks)
{
    for (size_t i = 0; i < blocks->used_ops; i++) {
        *blocks_bucket(blocks, blocks->arena[i].pc) = &blocks->none;
    }
    blocks->used_ops = 0;
    blocks->flushes++;
}

static bool is_link_register(unsigned number)
{
    return number == REGISTER_RA || number == REGISTER_T0;
}

static bool is_observed_jump(const spmkit_observers *observers, const struct op *op)
{
    if (op->kind != OP_JAL && op->kind != OP_JALR) {
        return false;
    }
    if (is_link_register(op->rd) || (op->kind == OP_JALR && is_link_register(op->rs1))) {
        return observers->on_call != NULL || observers->on_return != NULL;
    }
    return observers->on_tail_call != NULL &&
           (op->kind == OP_JALR || observers->starts_function(observers->context, op->immediate));
}

/* Returns the instruction's size in bytes. */
static unsigned fetch_op(const struct blocks *blocks, uint32_t pc, struct op *op)
{
    uint16_t halves[2] = {0};

    for (unsigned i = 0; 2 * i < instruction_bytes(halves[0]); i++) {
        if (!blocks->fetch(blocks->context, pc + 2 * i, &halves[i])) {
            *op = (struct op){.kind = OP_FETCH_FAULT, .pc = pc, .immediate = pc + 2 * i};
            return 0;
        }
    }

    uint32_t bits = (uint32_t)halves[1] << 16 | halves[0];

    *op = decode(bits, pc);
    if (blocks->observers->on_hits == NULL && is_observed_jump(blocks->observers, op)) {
        op->kind = OP_OBSERVED_JUMP;
        op->immediate = bits;
    }
    return instruction_bytes(bits);
}

static bool breaks(const struct blocks *blocks, uint32_t pc)
{
    return blocks->breaks != NULL && blocks->breaks(blocks->context, pc);
}

/* Returns the op after the last. */
static struct op *decode_block(const struct blocks *blocks, struct op *first, uint32_t pc)
{
    tally counts = 0;

    for (struct op *op = first;; op++) {
        if (tally_cycles(counts) >= BLOCK_MOST_CYCLES || (op != first && breaks(blocks, pc))) {
            *op = (struct op){.kind = OP_CONTINUE, .pc = pc, .immediate = pc, .counts = counts};
            return op + 1;
        }

        unsigned size_bytes = fetch_op(blocks, pc, op);

        if (op == first && pc % 4 + size_bytes > 4) {
            first[-1].counts = TALLY_CYCLES(CYCLES_SPLIT_TARGET);
        }
        op->counts = counts;
        if (op_is_branch(op)) {
            op->counts += TALLY(CYCLES_TAKEN_BRANCH, 1, 0, 0);
        } else if (op->kind == OP_JAL || op->kind == OP_JALR) {
            op->counts += TALLY(CYCLES_JUMP, 1, 0, 0);
        }
        if (op_cost(op) == 0) {
            return op + 1;
        }
        counts += op_cost(op);
        pc += size_bytes;
    }
}

static bool is_watched(const struct blocks *blocks, const struct op *op)
{
    return blocks->observers->on_hits != NULL &&
           ((op->kind >= OP_LB && op->kind <= OP_SW) || is_observed_jump(blocks->observers, op));
}

static const void *handler_for(const struct blocks *blocks, const struct op *op, bool has_next)
{
    const struct handlers *handlers = blocks->handlers;

    if (is_watched(blocks, op)) {
        return handlers->watched[op->kind];
    }

    const void *pair =
        has_next && !is_watched(blocks, op + 1) ? handlers->pair[op->kind][op[1].kind] : NULL;

    return pair != NULL ? pair : handlers->single[op->kind];
}

static struct op *build_block(struct blocks *blocks, uint32_t pc)
{
    if (blocks->used_ops + BLOCK_MOST_OPS > BLOCK_ARENA_OPS) {
        blocks_flush(blocks);
    }

    struct op *first = &blocks->arena[blocks->used_ops + 1];

    first[-1] = (struct op){.pc = pc};

    struct op *end = decode_block(blocks, first, pc);

    for (struct op *op = first; op < end; op++) {
        op->handler = handler_for(blocks, op, op + 1 < end);
        if (op_is_branch(op) || op->kind == OP_JAL || op->kind == OP_CONTINUE) {
            *end = (struct op){.kind = OP_LINK, .pc = op->immediate, .source = op};
            op->target = end++;
        }
    }
    if (breaks(blocks, pc)) {
        first->handler = blocks->handlers->single[OP_LINK];
    }
    blocks->used_ops = (size_t)(end - blocks->arena);
    return first;
}

struct op *blocks_find(struct blocks *blocks, uint32_t pc)
{
    struct op **bucket = blocks_bucket(blocks, pc);
    struct op **link = bucket;

    while (*link != &blocks->none && (*link)->pc != pc) {
        link = next_in_bucket(*link);
    }

    struct op *first = *link;

    if (first == &blocks->none) {
        first = build_block(blocks, pc);
    } else {
        *link = *next_in_bucket(first);
    }
    *next_in_bucket(first) = *bucket;
    *bucket = first;
    return first;
}
