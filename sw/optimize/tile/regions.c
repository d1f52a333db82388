/* Which references share a copy, and which regions can be copied at all. */
#include <stdlib.h>
#include <string.h>

#include "sw/optimize/tile/tiling.h"

enum {
    WIDEST_HALO_ROWS = 64,
    WIDEST_HALO_BYTES = 1024,
    SPARSEST = 16 /* bytes copied for each one that an iteration uses */
};

static const struct nest_base *base_of(const struct tile_region *region)
{
    return region->accesses[0]->reference->array->base;
}

static bool have_one_shape(const struct tile_access *a, const struct tile_access *b)
{
    return a->reference->array->base == b->reference->array->base &&
           formula_equal(a->strides[0], b->strides[0]) &&
           formula_equal(a->strides[1], b->strides[1]);
}

static bool is_one_fixed(const struct tile_box *box, int dimension)
{
    return !box->first[dimension].step && !box->last[dimension].step &&
           formula_equal(box->first[dimension].start, box->last[dimension].start);
}

/* Such as the rows i and k. The check on entry finds the runs in which they are the same. */
static bool are_two_rows(const struct tiling *tiling, const struct tile_region *a,
                         const struct tile_region *b, int outer)
{
    return outer < TILE_BYTE && is_one_fixed(&a->box, outer) && is_one_fixed(&b->box, outer) &&
           !formula_is_number(formula_add(tiling->algebra, a->box.first[outer].start, -1,
                                          b->box.first[outer].start));
}

/* In all iterations together, by their outermost dimension. */
static bool lie_apart(const struct tiling *tiling, const struct tile_region *a,
                      const struct tile_region *b)
{
    const struct tile_access *model = a->accesses[0];
    int outer = formula_is(model->strides[0], 0) + formula_is(model->strides[1], 0);
    bool apart = false;

    for (int turn = 0; turn < 2 && have_one_shape(model, b->accesses[0]); turn++) {
        const struct formula *gap = formula_add(
            tiling->algebra, tile_reach(tiling, (turn ? a : b)->box.first[outer], false), -1,
            tile_reach(tiling, (turn ? b : a)->box.last[outer], true));

        apart |= formula_range(tiling->algebra, gap).low > 0 || are_two_rows(tiling, a, b, outer);
    }
    return apart;
}

static bool are_close(const struct tiling *tiling, struct tile_edge a, struct tile_edge b,
                      int dimension)
{
    const struct formula *gap = formula_add(tiling->algebra, a.start, -1, b.start);

    return a.step == b.step && formula_is_number(gap) &&
           llabs(gap->constant) <= (dimension == TILE_BYTE ? WIDEST_HALO_BYTES : WIDEST_HALO_ROWS);
}

static bool belong_together(const struct tiling *tiling, const struct tile_region *a,
                            const struct tile_region *b)
{
    const struct tile_access *left = a->accesses[0], *right = b->accesses[0];
    bool is_close = true;

    if (!have_one_shape(left, right) ||
        memcmp(left->steps, right->steps, sizeof left->steps) != 0) {
        return false;
    }
    for (int i = 0; i < TILE_DIMENSIONS; i++) {
        if (!are_close(tiling, a->box.first[i], b->box.first[i], i) ||
            !are_close(tiling, a->box.last[i], b->box.last[i], i)) {
            is_close = false;
            if (left->steps[i]) {
                return false;
            }
        }
    }
    return is_close || !lie_apart(tiling, a, b);
}

static void widen(const struct tiling *tiling, struct tile_edge *edge, struct tile_edge other,
                  bool is_last)
{
    if (edge->step != other.step) {
        *edge = (struct tile_edge){tile_reach(tiling, *edge, is_last), 0};
        other = (struct tile_edge){tile_reach(tiling, other, is_last), 0};
    }
    edge->start = formula_extreme(tiling->algebra, is_last, edge->start, other.start);
}

