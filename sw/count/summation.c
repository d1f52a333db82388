/* Counts a polytope's points by summing over one variable at a time, in closed form. The work
 * follows the number of constraints and the size of their factors, not the number of points. */
#include <isl/constraint.h>
#include <isl/val.h>
#include <stdlib.h>

#include "sw/count/polytope.h"

enum {
    MOST_STEPS = 30000,
    MOST_LEVELS = 64 /* each takes some 50 KiB of stack */
};

struct summation {
    int kept_count;
    part_receiver *receive;
    void *context;
    long steps;
    int level;
};

static bool sum(struct summation *summation, struct polytope *polytope, struct polynomial *weight);

static bool is_summed(const struct polytope *polytope, int variable)
{
    return polytope->summed >> variable & 1;
}

/* The value of the variable at which the form is 0. Its factor is 1 or -1. */
static struct linear solve(const struct linear *form, int variable)
{
    struct linear value = {.constant = -form->factors[variable] * form->constant};

    for (int v = 0; v < MOST_VARIABLES; v++) {
        value.factors[v] = v == variable ? 0 : -form->factors[variable] * form->factors[v];
    }
    return value;
}

static void substitute(struct polytope *polytope, struct polynomial *weight, int variable,
                       const struct linear *value)
{
    polytope_substitute(polytope, variable, value);
    polynomial_substitute(weight, variable, value);
}

/* The summed variable with the smallest factor, or -1. */
static int pivot_of(const struct polytope *polytope, const struct linear *form)
{
    int pivot = -1;

    for (int v = 0; v < polytope->variable_count; v++) {
        if (is_summed(polytope, v) && form->factors[v] &&
            (pivot < 0 || llabs(form->factors[v]) < llabs(form->factors[pivot]))) {
            pivot = v;
        }
    }
    return pivot;
}

/* Removes a variable, or takes a step of Euclid's algorithm toward that. */
static bool use_equality(struct polytope *polytope, struct polynomial *weight,
                         const struct linear *form, int pivot)
{
    struct linear value = {0};
    bool progresses = false;

    if (llabs(form->factors[pivot]) == 1) {
        value = solve(form, pivot);
        polytope->summed &= ~(1U << pivot);
        progresses = true;
    } else {
        for (int v = 0; v < polytope->variable_count; v++) {
            value.factors[v] = v == pivot ? 1 : -(form->factors[v] / form->factors[pivot]);
            progresses |= v != pivot && value.factors[v] && is_summed(polytope, v);
        }
    }
    substitute(polytope, weight, pivot, &value);
    return progresses;
}

/* Adds that the bound at `chosen` is the tightest on its side. The earlier one wins a tie. */
static void add_tightest(struct polytope *to, const struct polytope *from, int variable,
                         size_t chosen)
{
    const struct linear *best = &from->constraints[chosen].form;

    for (size_t i = 0; i < from->count; i++) {
        struct linear form = from->constraints[i].form;

        if (i != chosen && form.factors[variable] == best->factors[variable]) {
            for (int v = 0; v < from->variable_count; v++) {
                form.factors[v] -= best->factors[v];
            }
            form.constant -= best->constant + (i < chosen);
            polytope_add(to, &form, false);
        }
    }
}

static bool sum_between(struct summation *summation, const struct polytope *polytope,
                        const struct polynomial *weight, int variable, size_t lower, size_t upper)
{
    struct linear first = solve(&polytope->constraints[lower].form, variable);
    struct linear last = solve(&polytope->constraints[upper].form, variable);
    struct interval ranges[MOST_VARIABLES];
    struct polytope rest;
    struct polynomial total;

    polytope_copy(&rest, polytope);
    rest.summed &= ~(1U << variable);
    rest.count = 0;
    for (size_t i = 0; i < polytope->count; i++) {
        if (!polytope->constraints[i].form.factors[variable] || i == upper) {
            rest.constraints[rest.count++] = polytope->constraints[i];
        }
    }
    polytope_substitute(&rest, variable, &first);
    add_tightest(&rest, polytope, variable, lower);
    add_tightest(&rest, polytope, variable, upper);
    if (rest.count >= polytope->count && !polytope_ranges(&rest, ranges)) {
        return true;
    }
    polynomial_copy(&total, weight);
    polynomial_sum(&total, variable, &first, &last);
    return sum(summation, &rest, &total);
}

