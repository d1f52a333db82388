#include "sw/estimate/sets.h"

#include <isl/aff.h>
#include <isl/id.h>
#include <isl/local_space.h>
#include <isl/options.h>
#include <isl/space.h>
#include <isl/val.h>

enum {
    MOST_OPERATIONS = 3000000
};

isl_ctx *sets_create_context(void)
{
    isl_ctx *context = isl_ctx_alloc();

    isl_options_set_on_error(context, ISL_ON_ERROR_CONTINUE);
    isl_ctx_set_max_operations(context, MOST_OPERATIONS);
    return context;
}

void sets_renew(isl_ctx *context)
{
    isl_ctx_reset_error(context);
    isl_ctx_reset_operations(context);
}

bool is_affine(const struct formula *formula)
{
    for (size_t i = 0; formula && i < formula->term_count; i++) {
        const struct atom *atom = formula->terms[i].factors[0];

        if (formula->terms[i].factors[1] || atom->kind == ATOM_PENDING) {
            return false;
        }
        for (int j = 0; atom->kind >= ATOM_FLOOR && j < 3; j++) {
            if (atom->operands[j] && !is_affine(atom->operands[j])) {
                return false;
            }
        }
    }
    return formula != NULL;
}

bool is_known(const struct formula *formula)
{
    return is_affine(formula) && !formula_has(formula, ATOM_PARAMETER);
}

static isl_pw_aff *value_of(isl_space *space, const struct formula *formula);

static isl_val *number(isl_space *space, int64_t value)
{
    return isl_val_int_from_si(isl_space_get_ctx(space), value);
}

static isl_set *truth_of(isl_space *space, const struct formula *condition)
{
    const struct atom *atom = condition->term_count == 1 ? condition->terms[0].factors[0] : NULL;

    if (!atom || atom->kind < ATOM_AT_LEAST_ZERO || condition->constant < 0 ||
        condition->constant > 1 || condition->terms[0].coefficient != 1 - 2 * condition->constant) {
        return isl_pw_aff_non_zero_set(value_of(space, condition));
    }

    bool is_negated = condition->constant == 1;
    isl_set *set = atom->kind == ATOM_AND ? isl_set_intersect(truth_of(space, atom->operands[0]),
                                                              truth_of(space, atom->operands[1]))
                   : atom->kind == ATOM_NOT_ZERO
                       ? isl_pw_aff_non_zero_set(value_of(space, atom->operands[0]))
                       : isl_pw_aff_nonneg_set(value_of(space, atom->operands[0]));

    return is_negated ? isl_set_complement(set) : set;
}

static isl_pw_aff *offset_value(isl_space *space, const struct atom *atom)
{
    isl_id *id = isl_id_alloc(isl_space_get_ctx(space), atom->text, (void *)atom);
    isl_set *domain =
        isl_set_universe(isl_space_add_param_id(isl_space_copy(space), isl_id_copy(id)));

    domain = isl_set_lower_bound_val(domain, isl_dim_param, 0, number(space, atom->range.low));
    domain = isl_set_upper_bound_val(domain, isl_dim_param, 0, number(space, atom->range.high));
    return isl_pw_aff_param_on_domain_id(domain, id);
}

static isl_pw_aff *atom_value(isl_space *space, const struct atom *atom)
{
    const struct formula *const *operands = atom->operands;

    switch (atom->kind) {
    case ATOM_OFFSET:
        return offset_value(space, atom);
    case ATOM_FLOOR:
        return isl_pw_aff_floor(isl_pw_aff_scale_down_val(value_of(space, operands[0]),
                                                          number(space, operands[1]->constant)));
    case ATOM_MODULO:
        return isl_pw_aff_mod_val(value_of(space, operands[0]),
                                  number(space, operands[1]->constant));
    case ATOM_MIN:
        return isl_pw_aff_min(value_of(space, operands[0]), value_of(space, operands[1]));
    case ATOM_MAX:
        return isl_pw_aff_max(value_of(space, operands[0]), value_of(space, operands[1]));
    case ATOM_SELECT:
        return isl_pw_aff_cond(isl_set_indicator_function(truth_of(space, operands[0])),
                               value_of(space, operands[1]), value_of(space, operands[2]));
    case ATOM_UNSIGNED:
        return isl_pw_aff_add(
            value_of(space, operands[0]),
            isl_pw_aff_scale_val(isl_set_indicator_function(isl_pw_aff_pos_set(
                                     isl_pw_aff_neg(value_of(space, operands[0])))),
                                 number(space, (int64_t)UINT32_MAX + 1)));
    case ATOM_AND:
        return isl_set_indicator_function(
            isl_set_intersect(truth_of(space, operands[0]), truth_of(space, operands[1])));
    case ATOM_NOT_ZERO:
        return isl_set_indicator_function(isl_pw_aff_non_zero_set(value_of(space, operands[0])));
    case ATOM_AT_LEAST_ZERO:
        return isl_set_indicator_function(isl_pw_aff_nonneg_set(value_of(space, operands[0])));
    default:
        return NULL;
    }
}

static isl_aff *linear_part(isl_space *space, const struct formula *formula)
{
    isl_aff *sum =
        isl_aff_val_on_domain_space(isl_space_copy(space), number(space, formula->constant));

    for (size_t i = 0; i < formula->term_count; i++) {
        const struct term *term = &formula->terms[i];

        if (term->factors[0]->kind == ATOM_COUNTER) {
            sum = isl_aff_add_coefficient_val(sum, isl_dim_in, (int)term->factors[0]->depth - 1,
                                              number(space, term->coefficient));
        }
    }
    return sum;
}

