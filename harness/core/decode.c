#include "harness/core/decode.h"

#include "model/access.h"

/* Kinds by funct3. */
static const uint8_t load_kinds[8] = {OP_LB,  OP_LH,  OP_LW,      OP_ILLEGAL,
                                      OP_LBU, OP_LHU, OP_ILLEGAL, OP_ILLEGAL};
static const uint8_t store_kinds[8] = {OP_SB,      OP_SH,      OP_SW,      OP_ILLEGAL,
                                       OP_ILLEGAL, OP_ILLEGAL, OP_ILLEGAL, OP_ILLEGAL};
static const uint8_t branch_kinds[8] = {OP_BEQ, OP_BNE, OP_ILLEGAL, OP_ILLEGAL,
                                        OP_BLT, OP_BGE, OP_BLTU,    OP_BGEU};
static const uint8_t immediate_kinds[8] = {OP_ADDI, OP_SLLI, OP_SLTI, OP_SLTIU,
                                           OP_XORI, OP_SRLI, OP_ORI,  OP_ANDI};
static const uint8_t register_kinds[8] = {OP_ADD, OP_SLL, OP_SLT, OP_SLTU,
                                          OP_XOR, OP_SRL, OP_OR,  OP_AND};
static const uint8_t multiply_kinds[8] = {OP_MUL, OP_MULH, OP_MULHSU, OP_MULHU,
                                          OP_DIV, OP_DIVU, OP_REM,    OP_REMU};

enum {
    FUNCT7_MULTIPLY = 0x01,
    FUNCT7_ALTERNATE = 0x20
};

static uint32_t branch_offset(uint32_t bits)
{
    return sign_extend(field(bits, 31, 31) << 12 | field(bits, 7, 7) << 11 |
                           field(bits, 30, 25) << 5 | field(bits, 11, 8) << 1,
                       13);
}

static uint32_t jump_offset(uint32_t bits)
{
    return sign_extend(field(bits, 31, 31) << 20 | field(bits, 19, 12) << 12 |
                           field(bits, 20, 20) << 11 | field(bits, 30, 21) << 1,
                       21);
}

static bool adjusts_stack(const struct op *op)
{
    return op->rd == REGISTER_SP && op->rs1 == REGISTER_SP;
}

static enum op_kind immediate_kind(struct op *op, uint32_t bits)
{
    enum op_kind kind = immediate_kinds[field(bits, 14, 12)];
    uint32_t funct7 = field(bits, 31, 25);

    if (kind == OP_SLLI || kind == OP_SRLI) {
        op->immediate = op->rs2;
        if (kind == OP_SRLI && funct7 == FUNCT7_ALTERNATE) {
            return OP_SRAI;
        }
        return funct7 == 0 ? kind : OP_ILLEGAL;
    }
    if (kind == OP_SLTI && op->rd == REGISTER_SINK && op->rs1 == 0) {
        return OP_MARKER;
    }
    if (kind == OP_ADDI && op->rs1 == 0) {
        return OP_CONSTANT;
    }
    if (kind == OP_ADDI && adjusts_stack(op) && (int32_t)op->immediate < 0) {
        return OP_ADDI_SP;
    }
    return kind;
}

static enum op_kind register_kind(struct op *op, uint32_t bits)
{
    enum op_kind kind = register_kinds[field(bits, 14, 12)];

    switch (field(bits, 31, 25)) {
    case 0:
        if (kind == OP_ADD && op->rs2 == REGISTER_SP && op->rs1 != 0) {
            op->rs2 = op->rs1;
            op->rs1 = REGISTER_SP;
        }
        return kind == OP_ADD && adjusts_stack(op) ? OP_ADD_SP : kind;
    case FUNCT7_MULTIPLY:
        return multiply_kinds[field(bits, 14, 12)];
    case FUNCT7_ALTERNATE:
        if (kind == OP_ADD) {
            return adjusts_stack(op) ? OP_SUB_SP : OP_SUB;
        }
        return kind == OP_SRL ? OP_SRA : OP_ILLEGAL;
    default:
        return OP_ILLEGAL;
    }
}

