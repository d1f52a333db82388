/* The estimation paper's Figures 3 to 5. */
#include <math.h>
#include <string.h>

#include "sim/experiments/figure.h"

/* The sizes end with 0. */
static void add_sizes(struct figure *figure, const double *sizes)
{
    while (*sizes) {
        figure_column_at(figure, *sizes++);
    }
}

/* A curve's value holds from each of its points to the next. */
static void add_versions(struct figure *figure, json_t *estimate, const char *curve,
                         const char *field)
{
    size_t index, number;
    json_t *version, *point;

    json_array_foreach(json_object_get(estimate, "versions"), index, version)
    {
        figure_row(figure, basename(json_string_value(json_object_get(version, "file"))));
        for (size_t column = 0; column < figure->columns.count; column++) {
            double value = NAN;

            json_array_foreach(json_object_get(version, curve), number, point)
            {
                if (number_of(json_object_get(point, "size_bytes")) <= figure->xs[column]) {
                    value = number_of(json_object_get(point, field));
                }
            }
            figure_value(figure, value);
        }
    }
}

void estimation_figures(struct experiment *experiment)
{
    static const double coder_sizes[] = {16,   64,    256,   512,    1024, 2048,
                                         4096, 16384, 65536, 262144, 0};
    const struct axis size = {"scratchpad", AXIS_BYTES, true};
    const struct axis misses = {"elements moved", AXIS_NUMBER, true};
    json_t *example = run_spmkit(experiment, "estimate", "--no-sharing -f kernel %s",
                                 "sim/estimate/figure1_a.c sim/estimate/figure1_b.c");
    json_t *coder = run_spmkit(experiment, "estimate", "-f encode %s",
                               "sim/estimate/coder_plain.c sim/estimate/coder_local.c");
    struct figure figures[] = {
        {.name = "estimation-3",
         .title = "Figure 3. The two versions of the paper's example, whose elements take 4 B",
         .x = size,
         .y = misses,
         .style = PLOT_STEPS},
        {.name = "estimation-4",
         .title = "Figure 4. The video coder's misses",
         .x = size,
         .y = misses,
         .style = PLOT_LINE},
        {.name = "estimation-5",
         .title = "Figure 5. The video coder's energy",
         .x = size,
         .y = {"energy", AXIS_ENERGY, true},
         .style = PLOT_LINE},
    };

    add_sizes(&figures[0], (const double[]){4, 8, 40, 44, 80, 400, 0});
    add_versions(&figures[0], example, "pareto", "misses");
    add_sizes(&figures[1], coder_sizes);
    add_versions(&figures[1], coder, "pareto", "misses");
    add_sizes(&figures[2], coder_sizes);
    add_versions(&figures[2], coder, "energy", "energy_pj");
    for (size_t index = 0; index < COUNT(figures); index++) {
        figure_save(experiment, &figures[index]);
    }
    json_decref(example);
    json_decref(coder);
}
