/* Polynomials in several variables with rational coefficients, and their sums over a range. */
#ifndef SW_COUNT_POLYNOMIAL_H
#define SW_COUNT_POLYNOMIAL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    MOST_VARIABLES = 32,
    MOST_MONOMIALS = 128
};

typedef __int128 wide;

struct linear {
    int64_t factors[MOST_VARIABLES];
    int64_t constant;
};

struct monomial {
    unsigned __int128 powers; /* four bits for each variable */
    wide numerator;
};

struct polynomial {
    wide denominator; /* 0 once something has overflowed */
    size_t count;
    struct monomial monomials[MOST_MONOMIALS];
};

void polynomial_set(struct polynomial *polynomial, wide value);
void polynomial_copy(struct polynomial *to, const struct polynomial *from);
/* to += factor * other */
void polynomial_add(struct polynomial *to, int factor, const struct polynomial *other);
void polynomial_substitute(struct polynomial *polynomial, int variable, const struct linear *value);

/* Sums it over first <= variable <= last. */
void polynomial_sum(struct polynomial *polynomial, int variable, const struct linear *first,
                    const struct linear *last);

unsigned monomial_power(const struct monomial *monomial, int variable);
wide common_divisor(wide a, wide b);

#endif
