#include "sw/predict/code.h"

#include <stdlib.h>
#include <string.h>

#include "sw/cli/message.h"
#include "sw/optimize/text.h"

enum {
    RA = 1,
    SP = 2,
    T0 = 5
};

/* The few kinds of instruction that matter here. */
struct instruction {
    enum {
        OTHER,
        JUMP,          /* to pc + immediate */
        JUMP_REGISTER, /* to rs1 + immediate */
        UPPER_PC,
        ADJUST_SP,
        SAVE_RA
    } kind;
    unsigned rd, rs1;
    int32_t immediate;
};

static uint32_t bits_of(uint32_t word, unsigned high, unsigned low, unsigned position)
{
    return (word >> low & ((2U << (high - low)) - 1)) << position;
}

static int32_t with_sign(uint32_t value, unsigned width)
{
    return (int32_t)(value << (32 - width)) >> (32 - width);
}

static struct instruction decode_compressed(uint32_t word)
{
    unsigned rd = bits_of(word, 11, 7, 0), rs2 = bits_of(word, 6, 2, 0);
    uint32_t jump = bits_of(word, 12, 12, 11) | bits_of(word, 11, 11, 4) | bits_of(word, 10, 9, 8) |
                    bits_of(word, 8, 8, 10) | bits_of(word, 7, 7, 6) | bits_of(word, 6, 6, 7) |
                    bits_of(word, 5, 3, 1) | bits_of(word, 2, 2, 5);
    uint32_t sixteens = bits_of(word, 12, 12, 9) | bits_of(word, 6, 6, 4) | bits_of(word, 5, 5, 6) |
                        bits_of(word, 4, 3, 7) | bits_of(word, 2, 2, 5);

    switch (word & 0xe003) {
    case 0x2001: /* c.jal */
        return (struct instruction){JUMP, RA, 0, with_sign(jump, 12)};
    case 0xa001: /* c.j */
        return (struct instruction){JUMP, 0, 0, with_sign(jump, 12)};
    case 0x0001: /* c.addi */
        return (struct instruction){rd == SP ? ADJUST_SP : OTHER, rd, rd,
                                    with_sign(bits_of(word, 12, 12, 5) | rs2, 6)};
    case 0x6001: /* c.addi16sp */
        return (struct instruction){rd == SP ? ADJUST_SP : OTHER, rd, rd, with_sign(sixteens, 10)};
    case 0xc002: /* c.swsp */
        return (struct instruction){rs2 == RA ? SAVE_RA : OTHER, 0, SP,
                                    bits_of(word, 12, 9, 2) | bits_of(word, 8, 7, 6)};
    case 0x8002: /* c.jr, c.jalr, c.mv and c.add */
        return rs2 == 0 && rd != 0
                   ? (struct instruction){JUMP_REGISTER, bits_of(word, 12, 12, 0), rd, 0}
                   : (struct instruction){.rd = rd};
    case 0x4002: /* c.lwsp */
        return (struct instruction){.rd = rd};
    default:
        return (struct instruction){0};
    }
}

static struct instruction decode_whole(uint32_t word)
{
    unsigned rd = bits_of(word, 11, 7, 0), rs1 = bits_of(word, 19, 15, 0);
    uint32_t jump = bits_of(word, 31, 31, 20) | bits_of(word, 30, 21, 1) |
                    bits_of(word, 20, 20, 11) | bits_of(word, 19, 12, 12);

    if ((word & 0xfffff) == 0x10113) {
        return (struct instruction){ADJUST_SP, SP, SP, (int32_t)word >> 20};
    }
    if ((word & 0x1fff07f) == 0x112023) {
        return (struct instruction){SAVE_RA, 0, SP, with_sign(bits_of(word, 31, 25, 5) | rd, 12)};
    }
    switch (word & 0x7f) {
    case 0x6f:
        return (struct instruction){JUMP, rd, 0, with_sign(jump, 21)};
    case 0x67:
        return (struct instruction){JUMP_REGISTER, rd, rs1, (int32_t)word >> 20};
    case 0x17:
        return (struct instruction){UPPER_PC, rd, 0, (int32_t)(word & 0xfffff000)};
    case 0x23: /* stores and branches write no register */
    case 0x63:
        return (struct instruction){0};
    default:
        return (struct instruction){.rd = rd};
    }
}

