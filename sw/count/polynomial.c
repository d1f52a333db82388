#include "sw/count/polynomial.h"

#include <string.h>

enum {
    POWER_BITS = 4,
    HIGHEST_POWER = 15
};

wide common_divisor(wide a, wide b)
{
    while (b != 0) {
        wide rest = a == (int64_t)a && b == (int64_t)b ? (int64_t)a % (int64_t)b : a % b;

        a = b;
        b = rest;
    }
    return a < 0 ? -a : a;
}

static unsigned __int128 power_of(int variable, unsigned power)
{
    return (unsigned __int128)power << POWER_BITS * variable;
}

unsigned monomial_power(const struct monomial *monomial, int variable)
{
    return monomial->powers >> POWER_BITS * variable & HIGHEST_POWER;
}

void polynomial_set(struct polynomial *polynomial, wide value)
{
    polynomial->denominator = 1;
    polynomial->count = value != 0;
    polynomial->monomials[0] = (struct monomial){0, value};
}

void polynomial_copy(struct polynomial *to, const struct polynomial *from)
{
    to->denominator = from->denominator;
    to->count = from->count;
    memcpy(to->monomials, from->monomials, from->count * sizeof *from->monomials);
}

static void add_monomial(struct polynomial *to, unsigned __int128 powers, wide a, wide b)
{
    size_t at = 0;
    wide product;

    while (at < to->count && to->monomials[at].powers != powers) {
        at++;
    }
    if (at == MOST_MONOMIALS || __builtin_mul_overflow(a, b, &product)) {
        to->denominator = 0;
        return;
    }
    if (at == to->count) {
        to->monomials[to->count++] = (struct monomial){powers, 0};
    }
    if (__builtin_add_overflow(to->monomials[at].numerator, product,
                               &to->monomials[at].numerator)) {
        to->denominator = 0;
    } else if (to->monomials[at].numerator == 0) {
        to->monomials[at] = to->monomials[--to->count];
    }
}

/* Multiplies the numerators and the denominator. */
static void extend(struct polynomial *polynomial, wide factor)
{
    bool overflows =
        __builtin_mul_overflow(polynomial->denominator, factor, &polynomial->denominator);

    for (size_t i = 0; i < polynomial->count; i++) {
        wide *numerator = &polynomial->monomials[i].numerator;

        overflows |= __builtin_mul_overflow(*numerator, factor, numerator);
    }
    polynomial->denominator *= !overflows;
}

static void reduce(struct polynomial *polynomial)
{
    wide divisor = polynomial->denominator;

    for (size_t i = 0; divisor > 1 && i < polynomial->count; i++) {
        divisor = common_divisor(divisor, polynomial->monomials[i].numerator);
    }
    if (divisor > 1) {
        polynomial->denominator /= divisor;
        for (size_t i = 0; i < polynomial->count; i++) {
            polynomial->monomials[i].numerator /= divisor;
        }
    }
}

void polynomial_add(struct polynomial *to, int factor, const struct polynomial *other)
{
    if (!to->denominator || !other->denominator) {
        to->denominator = 0;
        return;
    }

    wide shared = common_divisor(to->denominator, other->denominator);
    wide scale = factor * (to->denominator / shared);

    extend(to, other->denominator / shared);
    for (size_t i = 0; i < other->count; i++) {
        add_monomial(to, other->monomials[i].powers, other->monomials[i].numerator, scale);
    }
    reduce(to);
}

static void multiply(struct polynomial *polynomial, const struct linear *factor)
{
    struct polynomial old;

    polynomial_copy(&old, polynomial);
    polynomial->count = 0;
    for (size_t i = 0; i < old.count; i++) {
        const struct monomial *monomial = &old.monomials[i];

        add_monomial(polynomial, monomial->powers, monomial->numerator, factor->constant);
        for (int variable = 0; variable < MOST_VARIABLES; variable++) {
            if (factor->factors[variable]) {
                polynomial->denominator *= monomial_power(monomial, variable) < HIGHEST_POWER;
                add_monomial(polynomial, monomial->powers + power_of(variable, 1),
                             monomial->numerator, factor->factors[variable]);
            }
        }
    }
}

static unsigned degree_in(const struct polynomial *polynomial, int variable)
{
    unsigned degree = 0;

    for (size_t i = 0; i < polynomial->count; i++) {
        unsigned power = monomial_power(&polynomial->monomials[i], variable);

        degree = power > degree ? power : degree;
    }
    return degree;
}

/* By Horner's rule. */
void polynomial_substitute(struct polynomial *polynomial, int variable, const struct linear *value)
{
    unsigned degree = degree_in(polynomial, variable);
    struct polynomial old;

    if (degree == 0) {
        return;
    }
    polynomial_copy(&old, polynomial);
    polynomial->count = 0;
    for (unsigned power = degree + 1; power-- > 0;) {
        multiply(polynomial, value);
        for (size_t i = 0; i < old.count; i++) {
            const struct monomial *monomial = &old.monomials[i];

            if (monomial_power(monomial, variable) == power) {
                add_monomial(polynomial, monomial->powers - power_of(variable, power),
                             monomial->numerator, 1);
            }
        }
    }
}

/* Finds F with F(x + 1) - F(x) = p(x). Each round settles the highest power that is left. */
static void antidifference(struct polynomial *result, struct polynomial *rest, int variable)
{
    struct linear next = {.constant = 1};

    next.factors[variable] = 1;
    polynomial_set(result, 0);
    while (rest->count > 0 && rest->denominator) {
        unsigned degree = degree_in(rest, variable);
        struct polynomial part;

        part.count = 0;
        part.denominator = degree < HIGHEST_POWER ? rest->denominator * (degree + 1) : 0;
        for (size_t i = 0; i < rest->count; i++) {
            const struct monomial *monomial = &rest->monomials[i];

            if (monomial_power(monomial, variable) == degree) {
                add_monomial(&part, monomial->powers + power_of(variable, 1), monomial->numerator,
                             1);
            }
        }
        polynomial_add(result, 1, &part);
        polynomial_add(rest, 1, &part);
        polynomial_substitute(&part, variable, &next);
        polynomial_add(rest, -1, &part);
    }
    result->denominator *= rest->denominator != 0;
}

void polynomial_sum(struct polynomial *polynomial, int variable, const struct linear *first,
                    const struct linear *last)
{
    struct linear end = *last;
    struct polynomial before;

    end.constant++;
    antidifference(&before, polynomial, variable);
    polynomial_copy(polynomial, &before);
    polynomial_substitute(polynomial, variable, &end);
    polynomial_substitute(&before, variable, first);
    polynomial_add(polynomial, -1, &before);
}
