/* Keeping a system of constraints small. */
#include "sw/count/polytope.h"

#include <string.h>

enum {
    PROPAGATION_ROUNDS = 6
};

void polytope_copy(struct polytope *to, const struct polytope *from)
{
    memcpy(to, from,
           offsetof(struct polytope, constraints) + from->count * sizeof *from->constraints);
}

void polytope_add(struct polytope *polytope, const struct linear *form, bool is_equality)
{
    if (polytope->count == MOST_CONSTRAINTS) {
        polytope->is_too_large = true;
    } else {
        polytope->constraints[polytope->count++] = (struct constraint){*form, is_equality};
    }
}

static int64_t add_product(struct polytope *polytope, int64_t sum, int64_t a, int64_t b)
{
    wide result = sum + (wide)a * b;

    polytope->is_too_large |= result >= UNBOUNDED || result <= -UNBOUNDED;
    return (int64_t)result;
}

void polytope_substitute(struct polytope *polytope, int variable, const struct linear *value)
{
    for (size_t i = 0; i < polytope->count; i++) {
        struct linear *form = &polytope->constraints[i].form;
        int64_t factor = form->factors[variable];

        form->factors[variable] = 0;
        form->constant = add_product(polytope, form->constant, factor, value->constant);
        for (int v = 0; factor && v < polytope->variable_count; v++) {
            form->factors[v] = add_product(polytope, form->factors[v], factor, value->factors[v]);
        }
    }
}

static struct interval range_of_form(const struct polytope *polytope, const struct linear *form,
                                     const struct interval *ranges, int except)
{
    struct interval sum = {form->constant, form->constant};

    for (int v = 0; v < polytope->variable_count; v++) {
        if (form->factors[v] && v != except) {
            struct interval factor = {form->factors[v], form->factors[v]};

            sum = interval_add(sum, interval_multiply(factor, ranges[v]));
        }
    }
    return sum;
}

/* Narrows a variable by factor * variable + rest >= 0. Returns whether that changed it. */
static bool narrow(struct interval *range, int64_t factor, int64_t highest_rest)
{
    struct interval old = *range;

    if (highest_rest < UNBOUNDED && factor > 0) {
        range->low = larger(range->low, -floor_divide(highest_rest, factor));
    } else if (highest_rest < UNBOUNDED) {
        range->high = smaller(range->high, floor_divide(highest_rest, -factor));
    }
    return range->low != old.low || range->high != old.high;
}

static int variables_in(const struct polytope *polytope, const struct linear *form)
{
    int count = 0;

    for (int v = 0; v < polytope->variable_count; v++) {
        count += form->factors[v] != 0;
    }
    return count;
}

static bool propagate(const struct polytope *polytope, struct interval *ranges, int most_variables)
{
    bool changed = false;

    for (size_t i = 0; i < polytope->count; i++) {
        const struct constraint *constraint = &polytope->constraints[i];
        const struct linear *form = &constraint->form;

        if (variables_in(polytope, form) > most_variables) {
            continue;
        }
        for (int v = 0; v < polytope->variable_count; v++) {
            if (form->factors[v]) {
                struct interval rest = range_of_form(polytope, form, ranges, v);

                changed |= narrow(&ranges[v], form->factors[v], rest.high);
                changed |=
                    constraint->is_equality && narrow(&ranges[v], -form->factors[v], -rest.low);
            }
        }
    }
    return changed;
}

static bool find_ranges(const struct polytope *polytope, struct interval *ranges,
                        int most_variables, int rounds)
{
    bool is_empty = false;

    for (int v = 0; v < polytope->variable_count; v++) {
        ranges[v] = (struct interval){-UNBOUNDED, UNBOUNDED};
    }
    while (!is_empty && rounds-- > 0 && propagate(polytope, ranges, most_variables)) {
        for (int v = 0; v < polytope->variable_count; v++) {
            is_empty |= ranges[v].low > ranges[v].high;
        }
    }
    return !is_empty;
}

bool polytope_ranges(const struct polytope *polytope, struct interval *ranges)
{
    return find_ranges(polytope, ranges, MOST_VARIABLES, PROPAGATION_ROUNDS);
}

/* False if no integer point meets it. */
static bool tighten(const struct polytope *polytope, struct constraint *constraint)
{
    struct linear *form = &constraint->form;
    int64_t divisor = 0;

    for (int v = 0; v < polytope->variable_count && divisor != 1; v++) {
        divisor = (int64_t)common_divisor(divisor, form->factors[v]);
    }
    if (divisor == 0) {
        return constraint->is_equality ? form->constant == 0 : form->constant >= 0;
    }
    if (constraint->is_equality && form->constant % divisor != 0) {
        return false;
    }
    for (int v = 0; divisor > 1 && v < polytope->variable_count; v++) {
        form->factors[v] /= divisor;
    }
    form->constant = floor_divide(form->constant, divisor);
    return true;
}

static bool are_parallel(const struct polytope *polytope, const struct linear *a, int sign,
                         const struct linear *b)
{
    for (int v = 0; v < polytope->variable_count; v++) {
        if (a->factors[v] != sign * b->factors[v]) {
            return false;
        }
    }
    return true;
}

/* Adds a constraint, or folds it into a parallel one. False if they contradict each other. */
static bool merge(struct polytope *polytope, const struct constraint *added)
{
    for (size_t i = 0; i < polytope->count && !added->is_equality; i++) {
        struct constraint *old = &polytope->constraints[i];
        int64_t width = old->form.constant + added->form.constant;

        if (!old->is_equality && are_parallel(polytope, &old->form, 1, &added->form)) {
            old->form.constant = smaller(old->form.constant, added->form.constant);
            return true;
        }
        if (!old->is_equality && width <= 0 &&
            are_parallel(polytope, &old->form, -1, &added->form)) {
            old->is_equality = true;
            return width == 0;
        }
    }
    polytope->constraints[polytope->count++] = *added;
    return true;
}

bool polytope_simplify(struct polytope *polytope)
{
    struct interval box[MOST_VARIABLES];
    size_t count = polytope->count;

    if (!find_ranges(polytope, box, 1, 1)) {
        return false;
    }
    polytope->count = 0;
    for (size_t i = 0; i < count; i++) {
        struct constraint constraint = polytope->constraints[i];
        int variables = variables_in(polytope, &constraint.form);

        if (!tighten(polytope, &constraint)) {
            return false;
        }

        bool is_implied =
            variables == 0 || (variables > 1 && !constraint.is_equality &&
                               range_of_form(polytope, &constraint.form, box, -1).low >= 0);

        if (!is_implied && !merge(polytope, &constraint)) {
            return false;
        }
    }
    return true;
}
