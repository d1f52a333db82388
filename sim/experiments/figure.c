#include "sim/experiments/figure.h"

#include <math.h>
#include <stdlib.h>

#include "sw/report/csv.h"
#include "sw/report/format.h"

static struct cell format_value(enum axis_unit unit, double value)
{
    struct cell cell = {"-"};

    if (isnan(value)) {
        return cell;
    }
    return unit == AXIS_PERCENT  ? format_percent(value)
           : unit == AXIS_BYTES  ? format_size((uint64_t)value)
           : unit == AXIS_ENERGY ? format_energy(value)
           : unit == AXIS_RATIO  ? format_ratio(value)
                                 : format_count((uint64_t)value);
}

void figure_column(struct figure *figure, const char *name)
{
    size_t count = figure->columns.count;

    *APPEND(figure->xs, count) = (double)figure->columns.count;
    strings_add(&figure->columns, "%s", name);
}

void figure_column_at(struct figure *figure, double x)
{
    figure_column(figure, format_value(figure->x.unit, x).text);
    figure->xs[figure->columns.count - 1] = x;
}

void figure_row(struct figure *figure, const char *name)
{
    strings_add(&figure->rows, "%s", name);
}

void figure_value(struct figure *figure, double value)
{
    *APPEND(figure->values, figure->value_count) = value;
}

static double value_at(const struct figure *figure, size_t row, size_t column)
{
    return figure->values[row * figure->columns.count + column];
}

/* A table has a limit to its columns, so it holds the figure on its side if that is narrower. */
static struct table tabulate(const struct figure *figure)
{
    bool turned = figure->columns.count > 12 && figure->rows.count < figure->columns.count;
    const struct strings *across = turned ? &figure->rows : &figure->columns;
    const struct strings *down = turned ? &figure->columns : &figure->rows;
    size_t width = across->count < TABLE_MAX_COLUMNS ? across->count : TABLE_MAX_COLUMNS - 1;
    struct table table = {0};

    table_row(&table, figure->x.label ? figure->x.label : "");
    for (size_t column = 0; column < width; column++) {
        table_cell(&table, across->items[column]);
    }
    for (size_t row = 0; row < down->count; row++) {
        table_row(&table, down->items[row]);
        for (size_t column = 0; column < width; column++) {
            double value = turned ? value_at(figure, column, row) : value_at(figure, row, column);

            table_cell(&table, format_value(figure->y.unit, value).text);
        }
    }
    return table;
}

static void draw(struct page *page, const struct figure *figure)
{
    struct plot plot = {.title = figure->title, .x = figure->x, .y = figure->y};

    if (figure->style == PLOT_BARS) {
        plot.x_names = (const char *const *)figure->columns.items;
    }
    for (size_t row = 0; row < figure->rows.count; row++) {
        plot_series(&plot, figure->rows.items[row], figure->style);
        for (size_t column = 0; column < figure->columns.count; column++) {
            plot_point(&plot, figure->xs[column], value_at(figure, row, column));
        }
    }
    page_plot(page, &plot);
}

static void save_csv(const struct experiment *experiment, const struct figure *figure)
{
    char *path = string_format("%s/%s.csv", experiment->folder, figure->name);
    struct text csv = {0};

    csv_text(&csv, figure->x.label ? figure->x.label : "");
    for (size_t column = 0; column < figure->columns.count; column++) {
        if (figure->style == PLOT_BARS) {
            csv_text(&csv, figure->columns.items[column]);
        } else {
            csv_number(&csv, figure->xs[column]);
        }
    }
    csv_end_row(&csv);
    for (size_t row = 0; row < figure->rows.count; row++) {
        csv_text(&csv, figure->rows.items[row]);
        for (size_t column = 0; column < figure->columns.count; column++) {
            csv_number(&csv, value_at(figure, row, column));
        }
        csv_end_row(&csv);
    }
    csv_save(&csv, path);
    free(path);
}

void figure_save(struct experiment *experiment, struct figure *figure)
{
    struct table table = tabulate(figure);

    printf("\n%s\n", figure->title);
    table_print(&table, stdout);
    if (figure->is_table) {
        page_element(&experiment->page, "h3", figure->title);
    } else {
        draw(&experiment->page, figure);
    }
    page_table(&experiment->page, tabulate(figure));
    save_csv(experiment, figure);
    strings_free(&figure->columns);
    strings_free(&figure->rows);
    free(figure->xs);
    free(figure->values);
}