static isl_pw_aff *value_of(isl_space *space, const struct formula *formula)
{
    isl_pw_aff *sum = isl_pw_aff_from_aff(linear_part(space, formula));

    for (size_t i = 0; i < formula->term_count; i++) {
        const struct term *term = &formula->terms[i];

        if (term->factors[0] && term->factors[0]->kind != ATOM_COUNTER) {
            sum = isl_pw_aff_add(sum, isl_pw_aff_scale_val(atom_value(space, term->factors[0]),
                                                           number(space, term->coefficient)));
        }
    }
    return sum;
}

isl_set *sets_where(isl_ctx *context, unsigned depth, const struct formula *condition)
{
    isl_space *space = isl_space_set_alloc(context, 0, depth);

    if (!space || !is_known(condition) || formula_is(condition, 1)) {
        return isl_set_universe(space);
    }

    isl_set *set = truth_of(space, condition);

    isl_space_free(space);
    return set;
}

isl_set *sets_own_iterations(isl_ctx *context, const struct nest_loop *loop)
{
    isl_set *set = sets_where(context, loop->depth, loop->guard.condition);
    unsigned position = loop->depth - 1;

    if (loop->depth == 0) {
        return set;
    }
    set = isl_set_lower_bound_si(set, isl_dim_set, position, 0);
    if (!is_known(loop->last) || formula_is_number(loop->last)) {
        return isl_set_upper_bound_val(
            set, isl_dim_set, position,
            isl_val_int_from_si(context, is_known(loop->last) ? loop->last->constant : 0));
    }

    struct algebra algebra = {.arena = arena_create(), .atom_count = SIZE_MAX / 2};
    const struct formula *room =
        formula_add(&algebra, loop->last, -1, formula_atom(&algebra, loop->counter));
    const struct formula *condition = formula_at_least_zero(&algebra, room);

    set = isl_set_intersect(set, condition ? sets_where(context, loop->depth, condition) : NULL);
    arena_destroy(algebra.arena);
    return isl_map_range(sets_merge(isl_map_from_range(set)));
}

isl_set *sets_iterations(isl_ctx *context, const struct nest_loop *loop)
{
    isl_set *own = sets_own_iterations(context, loop);

    if (loop->depth <= 1) {
        return own;
    }
    return isl_set_intersect(
        own, isl_set_add_dims(sets_iterations(context, loop->parent), isl_dim_set, 1));
}

isl_map *sets_subscripts(isl_ctx *context, unsigned depth, const struct formula *const *subscripts,
                         unsigned rank)
{
    isl_space *space = isl_space_set_alloc(context, 0, depth);
    isl_map *map = NULL;

    for (unsigned i = 0; space && i < rank; i++) {
        isl_map *one = isl_map_from_pw_aff(value_of(space, subscripts[i]));

        map = i == 0 ? one : isl_map_flat_range_product(map, one);
    }
    isl_space_free(space);
    return map;
}

static const struct atom *offset_at(isl_map *map, int position)
{
    isl_id *id = isl_map_get_dim_id(map, isl_dim_param, position);
    const struct atom *atom = isl_id_get_user(id);

    isl_id_free(id);
    return atom;
}

isl_map *sets_spread(isl_map *map, unsigned depth)
{
    for (int i = isl_map_dim(map, isl_dim_param); map && i-- > 0;) {
        if (offset_at(map, i)->depth >= depth) {
            map = isl_map_project_out(map, isl_dim_param, i, 1);
        }
    }
    return map;
}

isl_map *sets_pin(isl_map *map)
{
    for (int i = isl_map_dim(map, isl_dim_param); map && i-- > 0;) {
        struct interval range = offset_at(map, i)->range;

        map = isl_map_fix_si(map, isl_dim_param, i, (int)((range.low + range.high) / 2));
        map = isl_map_project_out(map, isl_dim_param, i, 1);
    }
    return map;
}

static isl_stat refuse_quotients(isl_basic_map *piece, void *context)
{
    bool has_none = isl_basic_map_dim(piece, isl_dim_div) == 0;

    (void)context;
    isl_basic_map_free(piece);
    return has_none ? isl_stat_ok : isl_stat_error;
}

static isl_stat add_piece(isl_basic_map *piece, void *map)
{
    *(isl_map **)map = isl_map_union(*(isl_map **)map, isl_map_from_basic_map(piece));
    return isl_stat_ok;
}

/* isl 0.25 can add points when a piece has a stride: it joins {1, 2} and {1, 4} to {1, 2, 4, 5}. */
isl_map *sets_merge(isl_map *map)
{
    if (isl_map_n_basic_map(map) <= 1 ||
        isl_map_foreach_basic_map(map, refuse_quotients, NULL) == isl_stat_ok) {
        return isl_map_coalesce(map);
    }

    /* Coalescing works in place even on a shared map, so it gets one of its own. */
    isl_map *merged = isl_map_empty(isl_map_get_space(map));

    isl_map_foreach_basic_map(map, add_piece, &merged);
    merged = isl_map_coalesce(merged);

    bool is_right = isl_map_is_subset(merged, map) == isl_bool_true;

    isl_map_free(is_right ? map : merged);
    return is_right ? merged : map;
}

isl_map *sets_delay(isl_map *map)
{
    int last = isl_map_dim(map, isl_dim_in) - 1;
    isl_multi_aff *before =
        isl_multi_aff_identity_on_domain_space(isl_space_domain(isl_map_get_space(map)));

    before = isl_multi_aff_set_at(before, last,
                                  isl_aff_add_constant_si(isl_multi_aff_get_at(before, last), -1));
    return isl_map_preimage_domain_multi_aff(map, before);
}
