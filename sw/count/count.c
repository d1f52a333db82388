#include "sw/count/count.h"

#include <isl/aff.h>
#include <isl/constraint.h>
#include <isl/ilp.h>
#include <isl/local_space.h>
#include <isl/space.h>
#include <isl/val.h>
#include <string.h>

#include "sw/count/polytope.h"
#include "sw/source/arena.h"

enum {
    MOST_CELLS = 400,
    MOST_BOXES = 20000,
    FEW_POINTS = 8,
    MOST_POINTS = 2048
};

static int64_t constant_of(const struct polynomial *polynomial)
{
    wide value = polynomial->count ? polynomial->monomials[0].numerator : 0;

    return polynomial->denominator && value / polynomial->denominator < UNBOUNDED
               ? (int64_t)(value / polynomial->denominator)
               : -1;
}

static bool add_to_total(const struct polytope *where, const struct polynomial *count, void *total)
{
    (void)where;
    polynomial_add(total, 1, count);
    return true;
}

int64_t count_points(isl_set *set)
{
    struct polynomial total;

    polynomial_set(&total, 0);
    return polytope_count(set, 0, add_to_total, &total) ? constant_of(&total) : -1;
}

/* A part of the domain in which the count is one polynomial. */
struct cell {
    isl_set *set;
    struct polynomial *count;
};

struct search {
    struct arena *arena;
    isl_space *space;
    int dimensions;
    struct cell *cells;
    size_t cell_count;
    int64_t largest;
    long boxes;
};

static isl_set *to_set(const struct search *search, const struct polytope *polytope)
{
    isl_basic_set *set = isl_basic_set_universe(isl_space_copy(search->space));
    isl_ctx *context = isl_space_get_ctx(search->space);

    for (size_t i = 0; i < polytope->count; i++) {
        const struct linear *form = &polytope->constraints[i].form;
        isl_local_space *space = isl_local_space_from_space(isl_space_copy(search->space));
        isl_constraint *constraint = polytope->constraints[i].is_equality
                                         ? isl_constraint_alloc_equality(space)
                                         : isl_constraint_alloc_inequality(space);

        constraint = isl_constraint_set_constant_val(constraint,
                                                     isl_val_int_from_si(context, form->constant));
        for (int v = 0; v < search->dimensions; v++) {
            constraint = isl_constraint_set_coefficient_val(
                constraint, isl_dim_set, v, isl_val_int_from_si(context, form->factors[v]));
        }
        set = isl_basic_set_add_constraint(set, constraint);
    }
    return isl_set_from_basic_set(set);
}

static bool is_empty(isl_set *set)
{
    return isl_set_is_empty(set) == isl_bool_true;
}

static void add_cell(struct search *search, isl_set *set, const struct polynomial *count)
{
    struct polynomial *copy = ARENA_NEW(search->arena, struct polynomial, 1);

    polynomial_copy(copy, count);
    ARENA_APPEND(search->arena, search->cells, search->cell_count, (struct cell){set, copy});
}

/* Divides the cells, so that the part covers each one whole or not at all. */
static bool add_to_cells(const struct polytope *where, const struct polynomial *count,
                         void *context)
{
    struct search *search = context;
    isl_set *part = to_set(search, where);

    for (size_t i = is_empty(part) ? 0 : search->cell_count; i-- > 0;) {
        isl_set *inside = isl_set_intersect(isl_set_copy(search->cells[i].set), isl_set_copy(part));

        if (is_empty(inside)) {
            isl_set_free(inside);
            continue;
        }

        isl_set *outside = isl_set_subtract(search->cells[i].set, isl_set_copy(part));

        search->cells[i].set = inside;
        if (is_empty(outside)) {
            isl_set_free(outside);
        } else {
            add_cell(search, outside, search->cells[i].count);
        }
        polynomial_add(search->cells[i].count, 1, count);
    }

    bool good = part && search->cell_count < MOST_CELLS;

    isl_set_free(part);
    return good;
}

/* Over a box. It is the value itself if the box is a point. */
static int64_t upper_bound(const struct search *search, const struct polynomial *count,
                           const struct interval *box)
{
    struct polynomial moved, bound;

    polynomial_copy(&moved, count);
    polynomial_set(&bound, 0);
    for (int v = 0; v < search->dimensions; v++) {
        struct linear value = {.constant = box[v].low};

        value.factors[v] = box[v].high - box[v].low;
        polynomial_substitute(&moved, v, &value);
    }
    /* Each variable now runs from 0 to 1. */
    bound.denominator = moved.denominator;
    bound.count = 1;
    for (size_t i = 0; i < moved.count; i++) {
        if (!moved.monomials[i].powers || moved.monomials[i].numerator > 0) {
            bound.monomials[0].numerator += moved.monomials[i].numerator;
        }
    }
    return constant_of(&bound) < 0 && bound.monomials[0].numerator >= 0 ? UNBOUNDED
                                                                        : constant_of(&bound);
}

static isl_set *clip(isl_set *set, int variable, struct interval range)
{
    isl_ctx *context = isl_set_get_ctx(set);

    set = isl_set_lower_bound_val(set, isl_dim_set, variable,
                                  isl_val_int_from_si(context, range.low));
    return isl_set_upper_bound_val(set, isl_dim_set, variable,
                                   isl_val_int_from_si(context, range.high));
}

