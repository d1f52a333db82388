/* An op is an instruction, decoded once. */
#ifndef HARNESS_CORE_OP_H
#define HARNESS_CORE_OP_H

#include "harness/core/timing.h"

#include <stdbool.h>
#include <stdint.h>

enum op_kind {
#define OP(name, cycles, loads, stores) OP_##name,
#include "harness/core/ops.def"
    OP_KINDS
};

enum {
    REGISTER_RA = 1,
    REGISTER_SP = 2,
    REGISTER_T0 = 5,
    REGISTER_A0 = 10,
    REGISTER_A1 = 11,
    REGISTER_SINK = 32, /* takes the writes to x0 */
    REGISTERS
};

/* Cycles, instructions, loads and stores, 16 bits each from the top, so that one addition counts
 * them all and one comparison checks the time. */
typedef int64_t tally;

#define TALLY(cycles, instructions, loads, stores)                                                 \
    ((tally)(cycles) << 48 | (tally)(instructions) << 32 | (tally)(loads) << 16 | (tally)(stores))

#define TALLY_CYCLES(cycles) TALLY(cycles, 0, 0, 0)

static inline uint64_t tally_cycles(tally counts)
{
    return (uint64_t)counts >> 48;
}

struct op {
    const void *handler;

    /* From the start of the block up to this op. In a branch or jump: up to its target. */
    tally counts;

    union {
        struct op *target; /* of a branch, jal or CONTINUE */
        struct op *source; /* of a LINK: the op whose target it stands in for, or NULL */

        /* In a branch or jal just decoded, the target's address. In a system op, the instruction's
         * bits, and in a FETCH_FAULT the address. */
        uint32_t immediate;
    };
    uint32_t pc;
    uint8_t kind;
    uint8_t rd;
    uint8_t rs1;
    union {
        uint8_t rs2;
        uint8_t size_bytes; /* of the instruction, in a jump or a system op other than ATOMIC */
    };
};

static inline bool op_is_branch(const struct op *op)
{
    return op->kind >= OP_BEQ && op->kind <= OP_BGEU;
}

static inline bool op_is_system(const struct op *op)
{
    return op->kind >= OP_ATOMIC;
}

/* What a plain load or store moves, or 0 for any other op. */
static inline unsigned op_access_bytes(const struct op *op)
{
    static const uint8_t sizes[OP_KINDS] = {[OP_LB] = 1,  [OP_LH] = 2, [OP_LW] = 4, [OP_LBU] = 1,
                                            [OP_LHU] = 2, [OP_SB] = 1, [OP_SH] = 2, [OP_SW] = 4};

    return sizes[op->kind];
}

/* What an op adds to the counts if the next one follows it. */
static inline tally op_cost(const struct op *op)
{
    static const tally costs[OP_KINDS] = {
#define OP(name, cycles, loads, stores) TALLY(cycles, (cycles) != 0, loads, stores),
#include "harness/core/ops.def"
    };

    return costs[op->kind];
}

#endif