/* False if the formulas grow too large. */
static bool join(struct tiling *tiling, struct tile_region *into, const struct tile_region *other)
{
    struct tile_box box = into->box;

    for (int i = 0; i < TILE_DIMENSIONS; i++) {
        widen(tiling, &box.first[i], other->box.first[i], false);
        widen(tiling, &box.last[i], other->box.last[i], true);
        if (!box.first[i].start || !box.last[i].start) {
            return false;
        }
    }
    into->box = box;
    into->is_read |= other->is_read;
    into->is_written |= other->is_written;
    into->moves &= other->moves && !memcmp(into->accesses[0]->steps, other->accesses[0]->steps,
                                           sizeof into->accesses[0]->steps);
    for (size_t i = 0; i < other->access_count; i++) {
        ARENA_APPEND(tiling->arena, into->accesses, into->access_count, other->accesses[i]);
    }
    return true;
}

static bool conflict(const struct tiling *tiling, const struct tile_region *a,
                     const struct tile_region *b)
{
    return base_of(a) == base_of(b) && (a->is_written || b->is_written) && !lie_apart(tiling, a, b);
}

/* Where writes and reads cross, one copy that stays put can still hold them all. */
static bool must_share(const struct tiling *tiling, const struct tile_region *a,
                       const struct tile_region *b)
{
    return conflict(tiling, a, b) && have_one_shape(a->accesses[0], b->accesses[0]);
}

static void join_all(struct tiling *tiling,
                     bool (*test)(const struct tiling *tiling, const struct tile_region *a,
                                  const struct tile_region *b))
{
    for (bool changed = true; changed;) {
        changed = false;
        FOR_EACH_TILE_REGION (region, tiling) {
            for (struct tile_region *other = region + 1;
                 other < tiling->regions + tiling->region_count;) {
                if (test(tiling, region, other) && join(tiling, region, other)) {
                    region->moves &= test != must_share;
                    *other = tiling->regions[--tiling->region_count];
                    changed = true;
                } else {
                    other++;
                }
            }
        }
    }
}

struct site_of_use {
    const struct source_node *loop, *use;
};

static const struct source_node *scope_of(const struct source_node *variable)
{
    return variable->parent->kind == NODE_DECLARATION ? variable->parent->parent : variable->parent;
}

/* Whether the offset's variable is out of scope, or hidden, where the reference stands. */
static bool is_unnameable(const struct atom *atom, const void *context)
{
    const struct site_of_use *site = context;
    const struct source_symbol *symbol = atom->kind == ATOM_OFFSET ? atom->node->symbol : NULL;

    for (const struct source_node *node = symbol ? site->loop : NULL; node;
         node = source_next(node, site->loop)) {
        if (node->kind == NODE_VARIABLE && strcmp(node->symbol->name, symbol->name) == 0 &&
            source_contains(scope_of(node), site->use) != (node->symbol == symbol)) {
            return true;
        }
    }
    return false;
}

static bool can_redirect(const struct tiling *tiling, const struct tile_access *access)
{
    const struct nest_reference *reference = access->reference;
    const struct nest_array *array = reference->array;
    const struct source_node *node = reference->node, *loop = reference->loop->node;
    const struct formula *stride = array->strides[array->rank - 1];
    struct site_of_use site = {tiling->node, node};
    int64_t alignment = node->type->fields ? 1 : array->element_bytes;

    for (int i = 0; i < TILE_DIMENSIONS; i++) {
        if (!access->position[i] || formula_find(access->position[i], is_unnameable, &site)) {
            return false;
        }
    }
    return reference->offsets_are_current && node->type->spelling &&
           !(node->field && node->field->bit_width) && array->offset_bytes % alignment == 0 &&
           stride->constant % alignment == 0 &&
           (source_contains(source_body(loop), node) ||
            (loop->kind == NODE_FOR && source_contains(loop->children[FOR_STEP], node)));
}

static bool is_own_name(const struct nest_base *base)
{
    return base->is_object || (base->symbol && base->symbol->kind == SYMBOL_PARAMETER &&
                               !base->symbol->is_assigned && !base->symbol->is_address_taken);
}

