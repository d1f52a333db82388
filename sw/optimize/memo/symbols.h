/* What a whole program tells about its types, variables and functions. */
#ifndef SW_OPTIMIZE_MEMO_SYMBOLS_H
#define SW_OPTIMIZE_MEMO_SYMBOLS_H

#include "sw/optimize/pass.h"
#include "sw/source/arena.h"
#include "sw/source/source.h"

enum {
    MOST_RECORD_BYTES = 32 /* of a struct that is kept by value */
};

struct program {
    const struct source_unit **units;
    size_t unit_count;
    struct arena *arena; /* holds the results of all analyses */
};

/* The files that could be parsed. The caller destroys the arena. */
struct program program_of(struct optimizer *optimizer);

bool type_is_scalar(const struct source_type *type);

/* Whether values of the type can be copied as bits and assigned. */
bool type_is_storable(const struct source_type *type);

bool type_has_volatile(const struct source_type *type);

/* Whether the expression depends on the length of a variable-length array, which no node names. */
bool has_hidden_length(const struct source_node *node);

/* Whether nothing but its name leads to the variable. */
bool symbol_is_private(const struct source_symbol *symbol);

bool symbol_never_changes(const struct program *program, const struct source_symbol *symbol);

/* Counts the definitions that the linker could choose from, and returns the last. */
const struct source_node *symbol_definitions(const struct program *program,
                                             const struct source_symbol *symbol, size_t *count);

/* -1 if the size is not certain. */
int64_t symbol_bytes(const struct program *program, const struct source_symbol *symbol);

/* Whether a static variable can be named at the site. */
bool symbol_is_visible(const struct program *program, const struct source_node *site,
                       const struct source_symbol *symbol);

#endif
