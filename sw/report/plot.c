#include "sw/report/plot.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "sw/cli/message.h"
#include "sw/report/scale.h"
#include "sw/simulate/process.h"

/* gnuplot is given this and a number in place of each text. */
#define PLACEHOLDER "SPMTEXT"

enum {
    X_LABEL,
    Y_LABEL,
    FIRST_MARK_LABEL
};

struct plot_series {
    char *name;
    enum plot_style style;
    size_t first_mark, mark_count;
};

struct plot_mark {
    double x, y;
    char *label;
};

/* Makes room for one more element. The array's capacity is the next power of two. */
static void *with_room(void *array, size_t count, size_t size)
{
    return count & (count - 1) ? array : allocated(reallocarray(array, 2 * count + 1, size));
}

static char *copy(const char *text)
{
    return text ? allocated(strdup(text)) : NULL;
}

void plot_series(struct plot *plot, const char *name, enum plot_style style)
{
    plot->series = with_room(plot->series, plot->series_count, sizeof *plot->series);
    plot->series[plot->series_count++] =
        (struct plot_series){copy(name), style, plot->mark_count, 0};
}

static bool can_show(const struct axis *axis, double value)
{
    return isfinite(value) && (value > 0 || !axis->logarithmic);
}

void plot_labelled_point(struct plot *plot, double x, double y, const char *label)
{
    if (can_show(&plot->x, x) && can_show(&plot->y, y)) {
        plot->marks = with_room(plot->marks, plot->mark_count, sizeof *plot->marks);
        plot->marks[plot->mark_count++] = (struct plot_mark){x, y, copy(label)};
        plot->series[plot->series_count - 1].mark_count++;
    }
}

void plot_point(struct plot *plot, double x, double y)
{
    plot_labelled_point(plot, x, y, NULL);
}

static void write_names(FILE *script, const struct plot *plot)
{
    size_t count = 0;

    fputs("set xtics nomirror scale 0 font ',12' (", script);
    for (; plot->x_names[count]; count++) {
        fprintf(script, "%s'" PLACEHOLDER "%zu' %zu", count ? ", " : "",
                FIRST_MARK_LABEL + plot->mark_count + count, count);
    }
    fprintf(script, ")\nset xrange [-0.5:%zu - 0.5]\nset grid noxtics\n", count);
}

/* Takes the number that follows a placeholder. */
static const char *text_of(const struct plot *plot, size_t number)
{
    size_t mark = number - FIRST_MARK_LABEL;

    return number == X_LABEL         ? plot->x.label
           : number == Y_LABEL       ? plot->y.label
           : mark < plot->mark_count ? plot->marks[mark].label
                                     : plot->x_names[mark - plot->mark_count];
}

static void write_frame(FILE *script, const struct plot *plot)
{
    struct plot_mark low = plot->marks[0], high = low;

    fputs("set terminal svg size 900,420 dynamic noenhanced font 'sans-serif,14'\n"
          "unset key\nset grid lt 1 lc '#e4e4e4'\n",
          script);
    fprintf(script, "set border %d lc '#666666'\n",
            (plot->x.unit != AXIS_HIDDEN) + 2 * (plot->y.unit != AXIS_HIDDEN));
    fprintf(script, "set xlabel '" PLACEHOLDER "%d'\nset ylabel '" PLACEHOLDER "%d'\n", X_LABEL,
            Y_LABEL);
    for (size_t index = 0; index < plot->mark_count; index++) {
        const struct plot_mark *mark = &plot->marks[index];

        low = (struct plot_mark){.x = fmin(low.x, mark->x), .y = fmin(low.y, mark->y)};
        high = (struct plot_mark){.x = fmax(high.x, mark->x), .y = fmax(high.y, mark->y)};
        if (mark->label) {
            bool outward = plot->x.unit == AXIS_HIDDEN && plot->y.unit == AXIS_HIDDEN;
            double angle = atan2(mark->y, mark->x);

            fprintf(script,
                    "set label '" PLACEHOLDER "%zu' at %.15e,%.15e center front offset %f,%f "
                    "font ',12'\n",
                    FIRST_MARK_LABEL + index, mark->x, mark->y, outward ? 6 * cos(angle) : 0,
                    outward ? sin(angle) : 0.8);
        }
    }
    if (plot->x_names) {
        write_names(script, plot);
    } else {
        scale_write(script, 'x', &plot->x, low.x, high.x);
    }
    scale_write(script, 'y', &plot->y, low.y, high.y);
}

