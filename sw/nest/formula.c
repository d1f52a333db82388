/* The normal form, and arithmetic on it. */
#include "sw/nest/formula.h"

#include <stdlib.h>
#include <string.h>

enum {
    MOST_TERMS = 48,
    MOST_WEIGHT = 400
};

/* A sum in the making. */
struct sum {
    int64_t constant;
    size_t count;
    struct term terms[MOST_TERMS];
    bool failed;
};

static int compare_factors(const struct term *a, const struct term *b)
{
    for (int i = 0; i < MOST_FACTORS; i++) {
        if (a->factors[i] != b->factors[i]) {
            return !a->factors[i] || (b->factors[i] && a->factors[i]->id < b->factors[i]->id) ? -1
                                                                                              : 1;
        }
    }
    return 0;
}

static int64_t checked(struct sum *sum, __int128 value)
{
    sum->failed |= value >= UNBOUNDED || value <= -UNBOUNDED;
    return (int64_t)value;
}

static void add_term(struct sum *sum, struct term term, int64_t factor)
{
    size_t at = 0;

    term.coefficient = checked(sum, (__int128)term.coefficient * factor);
    if (!term.factors[0]) {
        sum->constant = checked(sum, (__int128)sum->constant + term.coefficient);
        return;
    }
    while (at < sum->count && compare_factors(&sum->terms[at], &term) < 0) {
        at++;
    }
    if (at < sum->count && compare_factors(&sum->terms[at], &term) == 0) {
        sum->terms[at].coefficient =
            checked(sum, (__int128)sum->terms[at].coefficient + term.coefficient);
    } else if (sum->count == MOST_TERMS) {
        sum->failed = true;
    } else {
        memmove(&sum->terms[at + 1], &sum->terms[at], (sum->count++ - at) * sizeof term);
        sum->terms[at] = term;
    }
}

/* The constant is the last term. */
static struct term term_at(const struct formula *formula, size_t index)
{
    return index < formula->term_count ? formula->terms[index]
                                       : (struct term){.coefficient = formula->constant};
}

static void add_formula(struct sum *sum, const struct formula *formula, int64_t factor)
{
    sum->failed |= !formula;
    for (size_t i = 0; formula && i <= formula->term_count; i++) {
        add_term(sum, term_at(formula, i), factor);
    }
}

static void begin(struct sum *sum, int64_t constant)
{
    sum->count = 0;
    sum->failed = false;
    sum->constant = checked(sum, constant);
}

static const struct formula *finish(struct algebra *algebra, const struct sum *sum)
{
    struct formula *formula =
        arena_allocate(algebra->arena, sizeof *formula + sum->count * sizeof(struct term));

    formula->constant = sum->constant;
    for (size_t i = 0; i < sum->count; i++) {
        const struct term *term = &sum->terms[i];

        for (int j = 0; term->coefficient && j < MOST_FACTORS && term->factors[j]; j++) {
            formula->depth = larger(formula->depth, term->factors[j]->depth);
            formula->kinds |= term->factors[j]->kinds;
            formula->weight += term->factors[j]->weight;
        }
        if (term->coefficient) {
            formula->terms[formula->term_count++] = *term;
        }
    }
    return sum->failed || formula->weight > MOST_WEIGHT ? NULL : formula;
}

struct atom *atom_create(struct algebra *algebra, enum atom_kind kind, unsigned depth)
{
    struct atom *atom = ARENA_NEW(algebra->arena, struct atom, 1);

    *atom = (struct atom){.kind = kind,
                          .id = algebra->atom_count++,
                          .depth = depth,
                          .kinds = 1U << kind,
                          .weight = 1,
                          .range = {-UNBOUNDED, UNBOUNDED}};
    return atom;
}

const struct formula *formula_intern(struct algebra *algebra, enum atom_kind kind,
                                     const struct formula *a, const struct formula *b,
                                     const struct formula *c)
{
    const struct formula *operands[] = {a, b, c};

    for (size_t i = algebra->operation_count; i-- > 0;) {
        const struct atom *known = algebra->operations[i];

        if (known->kind == kind && formula_equal(known->operands[0], a) &&
            (!b || formula_equal(known->operands[1], b)) &&
            (!c || formula_equal(known->operands[2], c))) {
            return formula_atom(algebra, known);
        }
    }

    struct atom *atom = atom_create(algebra, kind, 0);

    for (int i = 0; i < 3 && operands[i]; i++) {
        atom->operands[i] = operands[i];
        atom->depth = larger(atom->depth, operands[i]->depth);
        atom->kinds |= operands[i]->kinds;
        atom->weight += operands[i]->weight;
    }
    ARENA_APPEND(algebra->arena, algebra->operations, algebra->operation_count, atom);
    return formula_atom(algebra, atom);
}

