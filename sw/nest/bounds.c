/* Bounds of formulas. Counters are replaced by their own bounds, from the innermost outward, so
 * that what two of them share in a triangular nest cancels. */
#include "sw/nest/formula.h"

/* One operand bounds a minimum from above. Prefers the one that varies least. */
static const struct formula *bound_extreme(struct algebra *algebra, const struct atom *atom,
                                           const struct formula *const sides[2], bool is_upper)
{
    bool is_max = atom->kind == ATOM_SELECT ? is_upper : atom->kind == ATOM_MAX;
    const struct formula *difference = formula_add(algebra, sides[0], -1, sides[1]);

    if (formula_is_number(difference)) {
        return sides[(difference->constant < 0) == is_max];
    }
    if (is_max != is_upper && (!difference || difference->depth > 0)) {
        return sides[!sides[0] || (sides[1] && sides[1]->depth < sides[0]->depth)];
    }
    return difference
               ? formula_intern(algebra, is_max ? ATOM_MAX : ATOM_MIN, sides[0], sides[1], NULL)
               : NULL;
}

/* It varies only outside the atom's own loop. */
static const struct formula *bound_atom(struct algebra *algebra, const struct atom *atom,
                                        bool is_upper)
{
    const struct formula *const *operands = atom->operands + (atom->kind == ATOM_SELECT);
    const struct formula *sides[2];

    switch (atom->kind) {
    case ATOM_COUNTER:
        return is_upper ? operands[0] : formula_number(algebra, 0);
    case ATOM_OFFSET:
    case ATOM_PENDING:
        return formula_number(algebra, is_upper ? atom->range.high : atom->range.low);
    case ATOM_FLOOR:
        return formula_floor(algebra,
                             formula_bound(algebra, operands[0], atom->depth - 1, is_upper),
                             operands[1]->constant);
    case ATOM_MODULO:
        return formula_number(algebra, is_upper ? operands[1]->constant - 1 : 0);
    case ATOM_MIN:
    case ATOM_MAX:
    case ATOM_SELECT:
        for (int i = 0; i < 2; i++) {
            sides[i] = formula_bound(algebra, operands[i], atom->depth - 1, is_upper);
        }
        return bound_extreme(algebra, atom, sides, is_upper);
    case ATOM_UNSIGNED:
        return formula_number(algebra, is_upper ? UINT32_MAX : 0);
    default:
        return formula_number(algebra, is_upper);
    }
}

const struct formula *formula_bound(struct algebra *algebra, const struct formula *formula,
                                    unsigned depth, bool is_upper)
{
    while (formula && formula->depth > depth) {
        const struct formula *result = formula_number(algebra, formula->constant);

        for (size_t i = 0; i < formula->term_count; i++) {
            struct term term = formula->terms[i];
            const struct formula *part = formula_term(algebra, term);

            if (part->depth < formula->depth) {
                result = formula_add(algebra, result, 1, part);
            } else if (term.factors[1]) {
                return NULL;
            } else {
                result = formula_add(
                    algebra, result, term.coefficient,
                    bound_atom(algebra, term.factors[0], is_upper == (term.coefficient > 0)));
            }
        }
        formula = result;
    }
    return formula;
}

static struct interval range_of_atom(struct algebra *algebra, const struct atom *atom)
{
    const struct formula *const *operands = atom->operands + (atom->kind == ATOM_SELECT);

    if (atom->kind < ATOM_FLOOR || atom->kind >= ATOM_UNSIGNED) {
        return atom->kind < ATOM_FLOOR
                   ? atom->range
                   : (struct interval){0, atom->kind == ATOM_UNSIGNED ? UINT32_MAX : 1};
    }

    struct interval a = formula_range(algebra, operands[0]);
    struct interval b = formula_range(algebra, operands[1]);

    switch (atom->kind) {
    case ATOM_FLOOR:
        return (struct interval){a.low == -UNBOUNDED ? a.low : floor_divide(a.low, b.low),
                                 a.high == UNBOUNDED ? a.high : floor_divide(a.high, b.low)};
    case ATOM_MODULO:
        return (struct interval){0, b.low - 1};
    case ATOM_MIN:
        return (struct interval){smaller(a.low, b.low), smaller(a.high, b.high)};
    case ATOM_MAX:
        return (struct interval){larger(a.low, b.low), larger(a.high, b.high)};
    default:
        return interval_join(a, b);
    }
}

static struct interval range_of_invariant(struct algebra *algebra, const struct formula *formula)
{
    if (!formula) {
        return (struct interval){-UNBOUNDED, UNBOUNDED};
    }

    struct interval sum = {formula->constant, formula->constant};

    for (size_t i = 0; i < formula->term_count; i++) {
        const struct term *term = &formula->terms[i];
        struct interval product = {term->coefficient, term->coefficient};

        for (int j = 0; j < MOST_FACTORS && term->factors[j]; j++) {
            product = interval_multiply(product, range_of_atom(algebra, term->factors[j]));
        }
        sum = interval_add(sum, product);
    }
    return sum;
}

struct interval formula_range(struct algebra *algebra, const struct formula *formula)
{
    if (!formula || formula->depth == 0) {
        return range_of_invariant(algebra, formula);
    }
    return (struct interval){
        range_of_invariant(algebra, formula_bound(algebra, formula, 0, false)).low,
        range_of_invariant(algebra, formula_bound(algebra, formula, 0, true)).high};
}
