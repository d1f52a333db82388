/* The C extension, as a rewrite into the base encoding. */
#include "harness/core/decode.h"

enum {
    ILLEGAL = 0,
    FUNCT3_ADD = 0,
    FUNCT3_SLL = 1,
    FUNCT3_WORD = 2,
    FUNCT3_XOR = 4,
    FUNCT3_SRL = 5,
    FUNCT3_OR = 6,
    FUNCT3_AND = 7,
    ALTERNATE = 0x40000000 /* makes sub of add, and sra of srl */
};

static uint32_t i_type(enum opcode opcode, uint32_t funct3, uint32_t rd, uint32_t rs1,
                       uint32_t immediate)
{
    return immediate << 20 | rs1 << 15 | funct3 << 12 | rd << 7 | opcode;
}

static uint32_t r_type(uint32_t funct3, uint32_t rd, uint32_t rs1, uint32_t rs2)
{
    return i_type(OPCODE_REGISTER, funct3, rd, rs1, rs2);
}

static uint32_t store_word(uint32_t rs1, uint32_t rs2, uint32_t offset)
{
    return field(offset, 11, 5) << 25 | i_type(OPCODE_STORE, FUNCT3_WORD, offset % 32, rs1, rs2);
}

static uint32_t jump(uint32_t bits, uint32_t rd)
{
    uint32_t offset =
        sign_extend(field(bits, 12, 12) << 11 | field(bits, 8, 8) << 10 | field(bits, 10, 9) << 8 |
                        field(bits, 6, 6) << 7 | field(bits, 7, 7) << 6 | field(bits, 2, 2) << 5 |
                        field(bits, 11, 11) << 4 | field(bits, 5, 3) << 1,
                    12);

    return field(offset, 20, 20) << 31 | field(offset, 10, 1) << 21 | field(offset, 11, 11) << 20 |
           field(offset, 19, 12) << 12 | rd << 7 | OPCODE_JAL;
}

static uint32_t branch_on_zero(uint32_t bits)
{
    uint32_t offset =
        sign_extend(field(bits, 12, 12) << 8 | field(bits, 6, 5) << 6 | field(bits, 2, 2) << 5 |
                        field(bits, 11, 10) << 3 | field(bits, 4, 3) << 1,
                    9);

    return field(offset, 12, 12) << 31 | field(offset, 10, 5) << 25 |
           i_type(OPCODE_BRANCH, field(bits, 13, 13),
                  field(offset, 4, 1) << 1 | field(offset, 11, 11), 8 + field(bits, 9, 7), 0);
}

static uint32_t small_immediate(uint32_t bits)
{
    return sign_extend(field(bits, 12, 12) << 5 | field(bits, 6, 2), 6);
}

static uint32_t shift(uint32_t bits, uint32_t funct3, uint32_t rd)
{
    if (field(bits, 12, 12) != 0) {
        return ILLEGAL;
    }
    return i_type(OPCODE_IMMEDIATE, funct3, rd, rd, field(bits, 6, 2));
}

static uint32_t quadrant_0(uint32_t bits)
{
    uint32_t data = 8 + field(bits, 4, 2);
    uint32_t base = 8 + field(bits, 9, 7);
    uint32_t offset = field(bits, 5, 5) << 6 | field(bits, 12, 10) << 3 | field(bits, 6, 6) << 2;

    switch (field(bits, 15, 13)) {
    case 0: /* c.addi4spn */
        offset = field(bits, 10, 7) << 6 | field(bits, 12, 11) << 4 | field(bits, 5, 5) << 3 |
                 field(bits, 6, 6) << 2;
        return offset == 0 ? ILLEGAL
                           : i_type(OPCODE_IMMEDIATE, FUNCT3_ADD, data, REGISTER_SP, offset);
    case 2:
        return i_type(OPCODE_LOAD, FUNCT3_WORD, data, base, offset);
    case 6:
        return store_word(base, data, offset);
    default:
        return ILLEGAL;
    }
}

