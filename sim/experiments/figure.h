/* A figure is a table of numbers: a row for each series, and a column for each x. It goes on the
 * page as a plot and a table, to standard output, and into a CSV file. */
#ifndef SIM_EXPERIMENTS_FIGURE_H
#define SIM_EXPERIMENTS_FIGURE_H

#include "sim/experiments/experiment.h"

struct figure {
    const char *name; /* of its file */
    const char *title;
    struct axis x, y;
    enum plot_style style; /* with PLOT_BARS, each column has a name and no x */
    bool is_table;         /* has no plot */

    /* These start as zero. */
    struct strings columns, rows;
    double *xs;
    double *values; /* row by row */
    size_t value_count;
};

void figure_column(struct figure *figure, const char *name);
void figure_column_at(struct figure *figure, double x);

/* Starts a row, once the columns are there. A value follows for each; NAN is an empty cell. */
void figure_row(struct figure *figure, const char *name);
void figure_value(struct figure *figure, double value);

/* Also empties it. */
void figure_save(struct experiment *experiment, struct figure *figure);

#endif
