/* One transaction on the subsystem's OBI port, or on its port for the custom instructions. */
#ifndef MODEL_ACCESS_H
#define MODEL_ACCESS_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

enum {
    PATIENCE_STEPS = 1 << 14 /* of a long wait, between two looks at whether the user gave up */
};

/* Each is its funct3 plus one. */
enum instruction {
    INSTRUCTION_NONE,
    INSTRUCTION_NUM_STORES,
    INSTRUCTION_GET_INDEX,
    INSTRUCTION_STORE_INDEX,
    INSTRUCTION_LAST_UPDATE,
    INSTRUCTION_CHK_UPDATES
};

struct access {
    uint64_t cycle;      /* in which `req` rises: later than the previous response */
    uint32_t address;    /* of the word; a core splits a misaligned access in two */
    uint32_t data;       /* to store, in its byte lanes */
    uint32_t pc;         /* of the instruction, for model-only predictors and for messages */
    uint8_t byte_enable; /* not 0 */
    bool write;

    /* A promise, which may always be 0: in this many cycles after the response,
     * no request is for this granule of the lookaside. */
    uint8_t away_cycles;

    /* An instruction has rs1 in `address`, and rs2 or its immediate in `data`. */
    uint8_t instruction;
};

struct response {
    uint64_t cycle; /* in which `rvalid` is high: the request's plus one for a hit */
    uint32_t data;  /* the whole word, for a load */
    bool error;
};

/* Loads or stores the word at `bytes`, and returns what it held. */
static inline uint32_t access_perform(const struct access *access, uint8_t *bytes)
{
    uint32_t word;

    memcpy(&word, bytes, sizeof word);
    if (access->write) {
        uint32_t lanes = (access->byte_enable * 0x00204081U & 0x01010101U) * 0xff;
        uint32_t stored = (word & ~lanes) | (access->data & lanes);

        memcpy(bytes, &stored, sizeof stored);
    }
    return word;
}

#endif