static uint32_t arithmetic(uint32_t bits)
{
    static const uint8_t funct3[4] = {FUNCT3_ADD, FUNCT3_XOR, FUNCT3_OR, FUNCT3_AND};
    uint32_t rd = 8 + field(bits, 9, 7);
    uint32_t operation = field(bits, 6, 5);

    if (field(bits, 11, 10) == 2) {
        return i_type(OPCODE_IMMEDIATE, FUNCT3_AND, rd, rd, small_immediate(bits));
    }
    if (field(bits, 12, 12) != 0) {
        return ILLEGAL;
    }
    if (field(bits, 11, 11) == 0) {
        return shift(bits, FUNCT3_SRL, rd) | (field(bits, 10, 10) != 0 ? ALTERNATE : 0);
    }
    return r_type(funct3[operation], rd, rd, 8 + field(bits, 4, 2)) |
           (operation == 0 ? ALTERNATE : 0);
}

/* c.lui and c.addi16sp. */
static uint32_t upper_or_stack(uint32_t bits, uint32_t rd)
{
    if (small_immediate(bits) == 0) {
        return ILLEGAL;
    }
    if (rd != REGISTER_SP) {
        return small_immediate(bits) << 12 | rd << 7 | OPCODE_LUI;
    }

    uint32_t offset = field(bits, 12, 12) << 9 | field(bits, 4, 3) << 7 | field(bits, 5, 5) << 6 |
                      field(bits, 2, 2) << 5 | field(bits, 6, 6) << 4;

    return i_type(OPCODE_IMMEDIATE, FUNCT3_ADD, rd, rd, sign_extend(offset, 10));
}

static uint32_t quadrant_1(uint32_t bits)
{
    uint32_t rd = field(bits, 11, 7);

    switch (field(bits, 15, 13)) {
    case 0: /* c.addi */
        return i_type(OPCODE_IMMEDIATE, FUNCT3_ADD, rd, rd, small_immediate(bits));
    case 1:
        return jump(bits, REGISTER_RA);
    case 2: /* c.li */
        return i_type(OPCODE_IMMEDIATE, FUNCT3_ADD, rd, 0, small_immediate(bits));
    case 3:
        return upper_or_stack(bits, rd);
    case 4:
        return arithmetic(bits);
    case 5:
        return jump(bits, 0);
    default:
        return branch_on_zero(bits);
    }
}

/* c.mv, c.add, c.jr, c.jalr and c.ebreak. */
static uint32_t move_or_jump(uint32_t bits, uint32_t rd, uint32_t rs2)
{
    bool second = field(bits, 12, 12) != 0;

    if (rs2 != 0) {
        return r_type(FUNCT3_ADD, rd, second ? rd : 0, rs2);
    }
    if (rd != 0) {
        return i_type(OPCODE_JALR, 0, second ? REGISTER_RA : 0, rd, 0);
    }
    return second ? INSTRUCTION_EBREAK : ILLEGAL;
}

static uint32_t quadrant_2(uint32_t bits)
{
    uint32_t rd = field(bits, 11, 7);
    uint32_t rs2 = field(bits, 6, 2);
    uint32_t offset = field(bits, 3, 2) << 6 | field(bits, 12, 12) << 5 | field(bits, 6, 4) << 2;

    switch (field(bits, 15, 13)) {
    case 0:
        return shift(bits, FUNCT3_SLL, rd);
    case 2:
        return rd == 0 ? ILLEGAL : i_type(OPCODE_LOAD, FUNCT3_WORD, rd, REGISTER_SP, offset);
    case 4:
        return move_or_jump(bits, rd, rs2);
    case 6:
        return store_word(REGISTER_SP, rs2, field(bits, 8, 7) << 6 | field(bits, 12, 9) << 2);
    default:
        return ILLEGAL;
    }
}

uint32_t expand_compressed(uint32_t bits)
{
    switch (field(bits, 1, 0)) {
    case 0:
        return quadrant_0(bits);
    case 1:
        return quadrant_1(bits);
    default:
        return quadrant_2(bits);
    }
}