static bool sum_over(struct summation *summation, const struct polytope *polytope,
                     const struct polynomial *weight, int variable)
{
    bool good = true;

    for (size_t lower = 0; lower < polytope->count; lower++) {
        for (size_t upper = 0; good && upper < polytope->count; upper++) {
            if (polytope->constraints[lower].form.factors[variable] == 1 &&
                polytope->constraints[upper].form.factors[variable] == -1) {
                good = sum_between(summation, polytope, weight, variable, lower, upper);
            }
        }
    }
    return good;
}

static bool sum_each_value(struct summation *summation, const struct polytope *polytope,
                           const struct polynomial *weight, int variable, struct interval range)
{
    bool good = range.high - range.low < MOST_STEPS;

    for (struct linear value = {.constant = range.low}; good && value.constant <= range.high;
         value.constant++) {
        struct polytope slice;
        struct polynomial part;

        polytope_copy(&slice, polytope);
        polynomial_copy(&part, weight);
        slice.summed &= ~(1U << variable);
        substitute(&slice, &part, variable, &value);
        good = sum(summation, &slice, &part);
    }
    return good;
}

/* In c * x + s >= 0, writes s as c * q + r for each remainder r, which leaves x + q >= 0. */
static bool sum_each_remainder(struct summation *summation, const struct polytope *polytope,
                               const struct polynomial *weight, int variable)
{
    size_t at = 0;
    int quotient = polytope->kept_count;
    bool good = true;

    while (llabs(polytope->constraints[at].form.factors[variable]) <= 1) {
        at++;
    }
    while (quotient < MOST_VARIABLES && is_summed(polytope, quotient)) {
        quotient++;
    }

    int64_t divisor = llabs(polytope->constraints[at].form.factors[variable]);

    for (int64_t remainder = 0; good && remainder < divisor; remainder++) {
        struct polytope slice;
        struct polynomial part;
        struct linear rest = {0}, *form = &slice.constraints[at].form;

        if (quotient >= MOST_VARIABLES) {
            return false;
        }
        polytope_copy(&slice, polytope);
        polynomial_copy(&part, weight);
        for (int v = 0; v < slice.variable_count; v++) {
            rest.factors[v] = form->factors[v] % divisor;
            form->factors[v] /= divisor;
        }
        rest.factors[quotient] = -divisor;
        rest.constant = form->constant - remainder;
        form->factors[quotient] = 1;
        form->constant = 0;
        slice.summed |= 1U << quotient;
        slice.variable_count = (int)larger(slice.variable_count, quotient + 1);
        polytope_add(&slice, &rest, true);
        good = sum(summation, &slice, &part);
    }
    return good;
}

/* How many parts summing over a variable makes. */
struct cost {
    int64_t bounds, remainders;
};

static struct cost cost_of(const struct polytope *polytope, int variable)
{
    int64_t lower = 0, upper = 0, remainders = 1;

    for (size_t i = 0; i < polytope->count; i++) {
        const struct linear *form = &polytope->constraints[i].form;
        int64_t factor = form->factors[variable];

        lower += factor > 0;
        upper += factor < 0;
        remainders =
            smaller(remainders * smaller(larger(llabs(factor), 1), MOST_STEPS), MOST_STEPS);
        for (int v = 0; factor && v < polytope->kept_count; v++) {
            remainders = form->factors[v] % factor ? MOST_STEPS : remainders;
        }
    }
    return (struct cost){lower * upper, remainders};
}