static const char *callee_name(const struct image *image, uint32_t target)
{
    static const char prefix[] = "__wrap_";
    const char *name = image->functions.items[image_function_at(image, target)].name;

    return strncmp(name, prefix, strlen(prefix)) == 0 ? name + strlen(prefix) : name;
}

static void add_call(struct function_code *function, struct call call)
{
    for (size_t index = 0; index < function->call_count; index++) {
        call.ordinal +=
            !function->calls[index].tail && strcmp(function->calls[index].callee, call.callee) == 0;
    }
    *APPEND(function->calls, function->call_count) = call;
}

static void read_function(const struct image *image, const struct symbol *symbol,
                          struct function_code *function)
{
    const uint8_t *bytes = image_bytes(image, symbol->address, symbol->size_bytes, NULL);
    struct instruction before = {0};
    int32_t frame_bytes = 0, slot_depth = 0;
    bool is_fixed = true;

    for (uint32_t offset = 0, length; bytes && offset + 2 <= symbol->size_bytes; offset += length) {
        uint32_t pc = symbol->address + offset, word = 0;

        length = bytes[offset] % 4 == 3 && offset + 4 <= symbol->size_bytes ? 4 : 2;
        memcpy(&word, bytes + offset, length);

        struct instruction now = length == 4 ? decode_whole(word) : decode_compressed(word);
        bool is_far = now.kind == JUMP_REGISTER && before.kind == UPPER_PC && before.rd == now.rs1;
        uint32_t target = pc + now.immediate + (is_far ? before.immediate - 4U : 0);
        bool is_direct = now.kind == JUMP || is_far;

        function->jumps_by_register |=
            now.kind == JUMP_REGISTER && !is_far && now.rd == 0 && now.rs1 != RA && now.rs1 != T0;
        if (is_direct ? now.rd == RA || target - symbol->address >= symbol->size_bytes
                      : now.kind == JUMP_REGISTER && now.rd == RA) {
            is_fixed &= now.rd != T0;
            add_call(function,
                     (struct call){pc, pc + length, is_direct ? callee_name(image, target) : "*",
                                   is_direct ? image_function_at(image, target)
                                             : image->functions.count - 1,
                                   0, now.rd != RA});
        } else if (now.kind == ADJUST_SP) {
            frame_bytes -= now.immediate < 0 ? now.immediate : 0;
        } else if (now.kind == SAVE_RA && slot_depth == 0) {
            slot_depth = frame_bytes - now.immediate;
        } else if (now.rd == SP) {
            is_fixed = false;
        }
        before = now;
    }
    if (is_fixed && slot_depth > 0 && slot_depth <= frame_bytes) {
        function->frame_bytes = frame_bytes;
        function->return_slot = frame_bytes - slot_depth;
    }
}

struct code code_create(const struct image *image)
{
    return (struct code){image,
                         allocated(calloc(image->functions.count, sizeof(struct function_code)))};
}

void code_free(struct code *code)
{
    for (size_t index = 0; code->functions && index < code->image->functions.count; index++) {
        free(code->functions[index].calls);
    }
    free(code->functions);
}

const struct function_code *code_function(struct code *code, uint32_t function)
{
    struct function_code *entry = &code->functions[function];

    if (!entry->is_read) {
        entry->is_read = true;
        read_function(code->image, &code->image->functions.items[function], entry);
    }
    return entry;
}

const struct call *code_call_at(struct code *code, uint32_t pc)
{
    const struct function_code *function = code_function(code, image_function_at(code->image, pc));

    for (size_t index = 0; index < function->call_count; index++) {
        if (function->calls[index].pc == pc && !function->calls[index].tail) {
            return &function->calls[index];
        }
    }
    return NULL;
}
