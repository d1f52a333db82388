/* Integer values in terms of loop counters: polynomials over atoms, kept in a normal form.
 *
 * NULL is a value that is not known, and every operation passes it on. A condition is a formula
 * whose value is 0 or 1. Formulas never change, and live as long as their algebra's arena. */
#ifndef SW_NEST_FORMULA_H
#define SW_NEST_FORMULA_H

#include "sw/nest/range.h"

enum atom_kind {
    ATOM_COUNTER,   /* of a loop's iterations, from 0 up to its operand */
    ATOM_PARAMETER, /* fixed for the whole nest */
    ATOM_OFFSET,    /* the value of a variable that depends on data */
    ATOM_PENDING,   /* a variable at the top of a loop, until its stride is known */

    ATOM_FLOOR,  /* of a quotient, by a positive constant */
    ATOM_MODULO, /* likewise */
    ATOM_MIN,
    ATOM_MAX,
    ATOM_SELECT,   /* condition, then, else */
    ATOM_UNSIGNED, /* modulo 2^32 */

    ATOM_AT_LEAST_ZERO,
    ATOM_NOT_ZERO,
    ATOM_AND
};

struct atom {
    enum atom_kind kind;
    size_t id;
    unsigned depth;  /* of the innermost loop in which it varies; 0 if there is none */
    unsigned kinds;  /* a bit for its own kind, and for each one that it is made of */
    unsigned weight; /* its size as a tree */
    const struct formula *operands[3];

    /* Of a parameter or an offset. */
    const char *text;
    const struct source_node *node;
    struct interval range;
};

enum {
    MOST_FACTORS = 4
};

struct term {
    int64_t coefficient;
    const struct atom *factors[MOST_FACTORS]; /* by falling id, then NULL */
};

struct formula {
    int64_t constant;
    unsigned depth, kinds, weight;
    size_t term_count;
    struct term terms[];
};

/* All zero but the arena is a new one. */
struct algebra {
    struct arena *arena;
    size_t atom_count;
    const struct atom **operations;
    size_t operation_count;
};

/* Of one of the first four kinds. */
struct atom *atom_create(struct algebra *algebra, enum atom_kind kind, unsigned depth);
/* Of another kind, as it is. */
const struct formula *formula_intern(struct algebra *algebra, enum atom_kind kind,
                                     const struct formula *a, const struct formula *b,
                                     const struct formula *c);

const struct formula *formula_number(struct algebra *algebra, int64_t value);
const struct formula *formula_atom(struct algebra *algebra, const struct atom *atom);
const struct formula *formula_term(struct algebra *algebra, struct term term);

/* a + factor * b */
const struct formula *formula_add(struct algebra *algebra, const struct formula *a, int64_t factor,
                                  const struct formula *b);
/* factor * a + constant */
const struct formula *formula_scale(struct algebra *algebra, int64_t factor,
                                    const struct formula *a, int64_t constant);
const struct formula *formula_multiply(struct algebra *algebra, const struct formula *a,
                                       const struct formula *b);

bool formula_equal(const struct formula *a, const struct formula *b);
bool formula_is_number(const struct formula *formula);
bool formula_is(const struct formula *formula, int64_t value);
bool formula_has(const struct formula *formula, enum atom_kind kind);

/* The atom that is the whole formula, or NULL. */
const struct atom *formula_as_atom(const struct formula *formula);

/* What the atom is multiplied by, as a factor of terms and not within other atoms. */
const struct formula *formula_coefficient(struct algebra *algebra, const struct formula *formula,
                                          const struct atom *atom);

/* These simplify. formula_apply takes any kind of operation. */
const struct formula *formula_apply(struct algebra *algebra, enum atom_kind kind,
                                    const struct formula *a, const struct formula *b,
                                    const struct formula *c);
const struct formula *formula_floor(struct algebra *algebra, const struct formula *a,
                                    int64_t divisor);
const struct formula *formula_extreme(struct algebra *algebra, bool is_max, const struct formula *a,
                                      const struct formula *b);
const struct formula *formula_at_least_zero(struct algebra *algebra, const struct formula *a);
const struct formula *formula_truth(struct algebra *algebra, const struct formula *a);
const struct formula *formula_not(struct algebra *algebra, const struct formula *condition);
const struct formula *formula_and(struct algebra *algebra, const struct formula *a,
                                  const struct formula *b);
const struct formula *formula_or(struct algebra *algebra, const struct formula *a,
                                 const struct formula *b);

/* Replaces each atom, once its operands have been replaced. `same` keeps it. */
typedef const struct formula *atom_mapper(const struct atom *atom, const struct formula *same,
                                          void *context);
const struct formula *formula_map(struct algebra *algebra, const struct formula *formula,
                                  atom_mapper *mapper, void *context);

/* The first atom in it, at any level, that passes the test. */
const struct atom *formula_find(const struct formula *formula,
                                bool (*test)(const struct atom *atom, const void *context),
                                const void *context);

/* A bound that holds in all iterations of the loops below this depth, and does not vary in them. */
const struct formula *formula_bound(struct algebra *algebra, const struct formula *formula,
                                    unsigned depth, bool is_upper);
struct interval formula_range(struct algebra *algebra, const struct formula *formula);

/* Finds `high` and `low` such that formula = high * stride + low, as with a row and a column. */
void formula_split(struct algebra *algebra, const struct formula *formula,
                   const struct formula *stride, const struct formula **high,
                   const struct formula **low);

/* As C. `name` gives the text of an atom, or NULL to have an operation written out. */
const char *formula_text(struct arena *arena, const struct formula *formula,
                         const char *(*name)(const struct atom *atom, void *context),
                         void *context);

#endif
