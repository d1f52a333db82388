#include "sw/estimate/footprint.h"

#include <isl/space.h>

struct walk {
    isl_ctx *context;
    footprint_visitor *visit;
    void *user;
};

/* With what is written for certain, which a later read does not need from outside. */
struct effect {
    struct footprint footprint;
    isl_map *defined;
    bool overwrites; /* something may be written before it is read */
};

struct access_list next_part(const struct nest_loop *loop, const struct access_list *accesses,
                             size_t first, const struct nest_loop **inner)
{
    const struct nest_loop *own = accesses->items[first].reference->loop;
    struct access_list part = {accesses->array, accesses->rank, &accesses->items[first], 1};

    *inner = own == loop ? NULL : nest_ancestor(own, loop->depth + 1);
    while (*inner && first + part.count < accesses->count &&
           part.items[part.count].position < (*inner)->end) {
        part.count++;
    }
    return part;
}

static isl_map *nothing_like(isl_map *map)
{
    return isl_map_empty(isl_map_get_space(map));
}

static bool has_offset(const struct access_list *accesses, const struct access *access)
{
    for (unsigned i = 0; i < accesses->rank; i++) {
        if (formula_has(access->subscripts[i], ATOM_OFFSET)) {
            return true;
        }
    }
    return false;
}

static struct effect effect_of_access(const struct walk *walk, const struct access_list *one)
{
    const struct nest_reference *reference = one->items->reference;
    unsigned depth = reference->loop->depth;
    isl_map *map = sets_subscripts(walk->context, depth, one->items->subscripts, one->rank);
    /* A write that may not happen leaves the old value, so the copy must have that. */
    bool overwrites = !reference->reads && !reference->guard.is_uncertain &&
                      is_known(reference->guard.condition) && !has_offset(one, one->items);

    if (!formula_is(reference->guard.condition, 1)) {
        map = isl_map_intersect_domain(
            map, sets_where(walk->context, depth, reference->guard.condition));
    }
    return (struct effect){.footprint = {.touched = map,
                                         .needed = overwrites ? nothing_like(map) : NULL,
                                         .written = reference->writes ? NULL : nothing_like(map),
                                         .needs_all = !overwrites,
                                         .writes_all = reference->writes,
                                         .is_read_only = !reference->writes},
                           .defined = overwrites ? isl_map_copy(map) : nothing_like(map),
                           .overwrites = overwrites};
}

static void release(struct effect *effect)
{
    isl_map_free(effect->footprint.touched);
    isl_map_free(effect->footprint.needed);
    isl_map_free(effect->footprint.written);
    isl_map_free(effect->defined);
}

/* `needed` and `written` are left out while they are the same as `touched`. */
static isl_map *take(isl_map **map, bool is_all, isl_map *touched)
{
    isl_map *taken = is_all ? isl_map_copy(touched) : *map;

    *map = NULL;
    return taken;
}

/* Appends `next`, and takes its maps. */
static void follow(struct effect *effect, struct effect next)
{
    struct footprint *a = &effect->footprint, *b = &next.footprint;

    if (!a->needs_all || !b->needs_all) {
        isl_map *later = take(&b->needed, b->needs_all, b->touched);

        later = effect->overwrites ? isl_map_subtract(later, isl_map_copy(effect->defined)) : later;
        a->needed = isl_map_union(take(&a->needed, a->needs_all, a->touched), later);
        a->needs_all = false;
    }
    if (!a->writes_all || !b->writes_all) {
        a->written = isl_map_union(take(&a->written, a->writes_all, a->touched),
                                   take(&b->written, b->writes_all, b->touched));
        a->writes_all = false;
    }
    a->touched = isl_map_union(a->touched, b->touched);
    a->is_read_only &= b->is_read_only;
    effect->defined = isl_map_union(effect->defined, next.defined);
    effect->overwrites |= next.overwrites;
}

static isl_map *tidy(isl_map *map, unsigned depth)
{
    return map ? sets_merge(sets_spread(map, depth)) : NULL;
}

static isl_map *forget_counter(isl_map *map, unsigned depth)
{
    return map ? isl_map_project_out(map, isl_dim_in, depth - 1, 1) : NULL;
}

/* From each iteration to the earlier ones of the same run. */
static isl_map *earlier_iterations(isl_ctx *context, int depth)
{
    isl_map *map = isl_map_universe(isl_space_alloc(context, 0, depth, depth));

    for (int i = 0; i < depth - 1; i++) {
        map = isl_map_equate(map, isl_dim_in, i, isl_dim_out, i);
    }
    return isl_map_order_gt(map, isl_dim_in, depth - 1, isl_dim_out, depth - 1);
}

/* From one iteration to a whole run. */
static void repeat(const struct walk *walk, const struct nest_loop *loop, struct effect *effect)
{
    struct footprint *footprint = &effect->footprint;
    isl_map **maps[] = {&footprint->touched, &footprint->needed, &footprint->written,
                        &effect->defined};
    isl_set *own = sets_own_iterations(walk->context, loop);

    for (size_t i = 0; i < sizeof maps / sizeof *maps; i++) {
        *maps[i] = *maps[i] ? isl_map_intersect_domain(*maps[i], isl_set_copy(own)) : NULL;
    }
    isl_set_free(own);
    if (effect->overwrites) {
        footprint->needed = isl_map_subtract(
            footprint->needed, isl_map_apply_range(earlier_iterations(walk->context, loop->depth),
                                                   isl_map_copy(effect->defined)));
    }
    for (size_t i = 0; i < sizeof maps / sizeof *maps; i++) {
        *maps[i] = forget_counter(*maps[i], loop->depth);
    }
}

static struct effect effect_of_iteration(const struct walk *walk, const struct nest_loop *loop,
                                         const struct access_list *accesses)
{
    struct effect effect = {0};
    struct footprint *footprint = &effect.footprint;

    for (size_t first = 0; first < accesses->count;) {
        const struct nest_loop *inner;
        struct access_list part = next_part(loop, accesses, first, &inner);
        struct effect next =
            inner ? effect_of_iteration(walk, inner, &part) : effect_of_access(walk, &part);

        if (inner) {
            repeat(walk, inner, &next);
        }
        if (first == 0) {
            effect = next;
        } else {
            follow(&effect, next);
        }
        first += part.count;
    }
    footprint->touched = tidy(footprint->touched, loop->depth);
    footprint->needed = tidy(footprint->needed, loop->depth);
    footprint->written = tidy(footprint->written, loop->depth);
    effect.defined = tidy(effect.defined, loop->depth);
    walk->visit(loop, accesses, footprint, walk->user);
    sets_renew(walk->context);
    return effect;
}

void footprint_walk(isl_ctx *context, const struct nest_loop *loop,
                    const struct access_list *accesses, footprint_visitor *visit, void *user)
{
    struct walk walk = {context, visit, user};
    struct effect effect = effect_of_iteration(&walk, loop, accesses);

    release(&effect);
}
