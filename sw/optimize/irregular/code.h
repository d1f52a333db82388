/* C that computes formulas. It has no side effects and cannot fault: all arithmetic is unsigned,
 * and each load through a pointer is checked against the program's memory. See spm_hint.h. */
#ifndef SW_OPTIMIZE_IRREGULAR_CODE_H
#define SW_OPTIMIZE_IRREGULAR_CODE_H

#include "sw/optimize/irregular/study.h"

/* Conditions that all hold, outermost first. */
struct conditions {
    const struct formula **items;
    size_t count;
};

/* Starts as zero, but for the first three. */
struct code {
    struct study *study;
    const char *prefix; /* of its temporaries, and of the formulas' variables */
    int indent;

    struct text statements;
    struct strings narrow, wide; /* temporaries */
    struct conditions open;
    struct formula_notes computed;
    size_t operation_count;
};

/* For a region, with names that no other pass's or region's code has. */
struct code code_for(struct study *study, const char *pass);

/* What follows runs only under these conditions. */
void code_require(struct code *code, struct conditions conditions);

/* Returns an expression with no operators. The formula must be nameable. */
const char *code_value(struct code *code, const struct formula *formula);

void code_statement(struct code *code, const char *format, ...) FORMAT_AT(2);

/* Returns a block with all that was written, which lives as long as the study, and starts anew. */
const char *code_finish(struct code *code);

/* A line break, and the indentation of the region's own code. */
const char *code_new_line(const struct code *code);

/* Gives the candidate the header and the library that the code needs. */
void code_support(const struct region *region, struct candidate *candidate);

#endif
