/* Which copies fit the buffer, and with how many iterations in a tile. */
#include <stdlib.h>

#include "sw/optimize/tile/tiling.h"

enum {
    PADDING_BYTES = 16, /* the most that the run-time library adds to a row or a buffer */
    LEAST_TILES = 4,
    LEAST_TILE_BYTES = 2048, /* below this, one more tile costs more than it hides */
    LEAST_ROW_BYTES = 32     /* of a tile of columns */
};

/* For so many iterations, or for all if that is 0. */
static int64_t box_bytes(struct tiling *tiling, const struct tile_box *box, int64_t count)
{
    struct algebra *algebra = tiling->algebra;
    int64_t bytes = 1;

    for (int i = TILE_BYTE; i >= 0; i--) {
        struct tile_edge first = box->first[i], last = box->last[i];
        struct tile_edge width = {formula_add(algebra, last.start, -1, first.start),
                                  last.step - first.step};
        int64_t extent =
            count ? tile_guess(tiling, tile_reach(tiling, width, true)) +
                        (count - 1) * larger(llabs(first.step), llabs(last.step))
                  : tile_guess(tiling, formula_add(algebra, tile_reach(tiling, last, true), -1,
                                                   tile_reach(tiling, first, false)));

        bytes = smaller(bytes * smaller(extent + 1, INT32_MAX), INT32_MAX) + PADDING_BYTES / 2;
    }
    return bytes + PADDING_BYTES;
}

double tile_region_steps(struct tiling *tiling, const struct tile_region *region)
{
    double most = 0;

    for (size_t i = 0; i < region->access_count; i++) {
        const struct tile_access *access = region->accesses[i];
        const struct nest_loop *loop = access->reference->loop;
        unsigned depth = access->position[0] ? 0 : loop->depth;
        double steps = 1;

        for (int j = 0; access->position[0] && j < TILE_DIMENSIONS; j++) {
            depth = larger(depth, access->position[j]->depth);
        }
        for (loop = nest_ancestor(loop, depth); loop->depth > 0; loop = loop->parent) {
            steps *= loop->last ? (double)tile_guess(tiling, loop->last) + 1 : 1;
        }
        most = steps > most ? steps : most;
    }
    return most;
}

static int64_t buffer_bytes_of(struct tiling *tiling, const struct tile_region *region,
                               int64_t count)
{
    return region->why_not_copied ? 0
           : region->moves        ? 2 * box_bytes(tiling, &region->box, count)
                                  : box_bytes(tiling, &region->box, 0);
}

static int64_t total_bytes(struct tiling *tiling, int64_t count)
{
    int64_t bytes = 0;

    FOR_EACH_TILE_REGION (region, tiling) {
        bytes += buffer_bytes_of(tiling, region, count);
    }
    return bytes;
}

/* A row of a few bytes takes the DMA as long as one of a whole block. */
static int64_t least_trips(const struct tile_region *region)
{
    int64_t step = llabs(region->accesses[0]->steps[TILE_BYTE]);

    return region->moves && step ? larger(LEAST_ROW_BYTES / 2 / step, 1) : 1;
}

static struct tile_region *largest_copy(struct tiling *tiling, int64_t *least)
{
    struct tile_region *largest = NULL;

    *least = 1;
    FOR_EACH_TILE_REGION (region, tiling) {
        *least = region->why_not_copied ? *least : larger(*least, least_trips(region));
    }
    FOR_EACH_TILE_REGION (region, tiling) {
        if (buffer_bytes_of(tiling, region, *least) >
            (largest ? buffer_bytes_of(tiling, largest, *least) : 0)) {
            largest = region;
        }
    }
    return largest;
}

void tile_fit(struct tiling *tiling, int64_t buffer_bytes)
{
    int64_t trips = tile_guess(tiling, tiling->loop->last) + 1, least;

    for (struct tile_region *largest;
         (largest = largest_copy(tiling, &least)) && total_bytes(tiling, least) > buffer_bytes;) {
        largest->why_not_copied = "it does not fit the direct ways";
        tiling->is_cramped = true;
    }

    int64_t share = (trips + LEAST_TILES - 1) / LEAST_TILES, most = trips;

    if (total_bytes(tiling, share) - total_bytes(tiling, 1) >= 2 * LEAST_TILE_BYTES) {
        most = share;
    }
    while (least < most) {
        int64_t middle = (least + most + 1) / 2;

        if (total_bytes(tiling, middle) <= buffer_bytes) {
            least = middle;
        } else {
            most = middle - 1;
        }
    }
    tiling->tile_trips = least;
}
