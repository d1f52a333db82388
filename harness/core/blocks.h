/* The cache of decoded code.
 *
 * A block is entered at its first op and runs on past branches that are not taken, up to a jump or
 * a system op, or a CONTINUE if it grows too long. It lies in the arena as
 *
 *     header, op, op, ..., LINK, LINK, ...
 *
 * Each branch, jal and CONTINUE first points at a LINK of its own, which holds the target's address
 * and leaves the threaded loop. The core then points it at the target's block for good. */
#ifndef HARNESS_CORE_BLOCKS_H
#define HARNESS_CORE_BLOCKS_H

#include "harness/core/op.h"
#include "spmkit.h"

#include <stddef.h>

enum {
    /* While its accesses hit, each op of a block starts less than this long after the first. */
    BLOCK_MOST_CYCLES = 128,
    BLOCK_BUCKETS = 8192,
    BLOCK_ARENA_OPS = 1 << 18
};

struct handlers {
    const void *single[OP_KINDS];
    const void *pair[OP_KINDS][OP_KINDS]; /* runs an op and the next, or is NULL */
    const void *watched[OP_KINDS];        /* for an access or a jump, while hits come in batches */
};

struct blocks {
    const struct handlers *handlers;
    const spmkit_observers *observers;

    /* Reads half a word of code. False for a fault. */
    bool (*fetch)(void *context, uint32_t address, uint16_t *half);

    /* Whether the threaded loop must be left before the instruction at `pc`. May be NULL. */
    bool (*breaks)(void *context, uint32_t pc);
    void *context;

    size_t used_ops;
    uint64_t flushes;
    struct op none; /* ends each chain; its pc is odd */

    /* Each bucket's latest block, which is also the guess for an indirect jump. */
    struct op *buckets[BLOCK_BUCKETS];
    struct op arena[BLOCK_ARENA_OPS];
};

/* For zeroed memory in which the handlers and `fetch` are set. */
void blocks_init(struct blocks *blocks);

/* Forgets all code, as fence.i demands. */
void blocks_flush(struct blocks *blocks);

/* The first op of the block at `pc`. Decoding a new one may flush the others. */
struct op *blocks_find(struct blocks *blocks, uint32_t pc);

/* The handler that runs this op alone. */
static inline const void *blocks_single_handler(const struct blocks *blocks, const struct op *op)
{
    const void *watched = blocks->observers->on_hits ? blocks->handlers->watched[op->kind] : NULL;

    return watched != NULL ? watched : blocks->handlers->single[op->kind];
}

static inline struct op **blocks_bucket(struct blocks *blocks, uint32_t pc)
{
    return &blocks->buckets[pc / 2 % BLOCK_BUCKETS];
}

/* Such a block leaves the threaded loop as soon as it is entered. */
static inline bool block_breaks(const struct blocks *blocks, const struct op *first)
{
    return first->handler == blocks->handlers->single[OP_LINK];
}

/* What a jump to this block costs beyond the jump itself. */
static inline tally block_entry_cost(const struct op *first)
{
    return first[-1].counts;
}

#endif
