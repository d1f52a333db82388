/* The heap paper's Figures 2 to 5 and Table 3. As there, freed space is not used again, but for the
 * rows that say so. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "sim/experiments/figure.h"

/* Each list of curves ends with NULL. */
static const struct {
    int number;
    const char *subject;
    const char *curves[6];
} plots[] = {
    {2,
     "the predictors",
     {"optimal by density", "self by density", "chain3 by density", "size by density",
      "sp by density"}},
    {3, "call chain with size", {"chain3 by density", "chain3+size by density"}},
    {4, "the threshold's metric", {"chain3 by density", "chain3 by references"}},
    {5,
     "the chain's depth",
     {"chain1 by density", "chain2 by density", "chain3 by density", "chain4 by density",
      "chain5 by density"}},
};

static json_t *find_curve(json_t *profile, const char *list, const char *name)
{
    size_t index;
    json_t *curve;

    json_array_foreach(json_find(profile, "heap/prediction/%s", list), index, curve)
    {
        if (strcmp(json_string_value(json_object_get(curve, "name")), name) == 0) {
            return curve;
        }
    }
    return NULL;
}

/* A curve ends once its segment holds the whole heap. */
static double share_at(json_t *curve, double segment_bytes)
{
    double share = NAN;
    size_t index;
    json_t *point;

    json_array_foreach(json_object_get(curve, "points"), index, point)
    {
        if (number_of(json_object_get(point, "segment_bytes")) <= segment_bytes) {
            share = number_of(json_object_get(point, "share"));
        }
    }
    return share;
}

static void add_curve(struct figure *figure, const char *name, json_t *curve)
{
    figure_row(figure, name);
    for (size_t column = 0; column < figure->columns.count; column++) {
        figure_value(figure, share_at(curve, figure->xs[column]));
    }
}

static void add_plots(struct experiment *experiment, size_t program, json_t *profile)
{
    json_t *points = json_find(profile, "heap/prediction/curves_without_reuse/0/points");

    for (size_t index = 0; points && index < COUNT(plots); index++) {
        char *name = string_format("heap-%d-program-%zu", plots[index].number, program + 1);
        char *title = string_format("Figure %d. %s: %s", plots[index].number,
                                    experiment->programs[program].name, plots[index].subject);
        struct figure figure = {
            .name = name,
            .title = title,
            .x = {"hot segment", AXIS_BYTES, true},
            .y = {"heap references", AXIS_PERCENT, false},
        };

        for (size_t point = 0; point < json_array_size(points); point++) {
            figure_column_at(&figure, number_of(json_find(points, "%zu/segment_bytes", point)));
        }
        for (const char *const *curve = plots[index].curves; *curve; curve++) {
            add_curve(&figure, *curve, find_curve(profile, "curves_without_reuse", *curve));
        }
        figure_save(experiment, &figure);
        free(name);
        free(title);
    }
}

static void add_table_rows(struct figure *shares, struct figure *sizes, const char *program,
                           json_t *profile)
{
    static const char *const rows[][3] = {
        {"curves_without_reuse", "chain3 by density", "depth 3"},
        {"curves", "chosen", "chosen, with reuse"},
        {"curves", "no predictor", "none, with reuse"},
    };

    for (size_t row = 0; row < COUNT(rows); row++) {
        json_t *curve = find_curve(profile, rows[row][0], rows[row][1]);
        char *name = string_format("%s: %s", program, rows[row][2]);

        add_curve(shares, name, curve);
        figure_row(sizes, name);
        figure_value(sizes, number_of(json_object_get(curve, "bytes_for_50_percent")));
        figure_value(sizes, number_of(json_object_get(curve, "bytes_for_75_percent")));
        free(name);
    }
}

void heap_figures(struct experiment *experiment)
{
    struct figure shares = {
        .name = "heap-table-3-shares",
        .title = "Table 3. The share of heap references that a hot segment gets",
        .x.unit = AXIS_BYTES,
        .y.unit = AXIS_PERCENT,
        .is_table = true,
    };
    struct figure sizes = {
        .name = "heap-table-3-sizes",
        .title = "Table 3. The hot segment that a share needs",
        .x.unit = AXIS_PERCENT,
        .y.unit = AXIS_BYTES,
        .is_table = true,
    };

    figure_column_at(&shares, 8 << 10);
    figure_column_at(&shares, 64 << 10);
    figure_column_at(&shares, 256 << 10);
    figure_column_at(&sizes, 0.5);
    figure_column_at(&sizes, 0.75);
    for (size_t index = 0; index < experiment->program_count; index++) {
        const struct program *program = &experiment->programs[index];
        json_t *profile = run_spmkit(
            experiment, "profile", "--train %s %s -- %s", quoted(text_string(&program->train)).text,
            quoted(text_string(&program->elf)).text, text_string(&program->test));

        add_plots(experiment, index, profile);
        add_table_rows(&shares, &sizes, program->name, profile);
        json_decref(profile);
    }
    figure_save(experiment, &shares);
    figure_save(experiment, &sizes);
}
