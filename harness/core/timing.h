/* The cycles that lowRISC Ibex takes: two stages, the fast multiplier, no branch target ALU, and an
 * instruction memory that answers in the next cycle. Each runs from the start of one instruction
 * to the start of the next. */
#ifndef HARNESS_CORE_TIMING_H
#define HARNESS_CORE_TIMING_H

enum timing {
    CYCLES_SIMPLE = 1, /* also a branch that is not taken, a CSR access and a fence */
    CYCLES_HIT = 2,    /* the request, then the response */
    CYCLES_MULTIPLY = 3,
    CYCLES_MULTIPLY_HIGH = 4,
    CYCLES_DIVIDE = 37,
    CYCLES_DIVIDE_BY_ZERO = 2,
    CYCLES_JUMP = 2, /* also fence.i */
    CYCLES_TAKEN_BRANCH = 3,

    /* Added to any jump whose target is a 32-bit instruction that lies across two words. */
    CYCLES_SPLIT_TARGET = 1,

    /* A write or set of mstatus or mie, which flushes the pipeline. */
    CYCLES_CSR_FLUSH = 3,

    /* To the handler, from the start of the instruction that traps or is interrupted, or from the
     * response that carries an error. */
    CYCLES_TRAP = 3,
    CYCLES_MRET = 3,

    /* The end of a flush or of mret, in which the pipeline is empty and an interrupt can start. */
    CYCLES_REFILL = 1,

    /* From wfi to the first cycle that can end the sleep, and from the cycle that does to the next
     * instruction or to the start of the interrupt's CYCLES_TRAP. */
    CYCLES_FALL_ASLEEP = 3,
    CYCLES_WAKE = 2,
    CYCLES_WAKE_TO_TRAP = 1
};

#endif