static void write_series(FILE *script, const struct plot *plot)
{
    static const char *const styles[] = {
        [PLOT_LINE] = "with linespoints lw 2 pt 7 ps 0.7",
        [PLOT_CURVE] = "with lines lw 2",
        [PLOT_DASHES] = "with lines lw 2 dt 2",
        [PLOT_STEPS] = "with steps lw 2",
        [PLOT_POINTS] = "with points pt 7 ps 0.8",
        [PLOT_DOTS] = "with points pt 5 ps 0.25",
        [PLOT_BARS] = "with boxes fill solid noborder",
        [PLOT_ARROWS] =
            "using 1:2:($3-$1):($4-$2) with vectors filled size screen 0.012,20 fixed lw 1.5",
        [PLOT_STROKES] = "using 1:2:($3-$1):($4-$2) with vectors nohead lw 4",
    };
    const char *separator = "plot ";
    double bar_width = 0.8 / (double)plot->series_count;

    fprintf(script, "set boxwidth %f absolute\n", bar_width);
    for (size_t index = 0; index < plot->series_count; index++) {
        const struct plot_series *series = &plot->series[index];

        if (series->mark_count) {
            fprintf(script, "%s'-' %s lc '%s'", separator, styles[series->style],
                    page_colour(index));
            separator = ", ";
        }
        /* Steps alone would hide the last point. */
        if (series->mark_count && series->style == PLOT_STEPS) {
            fprintf(script, ", '-' with points pt 7 ps 0.7 lc '%s'", page_colour(index));
        }
    }
    fputc('\n', script);
    for (size_t index = 0; index < plot->series_count; index++) {
        const struct plot_series *series = &plot->series[index];
        int copies = !series->mark_count ? 0 : series->style == PLOT_STEPS ? 2 : 1;
        double shift = series->style == PLOT_BARS ? ((double)index + 0.5) * bar_width - 0.4 : 0;

        while (copies--) {
            for (size_t number = 0; number < series->mark_count; number++) {
                const struct plot_mark *mark = &plot->marks[series->first_mark + number];
                bool is_tail = series->style >= PLOT_ARROWS && number % 2 == 0;

                fprintf(script, "%.12g %.12g%c", mark->x + shift, mark->y, is_tail ? ' ' : '\n');
            }
            fputs("\ne\n", script);
        }
    }
}

/* Returns a file that holds the picture, or NULL. */
static FILE *draw(const struct plot *plot)
{
    static const char *const words[] = {"gnuplot", "--default-settings", NULL};
    FILE *script = allocated(tmpfile());
    FILE *picture = allocated(tmpfile());

    write_frame(script, plot);
    write_series(script, plot);
    rewind(script);

    int status = process_run(
        words, (struct process_streams){fileno(script), fileno(picture), STDERR_FILENO});

    fclose(script);
    if (status != 0) {
        fclose(picture);
        return NULL;
    }
    rewind(picture);
    return picture;
}

static void copy_line(struct page *page, const struct plot *plot, const char *line)
{
    const char *placeholder = strstr(line, PLACEHOLDER);
    char *rest;

    if (!placeholder) {
        fputs(line, page->file);
        return;
    }
    const char *text = text_of(plot, strtoul(placeholder + strlen(PLACEHOLDER), &rest, 10));

    fwrite(line, 1, (size_t)(placeholder - line), page->file);
    page_text(page, text ? text : "");
    fputs(rest, page->file);
}

/* Leaves out the XML prologue, and the titles, which a browser would show as tooltips. */
static void copy_picture(struct page *page, const struct plot *plot, FILE *picture)
{
    char *line = NULL;
    size_t size = 0;
    bool started = false;

    while (getline(&line, &size, picture) > 0) {
        char *title = strstr(line, "<title>");
        const char *end = strstr(line, "</title>");

        if (title && end) {
            end += strlen("</title>");
            memmove(title, end, strlen(end) + 1);
        }
        started = started || strstr(line, "<svg");
        if (started) {
            copy_line(page, plot, line + strspn(line, "\t"));
        }
    }
    free(line);
}

static void add_figure(struct page *page, const struct plot *plot)
{
    FILE *picture = draw(plot);

    fputs("<figure>\n", page->file);
    page_element(page, "figcaption", plot->title);
    fputs("<p>", page->file);
    for (size_t index = 0; index < plot->series_count; index++) {
        if (plot->series[index].name && plot->series[index].mark_count) {
            page_legend_entry(page, index, plot->series[index].name);
        }
    }
    fputs("</p>\n", page->file);
    if (picture) {
        copy_picture(page, plot, picture);
        fclose(picture);
    } else {
        complain("cannot plot \"%s\": is gnuplot installed?", plot->title);
        page_element(page, "p", "This plot needs gnuplot.");
    }
    fputs("</figure>\n", page->file);
}

void page_plot(struct page *page, struct plot *plot)
{
    if (plot->mark_count) {
        add_figure(page, plot);
    }
    for (size_t index = 0; index < plot->series_count; index++) {
        free(plot->series[index].name);
    }
    for (size_t index = 0; index < plot->mark_count; index++) {
        free(plot->marks[index].label);
    }
    free(plot->series);
    free(plot->marks);
    *plot = (struct plot){.title = plot->title, .x = plot->x, .y = plot->y};
}
