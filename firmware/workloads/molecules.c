/* Molecular dynamics with neighbour lists: soft discs in a periodic square.
 *
 * The square's side is 2^32, so coordinates wrap around by themselves, and the signed difference
 * of two is the distance to the nearest image. */
#include "support/workload.h"

#include <inttypes.h>
#include <spm_marker.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    STEPS = 4,
    SPACING = 1024, /* between lattice sites, in the units of `separation` */
    CUTOFF = SPACING * 5 / 4,
    LIST_RADIUS = SPACING * 3 / 2,
    MOST_PAIRS_EACH = 5,
    WANDER_ROWS = 2,
    MOST_SPEED = SPACING / 64,
    NONE = -1
};

static const uint32_t lattice_sides[WORKLOAD_SIZES] = {24, 72, 300};

struct position {
    uint32_t x, y;
};

struct vector {
    int32_t x, y;
};

struct system {
    uint32_t side, count;
    struct position *position;
    struct vector *velocity, *force;
    uint32_t *list_start, *neighbour; /* each pair is listed once */
};

/* `width` is the square's side in the units of the result. */
static inline struct vector separation(struct position from, struct position to, int32_t width)
{
    return (struct vector){(int32_t)((int64_t)(int32_t)(to.x - from.x) * width >> 32),
                           (int32_t)((int64_t)(int32_t)(to.y - from.y) * width >> 32)};
}

static inline int32_t length_squared(struct vector vector)
{
    return vector.x * vector.x + vector.y * vector.y;
}

/* A liquid some time after its particles were last sorted by place: each is off its lattice site,
 * and has traded numbers with others up to a few rows away. */
static struct system create(uint32_t side)
{
    uint32_t random = 1;
    uint32_t count = side * side;
    uint32_t pitch = UINT32_MAX / side;
    struct system system = {.side = side, .count = count};
    system.position = workload_allocate(count, sizeof *system.position);
    system.velocity = workload_allocate(count, sizeof *system.velocity);
    system.force = workload_allocate(count, sizeof *system.force);
    system.list_start = workload_allocate(count + 1, sizeof *system.list_start);
    system.neighbour = workload_allocate(count * MOST_PAIRS_EACH, sizeof *system.neighbour);

    for (uint32_t y = 0, i = 0; y < side; y++) {
        for (uint32_t x = 0; x < side; x++, i++) {
            uint32_t reach = i < WANDER_ROWS * side ? i : WANDER_ROWS * side;
            uint32_t other = i - workload_random(&random, reach + 1);
            system.position[i] = system.position[other];
            system.position[other].x = x * pitch + workload_random(&random, pitch / 2);
            system.position[other].y = y * pitch + workload_random(&random, pitch / 2);
            system.velocity[i].x = workload_random_offset(&random, MOST_SPEED);
            system.velocity[i].y = workload_random_offset(&random, MOST_SPEED);
        }
    }
    return system;
}

static uint32_t cell_of(uint32_t coordinate, uint32_t cells)
{
    return (uint32_t)((uint64_t)coordinate * cells >> 32);
}

/* Sorts the particles into cells as wide as the list's radius, and searches the rest of each
 * particle's own cell and four of the eight around it. Nothing moves far enough in STEPS to need
 * a second list. */
static void build_lists(struct system *system)
{
    const struct position *position = system->position;
    const int32_t width = (int32_t)system->side * SPACING;
    uint32_t cells = (uint32_t)width / LIST_RADIUS;
    int32_t *head = workload_allocate(cells * cells, sizeof *head);
    int32_t *next = workload_allocate(system->count, sizeof *next);
    for (uint32_t cell = 0; cell < cells * cells; cell++) {
        head[cell] = NONE;
    }
    for (uint32_t i = 0; i < system->count; i++) {
        uint32_t cell = cell_of(position[i].y, cells) * cells + cell_of(position[i].x, cells);
        next[i] = head[cell];
        head[cell] = (int32_t)i;
    }

    uint32_t pairs = 0;
    for (uint32_t i = 0; i < system->count; i++) {
        uint32_t x = cell_of(position[i].x, cells);
        uint32_t y = cell_of(position[i].y, cells);
        uint32_t left = x ? x - 1 : cells - 1;
        uint32_t right = x + 1 < cells ? x + 1 : 0;
        const int32_t *above = &head[y + 1 < cells ? (y + 1) * cells : 0];
        const int32_t chains[] = {next[i], head[y * cells + right], above[left], above[x],
                                  above[right]};
        for (size_t chain = 0; chain < sizeof chains / sizeof *chains; chain++) {
            for (int32_t j = chains[chain]; j != NONE; j = next[j]) {
                struct vector apart = separation(position[i], position[j], width);
                if (length_squared(apart) >= LIST_RADIUS * LIST_RADIUS) {
                    continue;
                }
                if (pairs == system->count * MOST_PAIRS_EACH) {
                    workload_fail("the neighbour lists are full");
                }
                system->neighbour[pairs++] = (uint32_t)j;
            }
        }
        system->list_start[i + 1] = pairs;
    }
    free(next);
    free(head);
}

static void add_forces(const struct system *system)
{
    const int32_t width = (int32_t)system->side * SPACING;
    const struct position *position = system->position;
    const uint32_t *list_start = system->list_start;
    const uint32_t *neighbour = system->neighbour;
    struct vector *force = system->force;
    for (uint32_t i = 0, count = system->count; i < count; i++) {
        struct position here = position[i];
        struct vector total = {0, 0};
        for (uint32_t at = list_start[i], end = list_start[i + 1]; at < end; at++) {
            uint32_t j = neighbour[at];
            struct vector apart = separation(here, position[j], width);
            int32_t overlap = CUTOFF * CUTOFF - length_squared(apart);
            if (overlap > 0) {
                struct vector push = {apart.x * overlap >> 20, apart.y * overlap >> 20};
                force[j].x += push.x;
                force[j].y += push.y;
                total.x -= push.x;
                total.y -= push.y;
            }
        }
        force[i].x += total.x;
        force[i].y += total.y;
    }
}

/* Leapfrog, with a mass of 256. Returns the net force, which Newton's third law makes 0. */
static uint32_t move(const struct system *system)
{
    const uint32_t unit = UINT32_MAX / system->side / SPACING;
    struct position *position = system->position;
    struct vector *velocity = system->velocity;
    struct vector *force = system->force;
    struct vector net = {0, 0};
    for (uint32_t i = 0, count = system->count; i < count; i++) {
        net.x += force[i].x;
        net.y += force[i].y;
        velocity[i].x += force[i].x / 256;
        velocity[i].y += force[i].y / 256;
        position[i].x += (uint32_t)velocity[i].x * unit;
        position[i].y += (uint32_t)velocity[i].y * unit;
        force[i] = (struct vector){0, 0};
    }
    return (uint32_t)(net.x | net.y);
}

int main(int argc, char **argv)
{
    struct system system = create(lattice_sides[workload_start("molecules", argc, argv, NULL)]);
    build_lists(&system);
    uint32_t pairs = system.list_start[system.count];
    printf("molecules: %" PRIu32 " particles, %" PRIu32 " pairs\n", system.count, pairs);

    spm_region_begin();
    uint32_t imbalance = 0;
    for (int step = 0; step < STEPS; step++) {
        add_forces(&system);
        imbalance |= move(&system);
    }
    spm_region_end();

    uint32_t checksum = 0;
    for (uint32_t i = 0; i < system.count; i++) {
        checksum =
            workload_fold(workload_fold(checksum, system.position[i].x), system.position[i].y);
    }
    return workload_finish(checksum, imbalance == 0);
}
