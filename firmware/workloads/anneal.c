/* Placement by simulated annealing: swaps the cells of a netlist on a grid to shorten its wires.
 * A net's length is half the perimeter of the box around its pins. */
#include "support/workload.h"

#include <inttypes.h>
#include <spm_marker.h>
#include <stdio.h>

enum {
    INPUTS = 2,
    NET_REACH = 3,
    LONG_NET_ONE_IN = 16,
    MOVE_REACH = 3,
    TEMPERATURES = 4,
    MOST_TOUCHED_NETS = 2 * (INPUTS + 1)
};

static const struct {
    uint32_t side, moves;
} sizes[WORKLOAD_SIZES] = {{24, 600}, {64, 4800}, {256, 100000}};

struct pin {
    struct cell *cell;
    struct pin *next; /* on the same net */
};

struct net {
    struct pin *pins;
    int32_t length;
    uint32_t visit; /* the latest move that measured it */
};

struct cell {
    int16_t x, y;
    struct net *nets[INPUTS + 1];
};

struct placement {
    uint32_t side, count;
    struct cell *cells;
    struct net *nets; /* one for each cell's output */
    struct pin *pins;
    struct cell **grid;
    int32_t length;
    uint32_t random;
};

static int32_t measure(const struct net *net)
{
    int32_t left = INT16_MAX, right = 0, bottom = INT16_MAX, top = 0;
    for (const struct pin *pin = net->pins; pin; pin = pin->next) {
        int32_t x = pin->cell->x;
        int32_t y = pin->cell->y;
        left = x < left ? x : left;
        right = x > right ? x : right;
        bottom = y < bottom ? y : bottom;
        top = y > top ? y : top;
    }
    return right - left + top - bottom;
}

/* A site within `reach` of (x, y), reflected at the edges. */
static uint32_t site_near(struct placement *placement, int32_t x, int32_t y, int32_t reach)
{
    int32_t dx = workload_random_offset(&placement->random, reach);
    int32_t dy = workload_random_offset(&placement->random, reach);
    x += (uint32_t)(x + dx) < placement->side ? dx : -dx;
    y += (uint32_t)(y + dy) < placement->side ? dy : -dy;
    return (uint32_t)y * placement->side + (uint32_t)x;
}

/* A netlist after global placement: most inputs come from cells nearby, and a few from anywhere. */
static struct placement create(uint32_t side)
{
    uint32_t count = side * side;
    struct placement placement = {.side = side, .count = count, .random = 1};
    placement.cells = workload_allocate(count, sizeof *placement.cells);
    placement.nets = workload_allocate(count, sizeof *placement.nets);
    placement.pins = workload_allocate(count * (INPUTS + 1), sizeof *placement.pins);
    placement.grid = workload_allocate(count, sizeof(struct cell *));

    struct pin *pin = placement.pins;
    for (uint32_t y = 0, site = 0; y < side; y++) {
        for (uint32_t x = 0; x < side; x++, site++) {
            struct cell *cell = placement.grid[site] = &placement.cells[site];
            cell->x = (int16_t)x;
            cell->y = (int16_t)y;
            for (int i = 0; i <= INPUTS; i++, pin++) {
                uint32_t driver = site;
                if (i > 0) {
                    driver = workload_random(&placement.random, LONG_NET_ONE_IN) == 0
                                 ? workload_random(&placement.random, count)
                                 : site_near(&placement, cell->x, cell->y, NET_REACH);
                }
                struct net *net = cell->nets[i] = &placement.nets[driver];
                *pin = (struct pin){cell, net->pins};
                net->pins = pin;
            }
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        placement.length += placement.nets[i].length = measure(&placement.nets[i]);
    }
    return placement;
}

static void swap_places(struct cell *first, struct cell *second)
{
    struct cell was = *first;
    first->x = second->x;
    first->y = second->y;
    second->x = was.x;
    second->y = was.y;
}

/* Takes a worse placement with probability 2^-(growth / temperature). */
static bool accepts(struct placement *placement, int32_t growth, int32_t temperature_sixteenths)
{
    if (growth <= 0) {
        return true;
    }
    int32_t halvings = growth * 16 / temperature_sixteenths;
    return halvings < 16 && workload_random(&placement->random, 1u << halvings) == 0;
}

static void try_move(struct placement *placement, uint32_t move, int32_t temperature_sixteenths)
{
    struct cell *first = &placement->cells[workload_random(&placement->random, placement->count)];
    uint32_t first_site = (uint32_t)first->y * placement->side + (uint32_t)first->x;
    uint32_t second_site = site_near(placement, first->x, first->y, MOVE_REACH);
    struct cell *second = placement->grid[second_site];
    swap_places(first, second);

    struct net *touched[MOST_TOUCHED_NETS];
    int32_t lengths[MOST_TOUCHED_NETS];
    int count = 0;
    int32_t growth = 0;
    for (int i = 0; i < MOST_TOUCHED_NETS; i++) {
        struct net *net = i <= INPUTS ? first->nets[i] : second->nets[i - INPUTS - 1];
        if (net->visit != move) {
            net->visit = move;
            touched[count] = net;
            lengths[count] = measure(net);
            growth += lengths[count++] - net->length;
        }
    }

    if (!accepts(placement, growth, temperature_sixteenths)) {
        swap_places(first, second);
        return;
    }
    placement->grid[first_site] = second;
    placement->grid[second_site] = first;
    placement->length += growth;
    while (count-- > 0) {
        touched[count]->length = lengths[count];
    }
}

/* The running length must be the true one, and the grid must agree with the cells. */
static bool is_consistent(const struct placement *placement, uint32_t *checksum)
{
    int32_t length = 0;
    bool agrees = true;
    for (uint32_t i = 0; i < placement->count; i++) {
        const struct cell *cell = &placement->cells[i];
        uint32_t site = (uint32_t)cell->y * placement->side + (uint32_t)cell->x;
        agrees &= placement->grid[site] == cell;
        length += measure(&placement->nets[i]);
        *checksum = workload_fold(*checksum, site);
    }
    return agrees && length == placement->length;
}

int main(int argc, char **argv)
{
    enum workload_size size = workload_start("anneal", argc, argv, NULL);
    struct placement placement = create(sizes[size].side);
    uint32_t count = placement.count;
    int32_t first_length = placement.length;

    spm_region_begin();
    uint32_t moves_each = sizes[size].moves / TEMPERATURES;
    for (uint32_t step = 0; step < TEMPERATURES; step++) {
        for (uint32_t move = 1; move <= moves_each; move++) {
            try_move(&placement, step * moves_each + move, 16 >> step);
        }
    }
    spm_region_end();

    printf("anneal: %" PRIu32 " cells, wire length from %" PRId32 " to %" PRId32 "\n", count,
           first_length, placement.length);
    uint32_t checksum = 0;
    bool correct = is_consistent(&placement, &checksum) && placement.length < first_length;
    return workload_finish(checksum, correct);
}
