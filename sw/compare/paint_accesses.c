/* Accesses over time and address, as a grid whose cells are joined into horizontal strokes. */
#include <stdlib.h>

#include "sw/cli/message.h"
#include "sw/compare/portrait.h"
#include "sw/report/plot.h"

enum {
    COLUMNS = 240,
    ROWS = 80,
    PIECE_BYTES = 256,
    WAITING_SHARE = 10 /* a cell waits if one access in so many does */
};

struct grid {
    struct {
        uint32_t accesses, waits;
    } cells[ROWS][COLUMNS];
    double row_bytes, column_cycles;
};

static bool starts_piece(const struct portrait *portrait, size_t index)
{
    return index == 0 || portrait->samples[index].address / PIECE_BYTES !=
                             portrait->samples[index - 1].address / PIECE_BYTES;
}

static void fill(struct grid *grid, const struct portrait *portrait)
{
    uint64_t cycles = portrait->trial->statistics.whole.cycles + 1;
    size_t pieces = 0, piece = 0;

    for (size_t index = 0; index < portrait->sample_count; index++) {
        pieces += starts_piece(portrait, index);
    }
    grid->row_bytes = (double)pieces * PIECE_BYTES / ROWS;
    grid->column_cycles = (double)cycles / COLUMNS;
    for (size_t index = 0; index < portrait->sample_count; index++) {
        const struct sample *sample = &portrait->samples[index];

        piece += index && starts_piece(portrait, index);
        size_t offset = piece * PIECE_BYTES + sample->address % PIECE_BYTES;
        size_t row = offset * ROWS / (pieces * PIECE_BYTES);
        size_t column = sample->cycle * COLUMNS / cycles;

        grid->cells[row][column].accesses++;
        grid->cells[row][column].waits += sample->waited;
    }
}

static bool is_of_kind(const struct grid *grid, int row, int column, bool waiting)
{
    return column >= 0 && column < COLUMNS && grid->cells[row][column].accesses &&
           waiting == (grid->cells[row][column].waits * WAITING_SHARE >=
                       grid->cells[row][column].accesses);
}

static void add_strokes(struct plot *plot, const struct grid *grid, bool waiting)
{
    for (int row = 0; row < ROWS; row++) {
        for (int column = 0; column <= COLUMNS; column++) {
            if (is_of_kind(grid, row, column, waiting) !=
                is_of_kind(grid, row, column - 1, waiting)) {
                plot_point(plot, column * grid->column_cycles, (row + 0.5) * grid->row_bytes);
            }
        }
    }
}

void paint_accesses(const struct portrait *portrait, spmkit *simulation)
{
    struct grid *grid = allocated(calloc(1, sizeof *grid));
    char title[160];
    struct plot plot = {
        .title = title,
        .x = {"cycles", AXIS_NUMBER, false},
        .y = {"memory in use, by address", AXIS_BYTES, false},
    };

    (void)simulation;
    snprintf(title, sizeof title,
             "Accesses under %s, from 0x%08x up to 0x%08x with unused memory left out",
             portrait->variant_name, portrait->samples[0].address,
             portrait->samples[portrait->sample_count - 1].address);
    fill(grid, portrait);
    plot_series(&plot, "hits", PLOT_STROKES);
    add_strokes(&plot, grid, false);
    plot_series(&plot, "a tenth or more wait for memory", PLOT_STROKES);
    add_strokes(&plot, grid, true);
    page_plot(portrait->page, &plot);
    free(grid);
}