const struct formula *formula_term(struct algebra *algebra, struct term term)
{
    struct sum sum;

    begin(&sum, 0);
    add_term(&sum, term, 1);
    return finish(algebra, &sum);
}

const struct formula *formula_number(struct algebra *algebra, int64_t value)
{
    return formula_term(algebra, (struct term){.coefficient = value});
}

const struct formula *formula_atom(struct algebra *algebra, const struct atom *atom)
{
    return formula_term(algebra, (struct term){1, {atom}});
}

const struct formula *formula_add(struct algebra *algebra, const struct formula *a, int64_t factor,
                                  const struct formula *b)
{
    struct sum sum;

    begin(&sum, 0);
    add_formula(&sum, a, 1);
    add_formula(&sum, b, factor);
    return finish(algebra, &sum);
}

const struct formula *formula_scale(struct algebra *algebra, int64_t factor,
                                    const struct formula *a, int64_t constant)
{
    struct sum sum;

    begin(&sum, constant);
    add_formula(&sum, a, factor);
    return finish(algebra, &sum);
}

static bool insert_factor(struct term *term, const struct atom *factor)
{
    for (int i = 0; factor && i < MOST_FACTORS; i++) {
        if (!term->factors[i] || term->factors[i]->id < factor->id) {
            const struct atom *displaced = term->factors[i];

            term->factors[i] = factor;
            factor = displaced;
        }
    }
    return !factor;
}

static bool remove_factor(struct term *term, const struct atom *factor)
{
    for (int i = 0; i < MOST_FACTORS; i++) {
        if (term->factors[i] == factor) {
            for (; i < MOST_FACTORS; i++) {
                term->factors[i] = i + 1 < MOST_FACTORS ? term->factors[i + 1] : NULL;
            }
            return true;
        }
    }
    return false;
}

const struct formula *formula_multiply(struct algebra *algebra, const struct formula *a,
                                       const struct formula *b)
{
    struct sum sum;

    if (!a || !b) {
        return NULL;
    }
    begin(&sum, 0);
    for (size_t i = 0; i <= a->term_count; i++) {
        for (size_t j = 0; j <= b->term_count; j++) {
            struct term left = term_at(a, i), right = term_at(b, j);

            for (int k = 0; k < MOST_FACTORS; k++) {
                sum.failed |= !insert_factor(&left, right.factors[k]);
            }
            add_term(&sum, left, right.coefficient);
        }
    }
    return finish(algebra, &sum);
}

bool formula_equal(const struct formula *a, const struct formula *b)
{
    return a && b && a->constant == b->constant && a->term_count == b->term_count &&
           memcmp(a->terms, b->terms, a->term_count * sizeof *a->terms) == 0;
}

bool formula_is_number(const struct formula *formula)
{
    return formula && formula->term_count == 0;
}

bool formula_is(const struct formula *formula, int64_t value)
{
    return formula_is_number(formula) && formula->constant == value;
}

bool formula_has(const struct formula *formula, enum atom_kind kind)
{
    return formula && formula->kinds >> kind & 1;
}

const struct atom *formula_as_atom(const struct formula *formula)
{
    return formula && formula->term_count == 1 && formula->constant == 0 &&
                   formula->terms[0].coefficient == 1 && !formula->terms[0].factors[1]
               ? formula->terms[0].factors[0]
               : NULL;
}

const struct formula *formula_coefficient(struct algebra *algebra, const struct formula *formula,
                                          const struct atom *atom)
{
    struct sum sum;

    begin(&sum, 0);
    for (size_t i = 0; formula && i < formula->term_count; i++) {
        struct term term = formula->terms[i];

        if (remove_factor(&term, atom)) {
            add_term(&sum, term, 1);
        }
    }
    return formula ? finish(algebra, &sum) : NULL;
}

/* The rows to take out of `low`, so that it starts in row 0 if it fits a row, or else near 0. */
static int64_t rows_in(struct algebra *algebra, const struct formula *low, int64_t stride)
{
    struct interval range = formula_range(algebra, low);

    return floor_divide(range.high - range.low < stride ? range.low : low->constant + stride / 2,
                        stride);
}

