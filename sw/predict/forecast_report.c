#include <math.h>

#include "sw/predict/forecast.h"
#include "sw/report/format.h"
#include "sw/report/json.h"
#include "sw/report/plot.h"

/* The columns of the paper's Table 3. */
static const size_t table_points[] = {3, 6, 8};
static const double table_shares[] = {0.5, 0.75};

static void write_predictors(const struct forecast *forecast, const struct sheet *sheet)
{
    struct table table = {0};

    table_cells(&table, (const char *[]){"predictor", "by lifetime", "by density", "by references",
                                         "self", NULL});
    for (size_t index = 0; index < PREDICTORS; index++) {
        table_row(&table, predictors[index].name);
        for (enum metric metric = 0; metric < METRICS; metric++) {
            table_cell(&table, format_percent(forecast->shares[index][metric]).text);
        }
        table_cell(&table, format_percent(forecast->self_shares[index]).text);
    }
    sheet_table(sheet, "Predictors", &table);
}

static void size_row(struct table *table, const char *name, const struct curve *curve)
{
    table_row(table, name);
    for (size_t index = 0; index < sizeof table_points / sizeof *table_points; index++) {
        table_cell(table, format_percent(curve->shares[table_points[index]]).text);
    }
    for (size_t index = 0; index < sizeof table_shares / sizeof *table_shares; index++) {
        double bytes = curve_bytes_for(curve, table_shares[index]);

        table_cell(table, bytes > 0 ? format_size((uint64_t)bytes).text : "-");
    }
}

static void write_sizes(const struct forecast *forecast, const struct sheet *sheet)
{
    struct table table = {0};

    table_cells(&table, (const char *[]){"hot segment", "8 KiB", "64 KiB", "256 KiB", "for 50%",
                                         "for 75%", NULL});
    for (size_t curve = 0; curve < REUSED_CURVES; curve++) {
        size_row(&table, forecast->reused[curve].name, &forecast->reused[curve]);
    }
    size_row(&table, "chosen, with no reuse", &forecast->unreused[UNREUSED_CHOSEN]);
    size_row(&table, "optimal, with no reuse", &forecast->unreused[UNREUSED_OPTIMAL]);
    sheet_table(sheet, "Sizes of the hot segment", &table);
}

/* Up to the first size that holds these bytes. */
static size_t point_count(uint64_t bytes)
{
    size_t count = 2;

    while (count < CURVE_POINTS && (uint64_t)CURVE_FIRST_BYTES << (count - 1) < bytes) {
        count++;
    }
    return count;
}

static void add_curve(struct plot *plot, const struct curve *curve, enum plot_style style,
                      uint64_t bytes)
{
    plot_series(plot, curve->name, style);
    for (size_t point = 0; point < point_count(bytes); point++) {
        plot_point(plot, ldexp(CURVE_FIRST_BYTES, (int)point), curve->shares[point]);
    }
}

static struct plot share_plot(const char *title)
{
    return (struct plot){.title = title,
                         .x = {"segment size", AXIS_BYTES, .logarithmic = true},
                         .y = {"heap references", AXIS_PERCENT, .logarithmic = false}};
}

static void draw_plots(const struct forecast *forecast, struct page *page)
{
    static const char *const titles[] = {"With no reuse, by density",
                                         "With no reuse, by total references"};
    struct plot plot = share_plot("With freed space reused");

    for (size_t curve = 0; curve < REUSED_CURVES; curve++) {
        add_curve(&plot, &forecast->reused[curve], curve ? PLOT_DASHES : PLOT_LINE,
                  2 * forecast->peak_bytes);
    }
    page_plot(page, &plot);
    for (size_t metric = 0; metric < 2; metric++) {
        plot = share_plot(titles[metric]);
        for (size_t index = 0; index < PREDICTORS; index++) {
            add_curve(&plot, &forecast->unreused[UNREUSED_FIRST_PREDICTOR + 2 * index + metric],
                      PLOT_CURVE, forecast->bytes);
        }
        add_curve(&plot, &forecast->unreused[UNREUSED_OPTIMAL], PLOT_DASHES, forecast->bytes);
        add_curve(&plot, &forecast->unreused[UNREUSED_SELF], PLOT_DASHES, forecast->bytes);
        page_plot(page, &plot);
    }
}

void forecast_write(const struct forecast *forecast, const struct sheet *sheet)
{
    if (sheet->page) {
        page_element(sheet->page, "h2", "Hot heap objects");
    } else {
        fputc('\n', sheet->file);
    }
    sheet_line(
        sheet,
        "A hot segment of %s would get %s of the heap's references: %s with no predictor, %s "
        "at best.",
        format_size(forecast->segment_bytes).text, format_percent(forecast->share).text,
        format_percent(forecast->control_share).text, format_percent(forecast->optimal_share).text);
    sheet_line(sheet, "That is with %s by %s, in %.0f instructions a call, trained on %s.",
               forecast->choice.predictor->name, metric_names[forecast->choice.metric],
               forecast->mean_instructions,
               forecast->is_self ? "this very run (see --train)" : "other inputs");
    write_predictors(forecast, sheet);
    write_sizes(forecast, sheet);
    if (sheet->page) {
        draw_plots(forecast, sheet->page);
    }
}

static json_t *curves_json(const struct curve *curves, size_t count, uint64_t bytes)
{
    json_t *list = json_array();

    for (const struct curve *curve = curves; curve < curves + count; curve++) {
        json_t *points = json_array();

        for (size_t point = 0; point < point_count(bytes > 256 << 10 ? bytes : 256 << 10);
             point++) {
            json_array_append_new(points, json_pack("{sI sf}", "segment_bytes",
                                                    (json_int_t)CURVE_FIRST_BYTES << point, "share",
                                                    curve->shares[point]));
        }
        json_array_append_new(
            list,
            json_pack("{ss sI sI so}", "name", curve->name, "bytes_for_50_percent",
                      (json_int_t)curve_bytes_for(curve, table_shares[0]), "bytes_for_75_percent",
                      (json_int_t)curve_bytes_for(curve, table_shares[1]), "points", points));
    }
    return list;
}

json_t *forecast_json(const struct forecast *forecast)
{
    const struct choice *choice = &forecast->choice;
    json_t *list = json_array();

    for (size_t index = 0; index < PREDICTORS; index++) {
        json_t *entry = json_pack("{ss sf}", "name", predictors[index].name, "self",
                                  forecast->self_shares[index]);

        for (enum metric metric = 0; metric < METRICS; metric++) {
            json_object_set_new(entry, metric_names[metric],
                                json_real(forecast->shares[index][metric]));
        }
        json_array_append_new(list, entry);
    }
    return json_pack(
        "{sI sb ss ss sf sf sf sf sf si so so so}", "segment_bytes",
        (json_int_t)forecast->segment_bytes, "self_trained", forecast->is_self, "predictor",
        choice->predictor->name, "metric", metric_names[choice->metric], "threshold",
        choice->threshold, "share", forecast->share, "no_predictor_share", forecast->control_share,
        "optimal_share", forecast->optimal_share, "mean_instructions", forecast->mean_instructions,
        "most_instructions", (int)forecast->most_instructions, "predictors", list, "curves",
        curves_json(forecast->reused, REUSED_CURVES, 2 * forecast->peak_bytes),
        "curves_without_reuse", curves_json(forecast->unreused, UNREUSED_CURVES, forecast->bytes));
}
