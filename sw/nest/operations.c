/* The operations on formulas that are not polynomial, and their simplification. */
#include "sw/nest/formula.h"

#define WORD_VALUES ((int64_t)1 << 32)

/* The terms that the divisor divides, divided. */
static const struct formula *whole_part(struct algebra *algebra, const struct formula *a,
                                        int64_t divisor)
{
    const struct formula *whole = formula_number(algebra, floor_divide(a->constant, divisor));

    for (size_t i = 0; i < a->term_count; i++) {
        struct term term = a->terms[i];

        if (term.coefficient % divisor == 0) {
            term.coefficient /= divisor;
            whole = formula_add(algebra, whole, 1, formula_term(algebra, term));
        }
    }
    return whole;
}

static const struct formula *divide(struct algebra *algebra, enum atom_kind kind,
                                    const struct formula *a, int64_t divisor)
{
    const struct formula *whole = a ? whole_part(algebra, a, divisor) : NULL;
    const struct formula *rest = formula_add(algebra, a, -divisor, whole);

    if (!rest) {
        return NULL;
    }
    if (interval_contains((struct interval){0, divisor - 1}, formula_range(algebra, rest))) {
        return kind == ATOM_FLOOR ? whole : rest;
    }
    rest = formula_intern(algebra, kind, rest, formula_number(algebra, divisor), NULL);
    return formula_add(algebra, rest, kind == ATOM_FLOOR, whole);
}

const struct formula *formula_floor(struct algebra *algebra, const struct formula *a,
                                    int64_t divisor)
{
    return divide(algebra, ATOM_FLOOR, a, divisor);
}

const struct formula *formula_extreme(struct algebra *algebra, bool is_max, const struct formula *a,
                                      const struct formula *b)
{
    const struct formula *difference = formula_add(algebra, a, -1, b);

    if (!difference) {
        return NULL;
    }

    struct interval range = formula_range(algebra, difference);

    if (range.low >= 0 || range.high <= 0) {
        return (range.low >= 0) == is_max ? a : b;
    }
    return formula_intern(algebra, is_max ? ATOM_MAX : ATOM_MIN, a, b, NULL);
}

/* Takes a minimum or a quotient out of `a >= 0`, or returns NULL. */
static const struct formula *unfold(struct algebra *algebra, const struct formula *a,
                                    struct term term)
{
    const struct atom *atom = term.factors[0];
    const struct formula *rest = formula_add(algebra, a, -1, formula_term(algebra, term));

    if (atom->kind == (term.coefficient > 0 ? ATOM_MIN : ATOM_MAX)) {
        const struct formula *sides[2];

        for (int i = 0; i < 2; i++) {
            sides[i] = formula_at_least_zero(
                algebra, formula_add(algebra, rest, term.coefficient, atom->operands[i]));
        }
        return formula_and(algebra, sides[0], sides[1]);
    }
    if (atom->kind == ATOM_FLOOR && term.coefficient == 1) {
        return formula_at_least_zero(
            algebra, formula_add(algebra, atom->operands[0], atom->operands[1]->constant, rest));
    }
    return NULL;
}

const struct formula *formula_at_least_zero(struct algebra *algebra, const struct formula *a)
{
    if (formula_is_number(a) || !a) {
        return a ? formula_number(algebra, a->constant >= 0) : NULL;
    }
    for (size_t i = 0; i < a->term_count; i++) {
        const struct formula *unfolded =
            a->terms[i].factors[1] ? NULL : unfold(algebra, a, a->terms[i]);

        if (unfolded) {
            return unfolded;
        }
    }
    return formula_intern(algebra, ATOM_AT_LEAST_ZERO, a, NULL, NULL);
}

static bool is_condition(const struct formula *formula)
{
    const struct atom *atom = formula_as_atom(formula);

    return atom && atom->kind >= ATOM_AT_LEAST_ZERO;
}

