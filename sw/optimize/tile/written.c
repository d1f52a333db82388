/* What a copy writes back. It is never more than the loop writes: another task may own the rest. */
#include <stdlib.h>

#include "sw/optimize/tile/tiling.h"

static bool is_certain(struct nest_guard guard)
{
    return formula_is(guard.condition, 1) && !guard.is_uncertain;
}

/* For each value of its counters, whose ranges do not change. */
static bool always_writes(const struct tile_access *access)
{
    const struct nest_reference *reference = access->reference;
    bool always = reference->writes && is_certain(reference->guard);

    for (const struct nest_loop *loop = reference->loop; loop->depth > 1; loop = loop->parent) {
        always &=
            is_certain(loop->guard) && !loop->may_end_early && loop->last && loop->last->depth == 0;
    }
    return always;
}

/* The bytes that it writes at once, with the writes just after it, such as a struct's members. */
static int64_t run_bytes(const struct tiling *tiling, const struct tile_region *region,
                         const struct tile_access *access)
{
    int64_t bytes = access->reference->array->element_bytes;

    for (size_t i = 0; i < region->access_count; i++) {
        const struct tile_access *next = region->accesses[i];

        if (always_writes(next) && next->reference->loop == access->reference->loop &&
            formula_equal(next->position[0], access->position[0]) &&
            formula_equal(next->position[1], access->position[1]) &&
            formula_is(formula_add(tiling->algebra, next->position[TILE_BYTE], -1,
                                   access->position[TILE_BYTE]),
                       bytes)) {
            return bytes + run_bytes(tiling, region, next);
        }
    }
    return bytes;
}

/* Each counter must step over exactly what the smaller steps cover. `used` has a bit for each. */
static bool is_dense(const struct formula *position, int64_t covered, unsigned *used)
{
    size_t left = 0;

    for (size_t i = 0; i < position->term_count; i++) {
        for (int j = 0; j < MOST_FACTORS && position->terms[i].factors[j]; j++) {
            left += position->terms[i].factors[j]->depth > 0;
        }
    }
    for (; left > 0; left--) {
        const struct atom *found = NULL;

        for (size_t i = 0; i < position->term_count; i++) {
            const struct term *term = &position->terms[i];
            const struct atom *atom = term->factors[0];

            if (atom && atom->kind == ATOM_COUNTER && !term->factors[1] &&
                !(*used >> atom->depth & 1) && llabs(term->coefficient) == covered &&
                (!found || found->depth == 1)) {
                found = atom;
            }
        }
        if (!found) {
            return false;
        }
        *used |= 1U << found->depth;
        /* A tile may have any number of the loop's own iterations. */
        covered *= found->depth > 1 && formula_is_number(found->operands[0])
                       ? found->operands[0]->constant + 1
                       : 0;
    }
    return true;
}

static bool contains(const struct tiling *tiling, const struct tile_box *outer,
                     const struct tile_box *inner)
{
    for (int i = 0; i < 2 * TILE_DIMENSIONS; i++) {
        struct tile_edge low = i % 2 ? inner->last[i / 2] : outer->first[i / 2];
        struct tile_edge high = i % 2 ? outer->last[i / 2] : inner->first[i / 2];
        const struct formula *gap = formula_add(tiling->algebra, high.start, -1, low.start);

        if (low.step != high.step || formula_range(tiling->algebra, gap).low < 0) {
            return false;
        }
    }
    return true;
}

static bool is_written_back(const struct tiling *tiling, const struct tile_region *region,
                            const struct tile_box *box)
{
    for (size_t i = 0; i < region->written_count; i++) {
        if (contains(tiling, &region->written_boxes[i], box)) {
            return true;
        }
    }
    return false;
}

static void add_box(struct tiling *tiling, struct tile_region *region,
                    const struct tile_access *access, struct tile_box box)
{
    size_t kept = 0;

    for (size_t i = 0; i < region->written_count; i++) {
        if (!contains(tiling, &box, &region->written_boxes[i])) {
            region->written_boxes[kept++] = region->written_boxes[i];
        }
    }
    region->written_count = kept;
    ARENA_APPEND(tiling->arena, region->written_boxes, region->written_count, box);
    for (const struct nest_loop *loop = access->reference->loop; loop->depth > 1;
         loop = loop->parent) {
        if (formula_range(tiling->algebra, loop->last).low < 0) {
            ARENA_APPEND(tiling->arena, tiling->requirements, tiling->requirement_count,
                         loop->last);
        }
    }
}

bool tile_find_written(struct tiling *tiling, struct tile_region *region)
{
    size_t requirement_count = tiling->requirement_count;

    for (size_t i = 0; i < region->access_count; i++) {
        const struct tile_access *access = region->accesses[i];
        int64_t bytes = run_bytes(tiling, region, access);
        struct tile_box box = access->box;
        unsigned used = 0;

        box.last[TILE_BYTE].start = formula_scale(tiling->algebra, 1, box.last[TILE_BYTE].start,
                                                  bytes - access->reference->array->element_bytes);
        if (always_writes(access) && is_dense(access->position[0], 1, &used) &&
            is_dense(access->position[1], 1, &used) &&
            is_dense(access->position[TILE_BYTE], bytes, &used) &&
            !is_written_back(tiling, region, &box)) {
            add_box(tiling, region, access, box);
        }
    }
    for (size_t i = 0; i < region->access_count; i++) {
        const struct tile_access *access = region->accesses[i];

        if (access->reference->writes && !is_written_back(tiling, region, &access->box)) {
            tiling->requirement_count = requirement_count;
            return false;
        }
    }
    return true;
}
