/* A predictor as a program carries it: lines of text that hold no address, and so stay valid when
 * the program is linked again. After each link they become the machine code of a decision tree.
 *
 *     spm_hot_rules 1
 *     LEVEL VERDICT WEIGHT all
 *     LEVEL VERDICT WEIGHT call ORDINAL CALLEE FUNCTION FILE
 *     LEVEL VERDICT WEIGHT size BYTES
 *     LEVEL VERDICT WEIGHT stack BYTES
 *
 * A line's children follow it, a level deeper, and what matches none of them gets its verdict. The
 * code takes the size in t2, gives the verdict in t3, returns through t0 and changes t4 and t5. */
#ifndef SW_PREDICT_RULES_H
#define SW_PREDICT_RULES_H

#include "sw/optimize/text.h"
#include "sw/predict/code.h"

#define RULES_HEADER "spm_hot_rules 1\n"
#define RULES_SECTION ".spm_hot_rules"
#define RULES_CODE_SYMBOL "spm_hot_predict"
#define RULES_MAIN_SP_SYMBOL "spm_hot_main_sp"

enum variable {
    VARIABLE_CALL,
    VARIABLE_SIZE,
    VARIABLE_STACK
};

enum {
    RULES_REACH_BYTES = 2048, /* above sp, for one load */
    RULES_MOST_WORDS = 1023,  /* that one branch can cross */
    RULES_CALLER_INSTRUCTIONS = 2
};

/* The least number that is nearer to `high`. */
static inline uint32_t rules_boundary(uint32_t low, uint32_t high)
{
    return low + (high - low) / 2 + 1;
}

/* Adds the line for a call's address, a size or a stack depth. */
void rules_add(struct text *rules, struct code *code, unsigned level, unsigned verdict,
               double weight, enum variable variable, uint32_t key);

struct decision_code {
    uint32_t words[RULES_MOST_WORDS];
    size_t count;

    /* For one allocation, with the caller's. */
    double mean_instructions;
    unsigned most_instructions;
};

/* Rules for calls that the program no longer has are left out. */
bool rules_compile(const char *rules, struct code *code, struct decision_code *result,
                   spmkit_error *error);

/* Writes the code into an ELF that has rules and symbols. Any other file stays as it is. */
bool rules_bind(const char *elf, bool *is_bound, spmkit_error *error);

#endif
