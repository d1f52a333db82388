/* C that computes formulas. It has no side effects and cannot fault: all arithmetic is unsigned,
 * and each load through a pointer is checked against the program's memory. See spm_hint.h. */
#ifndef SW_OPTIMIZE_IRREGULAR_SNIPPET_H
#define SW_OPTIMIZE_IRREGULAR_SNIPPET_H

#include "sw/optimize/irregular/study.h"

/* Conditions that all hold, outermost first. */
struct conditions {
    const struct formula **items;
    size_t count;
};

/* Starts as zero, but for the first three. */
struct snippet {
    struct study *study;
    const char *prefix; /* of its temporaries, and of the formulas' variables */
    int indent;

    struct text statements;
    struct strings narrow, wide; /* temporaries */
    const struct branch *open;
    struct formula_notes computed;
    bool checks; /* an address */
    size_t operation_count;
};

/* For a region, with names that no other pass's or region's code has. */
struct snippet snippet_for(struct study *study, const char *pass);

/* What follows runs only under these conditions. */
void snippet_require(struct snippet *code, struct conditions conditions);

/* Returns an expression with no operators. The formula must be nameable; an unknown one is 0. */
const char *snippet_value(struct snippet *code, const struct formula *formula);

/* The name to assign to. snippet_value() gives what it held at its first use. */
const char *snippet_variable(const struct snippet *code, const struct formula *variable);

void snippet_statement(struct snippet *code, const char *format, ...) FORMAT_AT(2);

/* Returns a block with all that was written, which lives as long as the study, and starts anew. */
const char *snippet_finish(struct snippet *code);

/* A line break, and the indentation of the region's own code. */
const char *snippet_new_line(const struct snippet *code);

/* Gives the candidate the header and the library that the code needs. */
void snippet_support(const struct region *region, struct candidate *candidate);

#endif
