/* Values as formulas over the memory at one point of the program. They serve only to compute
 * hints, so a formula may be wrong where stores overlap or a branch had to be guessed.
 *
 * Equal formulas are one object. NULL is an unknown value, and any function here takes it. */
#ifndef SW_OPTIMIZE_IRREGULAR_FORMULA_H
#define SW_OPTIMIZE_IRREGULAR_FORMULA_H

#include "sw/source/arena.h"
#include "sw/source/source.h"

enum formula_kind {
    FORMULA_CONSTANT,
    FORMULA_OBJECT,    /* the address of `symbol`; `constant` is not 0 where C cannot name it */
    FORMULA_LOAD,      /* from operand 0 */
    FORMULA_CONVERT,   /* operand 0, cut to `bytes` and extended again */
    FORMULA_OPERATION, /* `op` on two operands; a comparison and OP_AND give 0 or 1 */
    FORMULA_SELECT,    /* operand 0 ? operand 1 : operand 2 */
    FORMULA_CHECKED,   /* operand 0, aligned to `bytes`, where `constant` bytes may be read */
    FORMULA_VARIABLE   /* of the generated code, numbered by `constant` */
};

struct formula {
    enum formula_kind kind;
    enum source_operator op;
    int bytes; /* that a load or conversion keeps */
    bool is_signed;
    bool is_wide; /* the value has 64 bits, not 32 */
    uint64_t constant;
    const struct source_symbol *symbol;
    const struct formula *operands[3];
    bool is_nameless; /* C cannot name all that it is made of */
    int height;
    size_t number; /* from 0, in the order of creation */
    const struct formula *next_in_bucket;
};

struct formulas;

struct formulas *formulas_create(struct arena *arena);

const struct formula *formula_constant(struct formulas *formulas, uint64_t value, bool is_wide);
const struct formula *formula_object(struct formulas *formulas, const struct source_symbol *symbol,
                                     uint64_t instance);
const struct formula *formula_variable(struct formulas *formulas, uint64_t number, bool is_wide);
const struct formula *formula_load(struct formulas *formulas, const struct formula *address,
                                   int bytes, bool is_signed);

const struct formula *formula_checked(struct formulas *formulas, const struct formula *address,
                                      int bytes, uint64_t reach_bytes);

/* To 8 bytes, `is_signed` is the operand's; to fewer, the result's. */
const struct formula *formula_convert(struct formulas *formulas, const struct formula *value,
                                      int bytes, bool is_signed);
const struct formula *formula_operation(struct formulas *formulas, enum source_operator op,
                                        const struct formula *left, const struct formula *right,
                                        bool is_signed);
const struct formula *formula_with(struct formulas *formulas, enum source_operator op,
                                   const struct formula *left, int64_t right);

/* Where something is unknown, guesses one side. */
const struct formula *formula_select(struct formulas *formulas, const struct formula *condition,
                                     const struct formula *if_true, const struct formula *if_false);

/* The same kind of formula on other operands. */
const struct formula *formula_rebuild(struct formulas *formulas, const struct formula *formula,
                                      const struct formula *const operands[3]);

/* Whether the address is one of two fields of one object, by a condition. Gives both. */
bool formula_picks_field(struct formulas *formulas, const struct formula *address,
                         const struct formula *fields[2]);

/* Splits off a constant term. */
const struct formula *formula_base(const struct formula *formula, int32_t *offset);

bool formula_is_constant(const struct formula *formula);
bool is_comparison(enum source_operator op);

/* Something for each formula, zero at first. The pointer lasts until the next call. */
struct formula_notes {
    char *items;
    size_t count;
};

void *formula_note(struct arena *arena, struct formula_notes *notes, const struct formula *formula,
                   size_t item_bytes);

#endif