static bool may_alias(const struct nest_base *a, const struct nest_base *b)
{
    return a == b || !is_own_name(a) || !is_own_name(b) ||
           !((a->is_object && b->is_object) || a->symbol->type->is_restrict ||
             b->symbol->type->is_restrict);
}

static const char *find_rival(struct tiling *tiling, const struct tile_region *region)
{
    for (size_t i = 0; i < tiling->access_count; i++) {
        const struct nest_reference *other = tiling->accesses[i].reference;

        if (!tiling->accesses[i].is_bounded && (other->writes || region->is_written) &&
            (!other->array || may_alias(other->array->base, base_of(region)))) {
            return arena_format(tiling->arena, "%s is not affine, and may overlap it",
                                nest_text(tiling->arena, other->node));
        }
    }
    FOR_EACH_TILE_REGION (other, tiling) {
        if (other != region && conflict(tiling, region, other)) {
            return "it is written while another part of it is in use";
        }
    }
    return NULL;
}

static const char *check_motion(struct tiling *tiling, struct tile_region *region)
{
    const struct tile_box *box = &region->box;
    int moving = 0, changing = 0, dimension = 0;

    for (int i = 0; i < TILE_DIMENSIONS; i++) {
        bool changes = box->first[i].step || box->last[i].step;

        moving += region->accesses[0]->steps[i] != 0;
        changing += changes + (box->first[i].step != box->last[i].step);
        dimension = changes ? i : dimension;
    }

    const struct formula *width =
        formula_add(tiling->algebra, box->last[dimension].start, -1, box->first[dimension].start);
    bool has_rows = !formula_is(region->accesses[0]->strides[1], 0);

    if (moving > 1 || (formula_is_number(width) && changing == 1 &&
                       llabs(box->first[dimension].step) > SPARSEST * (width->constant + 1))) {
        return "a box around it would be mostly unused";
    }
    /* A few bytes of many rows are cheaper to fetch again than to carry over. */
    region->slides = changing == 1 && region->is_read &&
                     (region->is_written || dimension != TILE_BYTE || !has_rows);
    return region->is_written && changing != 1 ? "it is written, and its shape changes" : NULL;
}

static const char *find_hindrance(struct tiling *tiling, struct tile_region *region)
{
    const char *hindrance = find_rival(tiling, region);
    bool varies = false;

    for (size_t i = 0; i < region->access_count; i++) {
        const struct tile_access *access = region->accesses[i];

        if (!can_redirect(tiling, access)) {
            return access->position[0] ? "a reference to it cannot be rewritten"
                                       : "it has a subscript that is not affine";
        }
        for (int j = 0; j < TILE_DIMENSIONS; j++) {
            varies |= access->position[j]->depth > 0;
        }
    }
    hindrance = hindrance || varies ? hindrance : "it is a single element";
    hindrance = hindrance || !region->moves ? hindrance : check_motion(tiling, region);
    if (!hindrance && region->is_written && !tile_find_written(tiling, region)) {
        return "what is written of it is not a whole box";
    }
    return hindrance;
}

void tile_find_regions(struct tiling *tiling)
{
    for (size_t i = 0; i < tiling->access_count; i++) {
        const struct tile_access *access = &tiling->accesses[i];
        struct tile_region region = {.box = access->box,
                                     .is_read = access->reference->reads,
                                     .is_written = access->reference->writes,
                                     .moves =
                                         access->steps[0] || access->steps[1] || access->steps[2]};

        if (access->is_bounded) {
            ARENA_APPEND(tiling->arena, region.accesses, region.access_count, access);
            ARENA_APPEND(tiling->arena, tiling->regions, tiling->region_count, region);
        }
    }
    join_all(tiling, belong_together);
    join_all(tiling, must_share);
    FOR_EACH_TILE_REGION (region, tiling) {
        region->why_not_copied = find_hindrance(tiling, region);
    }
}
