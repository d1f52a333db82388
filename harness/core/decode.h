/* From the bits of an RV32IMAC instruction to an op. */
#ifndef HARNESS_CORE_DECODE_H
#define HARNESS_CORE_DECODE_H

#include "harness/core/op.h"

enum opcode {
    OPCODE_LOAD = 0x03,
    OPCODE_CUSTOM_0 = 0x0b,
    OPCODE_FENCE = 0x0f,
    OPCODE_IMMEDIATE = 0x13,
    OPCODE_AUIPC = 0x17,
    OPCODE_STORE = 0x23,
    OPCODE_ATOMIC = 0x2f,
    OPCODE_REGISTER = 0x33,
    OPCODE_LUI = 0x37,
    OPCODE_BRANCH = 0x63,
    OPCODE_JALR = 0x67,
    OPCODE_JAL = 0x6f,
    OPCODE_SYSTEM = 0x73
};

/* Bits 31 to 27 of an atomic instruction. */
enum atomic {
    ATOMIC_ADD = 0x00,
    ATOMIC_SWAP = 0x01,
    ATOMIC_LOAD_RESERVED = 0x02,
    ATOMIC_STORE_CONDITIONAL = 0x03,
    ATOMIC_XOR = 0x04,
    ATOMIC_OR = 0x08,
    ATOMIC_AND = 0x0c,
    ATOMIC_MIN = 0x10,
    ATOMIC_MAX = 0x14,
    ATOMIC_MINU = 0x18,
    ATOMIC_MAXU = 0x1c
};

enum {
    INSTRUCTION_ECALL = 0x00000073,
    INSTRUCTION_EBREAK = 0x00100073,
    INSTRUCTION_WFI = 0x10500073,
    INSTRUCTION_MRET = 0x30200073
};

static inline uint32_t field(uint32_t bits, unsigned high, unsigned low)
{
    return (bits >> low) & ((2U << (high - low)) - 1);
}

static inline uint32_t sign_extend(uint32_t value, unsigned width)
{
    return (uint32_t)((int32_t)(value << (32 - width)) >> (32 - width));
}

static inline unsigned instruction_bytes(uint32_t bits)
{
    return (bits & 3) == 3 ? 4 : 2;
}

/* Leaves the handler and the counts zero. The top half of a compressed instruction must be zero. */
struct op decode(uint32_t bits, uint32_t pc);

/* The 32-bit instruction that a compressed one stands for, or 0 if it is illegal. */
uint32_t expand_compressed(uint32_t bits);

#endif