/* Branch and bound. Takes the set, which lies in the box. */
static bool search_box(struct search *search, isl_set *set, const struct polynomial *count,
                       const struct interval *box)
{
    struct interval halves[2][MOST_VARIABLES];
    int64_t bounds[2];
    int widest = 0;
    bool good = set && ++search->boxes < MOST_BOXES;

    for (int v = 0; v < search->dimensions; v++) {
        widest = box[v].high - box[v].low > box[widest].high - box[widest].low ? v : widest;
    }
    if (!good || is_empty(set)) {
        isl_set_free(set);
        return good;
    }
    if (box[widest].high == box[widest].low) {
        search->largest = larger(search->largest, upper_bound(search, count, box));
        isl_set_free(set);
        return search->largest < UNBOUNDED;
    }
    for (int side = 0; side < 2; side++) {
        int64_t middle = floor_divide(box[widest].low + box[widest].high, 2);

        memcpy(halves[side], box, search->dimensions * sizeof *box);
        *(side ? &halves[side][widest].low : &halves[side][widest].high) = middle + side;
        bounds[side] = upper_bound(search, count, halves[side]);
    }
    for (int turn = 0; good && turn < 2; turn++) {
        int side = turn ^ (bounds[1] >= bounds[0]);

        good = bounds[side] <= search->largest ||
               search_box(search, clip(isl_set_copy(set), widest, halves[side][widest]), count,
                          halves[side]);
    }
    isl_set_free(set);
    return good;
}

static bool take_integer(isl_val *value, int64_t *integer)
{
    bool good = isl_val_is_int(value) == isl_bool_true;

    *integer = good ? isl_val_get_num_si(value) : 0;
    isl_val_free(value);
    return good;
}

static unsigned degree_of(const struct monomial *monomial)
{
    unsigned degree = 0;

    for (int v = 0; v < MOST_VARIABLES; v++) {
        degree += monomial_power(monomial, v);
    }
    return degree;
}

static bool search_linear(struct search *search, const struct cell *cell)
{
    isl_ctx *context = isl_space_get_ctx(search->space);
    isl_aff *count = isl_aff_zero_on_domain_space(isl_space_copy(search->space));
    int64_t largest;

    for (size_t i = 0; i < cell->count->count; i++) {
        const struct monomial *monomial = &cell->count->monomials[i];
        isl_val *factor = isl_val_int_from_si(context, (long)monomial->numerator);
        int v = 0;

        while (monomial->powers && !monomial_power(monomial, v)) {
            v++;
        }
        count = monomial->powers ? isl_aff_set_coefficient_val(count, isl_dim_in, v, factor)
                                 : isl_aff_set_constant_val(count, factor);
    }

    bool good = take_integer(isl_set_max_val(cell->set, count), &largest);

    isl_aff_free(count);
    search->largest = larger(search->largest, (int64_t)(largest / cell->count->denominator));
    return good;
}

static bool search_cell(struct search *search, const struct cell *cell)
{
    struct interval box[MOST_VARIABLES] = {0};
    struct monomial all = {0};
    unsigned degree = 0;
    bool good = cell->count->denominator != 0;

    for (size_t i = 0; i < cell->count->count; i++) {
        degree = larger(degree, degree_of(&cell->count->monomials[i]));
        all.powers |= cell->count->monomials[i].powers;
    }
    if (!good || degree == 0) {
        search->largest = larger(search->largest, constant_of(cell->count));
        return good && cell->set;
    }
    if (degree == 1) {
        return search_linear(search, cell);
    }
    for (int v = 0; good && v < search->dimensions; v++) {
        good = !monomial_power(&all, v) ||
               (take_integer(isl_set_dim_min_val(isl_set_copy(cell->set), v), &box[v].low) &&
                take_integer(isl_set_dim_max_val(isl_set_copy(cell->set), v), &box[v].high));
    }
    return good && search_box(search, isl_set_copy(cell->set), cell->count, box);
}

static int64_t largest_by_formula(isl_map *map)
{
    struct search search = {.arena = arena_create(),
                            .space = isl_space_domain(isl_map_get_space(map)),
                            .dimensions = isl_map_dim(map, isl_dim_in)};
    struct polynomial zero;

    polynomial_set(&zero, 0);
    add_cell(&search, isl_set_universe(isl_space_copy(search.space)), &zero);

    bool good = polytope_count(isl_map_wrap(map), search.dimensions, add_to_cells, &search);

    for (size_t i = 0; i < search.cell_count; i++) {
        good = good && search_cell(&search, &search.cells[i]);
        isl_set_free(search.cells[i].set);
    }
    isl_space_free(search.space);
    arena_destroy(search.arena);
    return good ? search.largest : -1;
}

struct enumeration {
    isl_map *map;
    int64_t largest;
};

static isl_stat count_at(isl_point *point, void *context)
{
    struct enumeration *enumeration = context;
    int64_t count =
        count_points(isl_set_apply(isl_set_from_point(point), isl_map_copy(enumeration->map)));

    enumeration->largest = larger(enumeration->largest, count);
    return count < 0 ? isl_stat_error : isl_stat_ok;
}

/* Where strides make the count periodic, there is no one polynomial for a cell. */
static int64_t largest_by_trying(isl_map *map, int64_t most_points)
{
    struct enumeration enumeration = {map, 0};
    isl_set *domain = isl_map_domain(isl_map_copy(map));
    int64_t points = count_points(isl_set_copy(domain));
    bool good = points >= 0 && points <= most_points &&
                isl_set_foreach_point(domain, count_at, &enumeration) == isl_stat_ok;

    isl_set_free(domain);
    return good ? enumeration.largest : -1;
}

int64_t count_largest_image(isl_map *map)
{
    int64_t largest = largest_by_trying(map, FEW_POINTS);

    largest = largest < 0 && map ? largest_by_formula(isl_map_copy(map)) : largest;
    largest = largest < 0 ? largest_by_trying(map, MOST_POINTS) : largest;
    isl_map_free(map);
    return largest;
}
