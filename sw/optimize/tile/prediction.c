/* What the estimator expects the copies to move. It works from the whole function's exact sets,
 * and shares with the plan only the references of each copy and the tile's iterations. */
#include <isl/aff.h>
#include <isl/space.h>
#include <isl/val.h>

#include "sw/estimate/footprint.h"
#include "sw/optimize/tile/tiling.h"

struct capture {
    const struct nest_loop *loop;
    isl_map *touched, *written;
};

static void capture_footprint(const struct nest_loop *loop, const struct access_list *accesses,
                              const struct footprint *footprint, void *context)
{
    struct capture *capture = context;

    (void)accesses;
    if (loop == capture->loop) {
        capture->touched = isl_map_copy(footprint->touched);
        capture->written =
            isl_map_copy(footprint->writes_all ? footprint->touched : footprint->written);
    }
}

/* From iterations to their tiles. With 0 trips in a tile, there is one. */
static isl_map *tiles_of(isl_set *iterations, int64_t trips)
{
    isl_ctx *context = isl_set_get_ctx(iterations);
    int last = isl_set_dim(iterations, isl_dim_set) - 1;
    isl_multi_aff *tile = isl_multi_aff_identity_on_domain_space(isl_set_get_space(iterations));
    isl_aff *number = isl_multi_aff_get_at(tile, last);

    number =
        trips ? isl_aff_floor(isl_aff_scale_down_val(number, isl_val_int_from_si(context, trips)))
              : isl_aff_scale_val(number, isl_val_zero(context));
    return isl_map_intersect_domain(
        isl_map_from_multi_aff(isl_multi_aff_set_at(tile, last, number)), iterations);
}

/* The smallest box around each image. */
static isl_map *boxes_around(isl_map *map)
{
    int rank = isl_map_dim(map, isl_dim_out);
    isl_map *boxes = NULL;

    for (int i = 0; i < rank; i++) {
        isl_map *one = isl_map_project_out(isl_map_copy(map), isl_dim_out, i + 1, rank - i - 1);

        one = sets_merge(isl_map_project_out(one, isl_dim_out, 0, i));

        isl_space *line = isl_space_range(isl_map_get_space(one));
        isl_map *above =
            isl_map_apply_range(isl_map_copy(one), isl_map_lex_le(isl_space_copy(line)));

        one = sets_merge(isl_map_intersect(above, isl_map_apply_range(one, isl_map_lex_ge(line))));
        boxes = i ? isl_map_flat_range_product(boxes, one) : one;
    }
    isl_map_free(map);
    return boxes;
}

/* False if a size or a condition that matters is not known. */
static bool find_accesses(const struct tile_region *region, struct nest *function,
                          const struct nest_loop *loop, struct access_list *accesses)
{
    for (size_t i = loop->begin; i < loop->end; i++) {
        const struct nest_reference *reference = function->references[i];

        if (!tile_has_reference(region, reference)) {
            continue;
        }
        for (unsigned j = 0; reference->array && j < reference->array->rank; j++) {
            if (!is_known(reference->subscripts[j])) {
                return false;
            }
        }
        for (const struct nest_loop *at = reference->loop; at; at = at->parent) {
            if (!is_known(at->last) ||
                (at->depth <= loop->depth &&
                 (at->guard.is_uncertain || !is_known(at->guard.condition) || at->may_end_early))) {
                return false;
            }
        }
        if (!reference->array ||
            (accesses->array && accesses->array->rank != reference->array->rank)) {
            return false;
        }
        access_list_add(function->algebra.arena, accesses, function, i);
    }
    return accesses->count > 0;
}

static int64_t predict_region(isl_ctx *context, const struct tiling *tiling,
                              const struct tile_region *region, struct nest *function,
                              const struct nest_loop *loop)
{
    struct access_list accesses = {0};
    struct capture capture = {.loop = loop};
    int64_t fetched = 0, written = 0;

    if (!find_accesses(region, function, loop, &accesses)) {
        return -1;
    }
    /* The members of a struct are one element here. */
    if (accesses.array->element_bytes == accesses.array->strides[accesses.rank - 1]->constant) {
        access_list_shape(context, &function->algebra, &accesses);
    }
    footprint_walk(context, loop, &accesses, capture_footprint, &capture);

    isl_map *tiles =
        tiles_of(sets_iterations(context, loop), region->moves ? tiling->tile_trips : 0);
    isl_set *domain = isl_map_range(isl_map_copy(tiles));
    isl_map *boxes =
        boxes_around(isl_map_apply_domain(sets_pin(capture.touched), isl_map_copy(tiles)));

    if (region->is_fetched) {
        fetched = count_arrivals(isl_map_copy(boxes), region->slides ? isl_map_copy(boxes) : NULL,
                                 domain);
    }
    written = count_arrivals(isl_map_apply_domain(sets_pin(capture.written), tiles), NULL, domain);
    isl_map_free(boxes);
    isl_set_free(domain);
    return fetched < 0 || written < 0
               ? -1
               : (fetched + written) * accesses.array->strides[accesses.array->rank - 1]->constant;
}

int64_t tile_predict_bytes(const struct tiling *tiling, struct nest *function)
{
    const struct nest_loop *loop = NULL;
    int64_t total = 0;

    for (size_t i = 0; function && i < function->loop_count; i++) {
        loop = function->loops[i]->node == tiling->node ? function->loops[i] : loop;
    }
    if (!loop || tiling->has_unknown_size) {
        return -1;
    }

    isl_ctx *context = sets_create_context();

    FOR_EACH_TILE_REGION (region, tiling) {
        int64_t bytes = region->why_not_copied || total < 0
                            ? 0
                            : predict_region(context, tiling, region, function, loop);

        total = bytes < 0 ? -1 : total + bytes;
    }
    isl_ctx_free(context);
    return total;
}
