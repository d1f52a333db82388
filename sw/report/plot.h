/* Plots for a page, drawn by gnuplot as inline SVG. No name reaches gnuplot, so each stays text.
 *
 *     struct plot plot = {
 *         .title = "Heap references in the hot segment",
 *         .x = {"segment size", AXIS_BYTES, .logarithmic = true},
 *         .y = {"references", AXIS_PERCENT},
 *     };
 *     plot_series(&plot, "depth 1", PLOT_LINE);
 *     plot_point(&plot, 8192, 0.62);
 *     page_plot(&page, &plot);
 *
 * For stacked bars, see page_bars(). */
#ifndef SW_REPORT_PLOT_H
#define SW_REPORT_PLOT_H

#include <stdbool.h>

#include "sw/report/page.h"

enum plot_style {
    PLOT_LINE,   /* with a mark at each point */
    PLOT_CURVE,  /* with no marks, for many points */
    PLOT_DASHES, /* for a control or a bound */
    PLOT_STEPS,  /* each value holds until the next point, as on a Pareto front */
    PLOT_POINTS,
    PLOT_DOTS,    /* for thousands of points */
    PLOT_BARS,    /* side by side with those of the other series, at x = 0, 1, 2... */
    PLOT_ARROWS,  /* from the first point to the second, from the third to the fourth, and so on */
    PLOT_STROKES, /* likewise, as thick lines */
};

enum axis_unit {
    AXIS_NUMBER,
    AXIS_BYTES,
    AXIS_PERCENT, /* given as a fraction */
    AXIS_RATIO,
    AXIS_ENERGY, /* given in pJ */
    AXIS_ADDRESS,
    AXIS_HIDDEN,
};

/* A linear axis includes zero, unless it is hidden or holds addresses. */
struct axis {
    const char *label;
    enum axis_unit unit;
    bool logarithmic;
};

struct plot {
    const char *title;
    struct axis x, y;
    const char *const *x_names; /* of x = 0, 1, 2..., ended by NULL; or NULL */

    /* These start as zero. */
    struct plot_series *series;
    size_t series_count;
    struct plot_mark *marks;
    size_t mark_count;
};

/* Starts a series in the next colour. With a NULL name it stays out of the legend. Texts are
 * copied. */
void plot_series(struct plot *plot, const char *name, enum plot_style style);

/* Adds to the latest series. A point that the axes cannot show, such as NAN, is left out. */
void plot_point(struct plot *plot, double x, double y);

/* The same, with a short text above the point, or with both axes hidden away from the origin. */
void plot_labelled_point(struct plot *plot, double x, double y, const char *label);

/* Draws the plot, unless it has no points, and empties it. */
void page_plot(struct page *page, struct plot *plot);

#endif
