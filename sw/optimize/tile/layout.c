/* The room that copies take, and how many iterations a tile has. */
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

int64_t tile_region_bytes(struct tiling *tiling, const struct tile_region *region, int64_t trips)
{
    return region->why_not_copied ? 0
           : region->moves        ? 2 * box_bytes(tiling, &region->box, trips)
                                  : box_bytes(tiling, &region->box, 0);
}

static int64_t total_bytes(struct tiling *tiling, int64_t count)
{
    int64_t bytes = 0;

    FOR_EACH_TILE_REGION (region, tiling) {
        bytes += tile_region_bytes(tiling, region, count);
    }
    return bytes;
}

/* A row of a few bytes takes the DMA as long as one of a whole block. */
int64_t tile_least_trips(const struct tiling *tiling)
{
    int64_t least = 1;

    FOR_EACH_TILE_REGION (region, tiling) {
        int64_t step = llabs(region->accesses[0]->steps[TILE_BYTE]);

        if (!region->why_not_copied && region->moves && step) {
            least = larger(least, LEAST_ROW_BYTES / 2 / step);
        }
    }
    return least;
}

void tile_find_trips(struct tiling *tiling, int64_t buffer_bytes)
{
    int64_t trips = tile_guess(tiling, tiling->loop->last) + 1, least = tile_least_trips(tiling);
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
