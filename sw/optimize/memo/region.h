/* A loop or an expression that could stand behind a memo check, with the check's key, value and
 * ranges. All of it follows from the source, and so holds for every input. */
#ifndef SW_OPTIMIZE_MEMO_REGION_H
#define SW_OPTIMIZE_MEMO_REGION_H

#include "sw/optimize/memo/counted.h"
#include "sw/optimize/memo/effects.h"

enum {
    MOST_KEY_WORDS = 24,
    MOST_VALUE_WORDS = 24,
    MOST_RANGES = 6
};

/* A variable from outside a loop. The offsets count words. */
struct region_variable {
    const struct source_symbol *symbol;
    bool is_input, is_output, is_written;
    unsigned key_at, value_at;
    enum reduction reduction; /* in a loop that is cut into parts */
};

/* A value that an expression is computed from, or a member that a loop only reads. Equal ones share
 * a number and a place in the key. */
struct region_operand {
    const struct source_node *node;
    size_t number;
    bool is_repeat;
    unsigned key_at;
};

struct region_range {
    enum {
        RANGE_ELEMENTS, /* one for each round of a counted loop, from `node` */
        RANGE_OBJECT,   /* all of `object` */
        RANGE_NOTED     /* what the loop turns out to read */
    } kind;
    const struct source_node *node;
    const struct source_symbol *object; /* for noted reads, the variable that they start from */
    int64_t size_bytes;                 /* of the object */
    unsigned depth;                     /* the loads between that variable and the read */
    bool in_callee;
};

struct noted_read {
    const struct source_node *lvalue;
    size_t range;
};

struct region {
    const struct source_node *node;
    size_t unit;
    size_t number; /* in the program */
    struct effects effects;

    struct region_variable *variables;
    size_t variable_count;
    struct region_operand *operands;
    size_t operand_count;
    struct region_range *ranges;
    size_t range_count;
    struct noted_read *noted;
    size_t noted_count;

    struct counted_loop counted;
    bool has_parts;

    /* The key ends with the addresses of the places, and errno. */
    unsigned key_words, value_words, places_at;
    unsigned return_at; /* whether a loop returned, and then with what */
};

static inline unsigned words_of(const struct source_type *type)
{
    return type->size_bytes > 0 ? (unsigned)(type->size_bytes + 3) / 4 : 0;
}

struct region loop_region(const struct program *program, const struct source_node *loop);

/* Appends the expressions of a function that are safe and might pay, outer ones first. A call may
 * come twice: keyed on what its arguments are computed from, and on their values. */
void find_expression_regions(const struct program *program, const struct source_node *function,
                             struct region **regions, size_t *count);

void region_add_operand(struct arena *arena, struct region *region, const struct source_node *node);

/* Sorts the reads into ranges, and completes the key. */
void region_finish(const struct program *program, struct region *region);

/* What the function around a loop returns. */
const struct source_type *region_return_type(const struct region *region);

#endif