static bool split(struct summation *summation, const struct polytope *polytope,
                  const struct polynomial *weight)
{
    struct interval ranges[MOST_VARIABLES];
    struct cost least = {UNBOUNDED, UNBOUNDED};
    int cheapest = 0, narrowest = -1;

    for (int v = 0; v < polytope->variable_count; v++) {
        struct cost cost = is_summed(polytope, v) ? cost_of(polytope, v) : least;

        if (cost.remainders < least.remainders ||
            (cost.remainders == least.remainders && cost.bounds < least.bounds)) {
            least = cost;
            cheapest = v;
        }
    }
    if (least.remainders == 1) {
        return sum_over(summation, polytope, weight, cheapest);
    }
    if (!polytope_ranges(polytope, ranges)) {
        return true;
    }
    for (int v = 0; v < polytope->variable_count; v++) {
        if (is_summed(polytope, v) &&
            (narrowest < 0 ||
             ranges[v].high - ranges[v].low < ranges[narrowest].high - ranges[narrowest].low)) {
            narrowest = v;
        }
    }
    if (narrowest < 0) {
        return false;
    }
    if (ranges[narrowest].high - ranges[narrowest].low < 2 * least.remainders * least.bounds ||
        least.remainders == MOST_STEPS) {
        return sum_each_value(summation, polytope, weight, narrowest, ranges[narrowest]);
    }
    return sum_each_remainder(summation, polytope, weight, cheapest);
}

static bool sum(struct summation *summation, struct polytope *polytope, struct polynomial *weight)
{
    for (int pivot = 0; pivot >= 0;) {
        if (++summation->steps > MOST_STEPS || summation->level == MOST_LEVELS ||
            polytope->is_too_large || !weight->denominator) {
            return false;
        }
        if (!polytope_simplify(polytope)) {
            return true;
        }
        pivot = -1;
        for (size_t i = 0; pivot < 0 && i < polytope->count; i++) {
            const struct constraint *constraint = &polytope->constraints[i];

            pivot = constraint->is_equality ? pivot_of(polytope, &constraint->form) : -1;
            if (pivot >= 0 && !use_equality(polytope, weight, &constraint->form, pivot)) {
                return false;
            }
        }
    }
    if (!polytope->summed) {
        return summation->receive(polytope, weight, summation->context);
    }
    summation->level++;

    bool good = split(summation, polytope, weight);

    summation->level--;
    return good;
}

static int64_t take_number(struct polytope *polytope, isl_val *value)
{
    double rough = isl_val_get_d(value);
    bool fits = value && rough < (double)UNBOUNDED && rough > (double)-UNBOUNDED;
    int64_t number = fits ? isl_val_get_num_si(value) : 0;

    polytope->is_too_large |= !fits;
    isl_val_free(value);
    return number;
}

static isl_stat add_constraint(isl_constraint *constraint, void *context)
{
    struct polytope *polytope = context;
    struct linear form = {.constant =
                              take_number(polytope, isl_constraint_get_constant_val(constraint))};

    for (int v = 0; v < polytope->variable_count; v++) {
        form.factors[v] =
            take_number(polytope, isl_constraint_get_coefficient_val(constraint, isl_dim_set, v));
    }
    polytope_add(polytope, &form, isl_constraint_is_equality(constraint) == isl_bool_true);
    isl_constraint_free(constraint);
    return isl_stat_ok;
}

/* Each quotient in the set's description has one value at a point, so it counts as a dimension. */
static isl_stat count_piece(isl_basic_set *piece, void *context)
{
    struct summation *summation = context;
    struct polytope polytope;
    struct polynomial one;

    piece = isl_basic_set_lift(piece);
    polytope.variable_count = isl_basic_set_dim(piece, isl_dim_set);
    polytope.kept_count = summation->kept_count;
    polytope.is_too_large = false;
    polytope.count = 0;
    polynomial_set(&one, 1);

    bool good = polytope.variable_count >= 0 && polytope.variable_count <= MOST_VARIABLES &&
                isl_basic_set_foreach_constraint(piece, add_constraint, &polytope) == isl_stat_ok;

    isl_basic_set_free(piece);
    if (good) {
        polytope.summed = (1ULL << polytope.variable_count) - (1ULL << polytope.kept_count);
        good = sum(summation, &polytope, &one);
    }
    return good ? isl_stat_ok : isl_stat_error;
}

bool polytope_count(isl_set *set, int kept_count, part_receiver *receive, void *context)
{
    struct summation summation = {kept_count, receive, context, 0, 0};

    set = isl_set_make_disjoint(isl_set_compute_divs(set));

    bool good = isl_set_foreach_basic_set(set, count_piece, &summation) == isl_stat_ok;

    isl_set_free(set);
    return good;
}