void formula_split(struct algebra *algebra, const struct formula *formula,
                   const struct formula *stride, const struct formula **high,
                   const struct formula **low)
{
    struct term lead = term_at(stride, stride->term_count ? stride->term_count - 1 : 0);
    struct sum rows;

    begin(&rows, 0);
    for (size_t i = 0; i < formula->term_count; i++) {
        struct term term = formula->terms[i];
        bool divides = lead.coefficient && term.coefficient % lead.coefficient == 0;

        for (int j = 0; divides && j < MOST_FACTORS && lead.factors[j]; j++) {
            divides = remove_factor(&term, lead.factors[j]);
        }
        if (divides) {
            term.coefficient /= lead.coefficient;
            add_term(&rows, term, 1);
        }
    }
    *high = finish(algebra, &rows);
    *low = formula_add(algebra, formula, -1, formula_multiply(algebra, *high, stride));
    if (*low && formula_is_number(stride) && stride->constant > 0) {
        int64_t more = rows_in(algebra, *low, stride->constant);

        *high = formula_scale(algebra, 1, *high, more);
        *low = formula_scale(algebra, 1, *low, -more * stride->constant);
    }
}

const struct formula *formula_map(struct algebra *algebra, const struct formula *formula,
                                  atom_mapper *mapper, void *context)
{
    const struct formula *result = formula ? formula_number(algebra, formula->constant) : NULL;

    for (size_t i = 0; result && i < formula->term_count; i++) {
        const struct formula *product = formula_number(algebra, 1);

        for (int j = 0; j < MOST_FACTORS && formula->terms[i].factors[j]; j++) {
            const struct atom *atom = formula->terms[i].factors[j];
            const struct formula *same = formula_atom(algebra, atom);

            if (atom->kind >= ATOM_FLOOR) {
                same = formula_apply(algebra, atom->kind,
                                     formula_map(algebra, atom->operands[0], mapper, context),
                                     formula_map(algebra, atom->operands[1], mapper, context),
                                     formula_map(algebra, atom->operands[2], mapper, context));
            }
            product = formula_multiply(algebra, product, mapper(atom, same, context));
        }
        result = formula_add(algebra, result, formula->terms[i].coefficient, product);
    }
    return result;
}

const struct atom *formula_find(const struct formula *formula,
                                bool (*test)(const struct atom *atom, const void *context),
                                const void *context)
{
    const struct atom *found = NULL;

    for (size_t i = 0; formula && i < formula->term_count; i++) {
        for (int j = 0; !found && j < MOST_FACTORS && formula->terms[i].factors[j]; j++) {
            const struct atom *atom = formula->terms[i].factors[j];

            found = test(atom, context) ? atom : NULL;
            for (int k = 0; !found && atom->kind >= ATOM_FLOOR && k < 3; k++) {
                found = formula_find(atom->operands[k], test, context);
            }
        }
    }
    return found;
}

static const char *operation_text(struct arena *arena, const struct atom *atom,
                                  const char *(*name)(const struct atom *atom, void *context),
                                  void *context)
{
    static const char *const names[] = {[ATOM_FLOOR] = "floor",
                                        [ATOM_MODULO] = "modulo",
                                        [ATOM_MIN] = "min",
                                        [ATOM_MAX] = "max",
                                        [ATOM_SELECT] = "select",
                                        [ATOM_UNSIGNED] = "unsigned",
                                        [ATOM_NOT_ZERO] = "not_zero",
                                        [ATOM_AT_LEAST_ZERO] = "at_least_zero",
                                        [ATOM_AND] = "and"};
    const char *text = arena_format(arena, "spm_%s(", names[atom->kind]);

    for (int i = 0; i < 3 && atom->operands[i]; i++) {
        text = arena_format(arena, "%s%s%s", text, i ? ", " : "",
                            formula_text(arena, atom->operands[i], name, context));
    }
    return arena_format(arena, "%s)", text);
}

const char *formula_text(struct arena *arena, const struct formula *formula,
                         const char *(*name)(const struct atom *atom, void *context), void *context)
{
    const char *text = "";

    for (size_t i = 0; i < formula->term_count + (formula->constant != 0); i++) {
        struct term term = term_at(formula, i);
        const char *between = term.coefficient < 0 ? (i ? " - " : "-") : (i ? " + " : "");

        if (llabs(term.coefficient) != 1 || !term.factors[0]) {
            text = arena_format(arena, "%s%s%lld", text, between, llabs(term.coefficient));
            between = " * ";
        }
        for (int j = 0; j < MOST_FACTORS && term.factors[j]; j++) {
            const char *factor = name(term.factors[j], context);

            factor = factor ? factor : operation_text(arena, term.factors[j], name, context);
            text = arena_format(arena, "%s%s%s", text, between, factor);
            between = " * ";
        }
    }
    return text[0] ? text : "0";
}