static enum op_kind atomic_kind(uint32_t bits)
{
    uint32_t operation = field(bits, 31, 27);
    bool known = operation <= ATOMIC_STORE_CONDITIONAL || operation % 4 == 0;

    if (!known || field(bits, 14, 12) != 2 ||
        (operation == ATOMIC_LOAD_RESERVED && field(bits, 24, 20) != 0)) {
        return OP_ILLEGAL;
    }
    return OP_ATOMIC;
}

/* last_update has an immediate of 0 or 1, and the others a funct7 of 0. */
static enum op_kind custom_kind(uint32_t bits)
{
    uint32_t instruction = field(bits, 14, 12) + 1;
    uint32_t spare = field(bits, 31, instruction == INSTRUCTION_LAST_UPDATE ? 21 : 25);

    return instruction <= INSTRUCTION_CHK_UPDATES && spare == 0 ? OP_CUSTOM : OP_ILLEGAL;
}

static enum op_kind system_kind(uint32_t bits)
{
    switch (bits) {
    case INSTRUCTION_ECALL:
        return OP_ECALL;
    case INSTRUCTION_EBREAK:
        return OP_EBREAK;
    case INSTRUCTION_WFI:
        return OP_WFI;
    case INSTRUCTION_MRET:
        return OP_MRET;
    default:
        return field(bits, 13, 12) != 0 ? OP_CSR : OP_ILLEGAL;
    }
}

/* Also replaces the immediate, which comes in as the I type's, where the kind has another. */
static enum op_kind decode_kind(struct op *op, uint32_t bits)
{
    uint32_t funct3 = field(bits, 14, 12);

    switch (field(bits, 6, 0)) {
    case OPCODE_LUI:
        op->immediate = field(bits, 31, 12) << 12;
        return OP_CONSTANT;
    case OPCODE_AUIPC:
        op->immediate = op->pc + (field(bits, 31, 12) << 12);
        return OP_CONSTANT;
    case OPCODE_IMMEDIATE:
        return immediate_kind(op, bits);
    case OPCODE_REGISTER:
        return register_kind(op, bits);
    case OPCODE_LOAD:
        return load_kinds[funct3];
    case OPCODE_STORE:
        op->immediate = sign_extend(field(bits, 31, 25) << 5 | field(bits, 11, 7), 12);
        return store_kinds[funct3];
    case OPCODE_BRANCH:
        op->immediate = op->pc + branch_offset(bits);
        return branch_kinds[funct3];
    case OPCODE_JAL:
        op->immediate = op->pc + jump_offset(bits);
        return op->immediate == op->pc && op->rd == REGISTER_SINK ? OP_SPIN : OP_JAL;
    case OPCODE_JALR:
        return funct3 == 0 ? OP_JALR : OP_ILLEGAL;
    case OPCODE_FENCE:
        if (funct3 == 0) {
            op->rd = REGISTER_SINK;
            return OP_CONSTANT;
        }
        return funct3 == 1 ? OP_FENCE_I : OP_ILLEGAL;
    case OPCODE_ATOMIC:
        return atomic_kind(bits);
    case OPCODE_CUSTOM_0:
        return custom_kind(bits);
    case OPCODE_SYSTEM:
        return system_kind(bits);
    default:
        return OP_ILLEGAL;
    }
}

struct op decode(uint32_t bits, uint32_t pc)
{
    unsigned size_bytes = instruction_bytes(bits);
    uint32_t whole = size_bytes == 4 ? bits : expand_compressed(bits);
    uint8_t rd = (uint8_t)field(whole, 11, 7);
    struct op op = {
        .immediate = sign_extend(field(whole, 31, 20), 12),
        .pc = pc,
        .rd = rd != 0 ? rd : REGISTER_SINK,
        .rs1 = (uint8_t)field(whole, 19, 15),
        .rs2 = (uint8_t)field(whole, 24, 20),
    };

    op.kind = (uint8_t)decode_kind(&op, whole);
    if (op_is_system(&op)) {
        op.immediate = bits;
    }
    if (op.kind == OP_JAL || op.kind == OP_JALR || (op_is_system(&op) && op.kind != OP_ATOMIC)) {
        op.size_bytes = (uint8_t)size_bytes;
    }
    return op;
}
