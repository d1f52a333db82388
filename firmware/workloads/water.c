/* The shallow-water equations on a staggered grid, in a basin with walls. */
#include "support/workload.h"

#include <inttypes.h>
#include <spm_marker.h>
#include <stdio.h>

enum {
    STEPS = 4,
    DEPTH = 1 << 14,
    WAVE_HEIGHT = DEPTH / 8,
    GRAVITY_BITS = 2, /* these two shifts keep the Courant number near 1/4 */
    FLUX_BITS = 17
};

static const uint32_t basin_sides[WORKLOAD_SIZES] = {36, 120, 400};

/* east[i] and north[i] belong to the faces between cell i and the next cell in that direction. A
 * border of one cell is the wall: nothing flows through it. */
struct basin {
    uint32_t side;
    int32_t *height;
    int32_t *east_speed, *north_speed;
    int32_t *east_flux, *north_flux;
};

static int32_t *create_field(uint32_t side)
{
    return workload_allocate(side * side, sizeof(int32_t));
}

/* A heap of water off the centre, on a rippled surface. */
static struct basin create(uint32_t side)
{
    struct basin basin = {.side = side};
    basin.height = create_field(side);
    basin.east_speed = create_field(side);
    basin.north_speed = create_field(side);
    basin.east_flux = create_field(side);
    basin.north_flux = create_field(side);

    uint32_t random = 1;
    for (int32_t y = 0, i = 0; y < (int32_t)side; y++) {
        for (int32_t x = 0; x < (int32_t)side; x++, i++) {
            int32_t dx = x - (int32_t)side / 3;
            int32_t dy = y - (int32_t)side / 2;
            int32_t heap = WAVE_HEIGHT - 8 * (dx * dx + dy * dy);
            basin.height[i] = DEPTH + (heap > 0 ? heap : 0) + workload_random_offset(&random, 64);
        }
    }
    return basin;
}

/* The slope of the surface speeds the water up, and the mean depth at a face gives its flux. */
static inline int32_t accelerate(int32_t *speed, int32_t height, int32_t next_height)
{
    *speed += (height - next_height) >> GRAVITY_BITS;
    return *speed * (height + next_height) >> FLUX_BITS;
}

static void update_speeds(struct basin basin)
{
    const uint32_t side = basin.side;
    for (uint32_t row = side; row < side * (side - 1); row += side) {
        for (uint32_t i = row + 1; i < row + side - 1; i++) {
            int32_t height = basin.height[i];
            basin.east_flux[i] = accelerate(&basin.east_speed[i], height, basin.height[i + 1]);
            basin.north_flux[i] = accelerate(&basin.north_speed[i], height, basin.height[i + side]);
        }
        basin.east_flux[row + side - 2] = basin.east_speed[row + side - 2] = 0;
    }
    for (uint32_t i = side * (side - 2); i < side * (side - 1); i++) {
        basin.north_flux[i] = basin.north_speed[i] = 0;
    }
}

static void update_heights(struct basin basin)
{
    const uint32_t side = basin.side;
    for (uint32_t row = side; row < side * (side - 1); row += side) {
        for (uint32_t i = row + 1; i < row + side - 1; i++) {
            basin.height[i] += basin.east_flux[i - 1] - basin.east_flux[i] +
                               basin.north_flux[i - side] - basin.north_flux[i];
        }
    }
}

static uint32_t volume(const struct basin *basin, uint32_t *checksum)
{
    uint32_t total = 0;
    uint32_t folded = 0;
    for (uint32_t i = 0; i < basin->side * basin->side; i++) {
        total += (uint32_t)basin->height[i];
        folded = workload_fold(folded, (uint32_t)basin->height[i]);
    }
    *checksum = folded;
    return total;
}

int main(int argc, char **argv)
{
    struct basin basin = create(basin_sides[workload_start("water", argc, argv, NULL)]);
    uint32_t checksum;
    uint32_t first_volume = volume(&basin, &checksum);
    printf("water: %" PRIu32 " x %" PRIu32 " cells, %d steps\n", basin.side, basin.side, STEPS);

    spm_region_begin();
    for (int step = 0; step < STEPS; step++) {
        update_speeds(basin);
        update_heights(basin);
    }
    spm_region_end();

    bool conserved = volume(&basin, &checksum) == first_volume;
    return workload_finish(checksum, conserved);
}