const struct formula *formula_truth(struct algebra *algebra, const struct formula *a)
{
    if (formula_is_number(a) || !a) {
        return a ? formula_number(algebra, a->constant != 0) : NULL;
    }
    if (is_condition(a) || is_condition(formula_scale(algebra, -1, a, 1))) {
        return a;
    }
    return formula_intern(algebra, ATOM_NOT_ZERO, a, NULL, NULL);
}

const struct formula *formula_not(struct algebra *algebra, const struct formula *condition)
{
    const struct atom *atom = formula_as_atom(condition);

    if (atom && atom->kind == ATOM_AT_LEAST_ZERO) {
        return formula_at_least_zero(algebra, formula_scale(algebra, -1, atom->operands[0], -1));
    }
    return formula_scale(algebra, -1, condition, 1);
}

const struct formula *formula_and(struct algebra *algebra, const struct formula *a,
                                  const struct formula *b)
{
    if (formula_is(a, 0) || formula_is(b, 1) || formula_equal(a, b)) {
        return a;
    }
    if (formula_is(b, 0) || formula_is(a, 1)) {
        return b;
    }
    return a && b ? formula_intern(algebra, ATOM_AND, a, b, NULL) : NULL;
}

const struct formula *formula_or(struct algebra *algebra, const struct formula *a,
                                 const struct formula *b)
{
    return formula_not(algebra,
                       formula_and(algebra, formula_not(algebra, a), formula_not(algebra, b)));
}

static const struct formula *choose(struct algebra *algebra, const struct formula *condition,
                                    const struct formula *a, const struct formula *b)
{
    const struct atom *test = formula_as_atom(condition);

    if (formula_is_number(condition) || formula_equal(a, b)) {
        return formula_is(condition, 0) ? b : a;
    }
    if (!condition || !a || !b) {
        return NULL;
    }
    for (int sign = -1; test && test->kind == ATOM_AT_LEAST_ZERO && sign <= 1; sign += 2) {
        const struct formula *gap =
            formula_add(algebra, test->operands[0], -sign, formula_add(algebra, a, -1, b));

        if (formula_is(gap, 0) || formula_is(gap, -1)) {
            return formula_extreme(algebra, sign > 0, a, b);
        }
    }
    return formula_intern(algebra, ATOM_SELECT, condition, a, b);
}

static const struct formula *as_unsigned(struct algebra *algebra, const struct formula *a)
{
    struct interval range = formula_range(algebra, a);

    if (formula_is_number(a)) {
        return formula_number(algebra, a->constant & (WORD_VALUES - 1));
    }
    if (!a || interval_contains((struct interval){0, WORD_VALUES - 1}, range)) {
        return a;
    }
    /* One that is known to overflow, as a hash does, is not affine. */
    if (!formula_has(a, ATOM_PARAMETER) && range.low > -UNBOUNDED && range.high < UNBOUNDED &&
        !interval_contains((struct interval){-WORD_VALUES, WORD_VALUES - 1}, range)) {
        return NULL;
    }
    return formula_intern(algebra, ATOM_UNSIGNED, a, NULL, NULL);
}

const struct formula *formula_apply(struct algebra *algebra, enum atom_kind kind,
                                    const struct formula *a, const struct formula *b,
                                    const struct formula *c)
{
    switch (kind) {
    case ATOM_FLOOR:
    case ATOM_MODULO:
        return formula_is_number(b) && b->constant > 0 ? divide(algebra, kind, a, b->constant)
                                                       : NULL;
    case ATOM_MIN:
    case ATOM_MAX:
        return formula_extreme(algebra, kind == ATOM_MAX, a, b);
    case ATOM_SELECT:
        return choose(algebra, a, b, c);
    case ATOM_UNSIGNED:
        return as_unsigned(algebra, a);
    case ATOM_AT_LEAST_ZERO:
        return formula_at_least_zero(algebra, a);
    case ATOM_NOT_ZERO:
        return formula_truth(algebra, a);
    default:
        return formula_and(algebra, a, b);
    }
}
