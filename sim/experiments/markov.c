/* The Markov paper's Figures 6 to 12. A saving is a share of the cycles of a cache of the same
 * size, and a mean is arithmetic, as the paper's are. */
#include <math.h>
#include <stdlib.h>

#include "sim/experiments/figure.h"
#include "sw/cli/message.h"
#include "sw/simulate/parallel.h"

/* A series: what is laid over `default`, and for a rival the options of `optimize` that build it.
 */
struct contender {
    const char *name, *system, *build;
};

#define SCHEME(preset) "--config " preset " --config sim/experiments/markov.ini"

static const struct contender cache = {"cache", "--config cache", NULL};
static const struct contender demand = {"demand only", "--config cache --set spm.block=1K", NULL};
static const struct contender ours = {"default", "", NULL};
static const struct contender schemes[] = {
    {"A1", SCHEME("a1"), NULL},
    {"A2", SCHEME("a2"), NULL},
    {"A3", SCHEME("a3"), NULL},
    {"A4", SCHEME("a4"), NULL},
};

static const struct contender rivals[] = {
    {"Static", "--config cache", "--only tile"},
    {"Alt-I", "--config cache", "--only tile,alt-1"},
    {"Alt-II", "--config cache", "--only tile,alt-2"},
};
static const struct contender placement = {"profile", "--config cache", "--only heap"};
static const struct contender optimized = {"optimize", "", ""};
static const struct contender tiled = {"tiled", SCHEME("a1") " --set markov.follow=0",
                                       "--only markov --force"};

static const struct axis saving_axis = {"fewer cycles than the cache", AXIS_PERCENT, false};

/* One figure of each program under one contender. */
struct survey {
    struct experiment *experiment;
    const struct contender *contender;
    const char *setting; /* more options, or "" */
    const char *field;   /* of `run`: its share of the cycles, or with NULL the cycles */
    double *figures;
};

/* A sweep of one point, because a sweep keeps its points: no figure repeats another's runs. */
static void measure(void *context, size_t index)
{
    const struct survey *survey = context;
    struct experiment *experiment = survey->experiment;
    const struct program *program = &experiment->programs[index];
    const struct contender *contender = survey->contender;
    char *system = string_format("%s %s", contender->system, survey->setting);
    struct word elf = quoted(text_string(&program->elf));
    json_t *sweep = NULL;

    if (contender->build) {
        char *options = string_format("%s %s", system, contender->build);

        elf = build_with(experiment, program, options);
        free(options);
    }
    if (*elf.text) {
        sweep = run_spmkit(experiment, "sweep", "-o %s/runs --any-output %s %s -- %s",
                           quoted(experiment->folder).text, system, elf.text,
                           text_string(&program->test));
    }
    double cycles = number_of(json_find(sweep, "best/cycles"));

    survey->figures[index] =
        survey->field ? number_of(json_find(sweep, "points/0/%s", survey->field)) / cycles : cycles;
    json_decref(sweep);
    free(system);
}

/* The caller frees the figures. */
static double *take_survey(struct experiment *experiment, const struct contender *contender,
                           const char *setting, const char *field)
{
    struct survey survey = {experiment, contender, setting, field,
                            allocated(calloc(experiment->program_count + 1, sizeof(double)))};

    parallel_for(experiment->program_count, measure, &survey);
    return survey.figures;
}

static double *savings(struct experiment *experiment, const struct contender *contender,
                       const char *setting, const struct contender *base, const char *base_setting)
{
    double *figures = take_survey(experiment, contender, setting, NULL);
    double *base_cycles = take_survey(experiment, base, base_setting, NULL);

    for (size_t index = 0; index < experiment->program_count; index++) {
        figures[index] = 1 - figures[index] / base_cycles[index];
    }
    free(base_cycles);
    return figures;
}

/* These two free the figures. */
static double mean(const struct experiment *experiment, double *figures)
{
    double sum = 0, count = 0;

    for (size_t index = 0; index < experiment->program_count; index++) {
        if (!isnan(figures[index])) {
            sum += figures[index];
            count++;
        }
    }
    free(figures);
    return sum / count;
}

static void add_bars(struct figure *figure, const struct experiment *experiment, const char *name,
                     double *figures)
{
    for (size_t index = 0; !figure->rows.count && index <= experiment->program_count; index++) {
        figure_column(figure, index < experiment->program_count ? experiment->programs[index].name
                                                                : "mean");
    }
    figure_row(figure, name);
    for (size_t index = 0; index < experiment->program_count; index++) {
        figure_value(figure, figures[index]);
    }
    figure_value(figure, mean(experiment, figures));
}

static void compare_schemes(struct experiment *experiment)
{
    const struct contender *contenders[] = {
        &rivals[0],  &rivals[1],  &rivals[2], &placement, &schemes[0], &schemes[1],
        &schemes[2], &schemes[3], &demand,    &ours,      &optimized,  NULL,
    };
    struct figure figure = {
        .name = "markov-6",
        .title = "Figure 6. The schemes and their rivals",
        .y = saving_axis,
        .style = PLOT_BARS,
    };

    for (size_t index = 0; contenders[index]; index++) {
        add_bars(&figure, experiment, contenders[index]->name,
                 savings(experiment, contenders[index], "", &cache, ""));
    }
    figure_save(experiment, &figure);
}

static void compare_with_profile(struct experiment *experiment)
{
    struct figure figure = {
        .name = "markov-7",
        .title = "Figure 7. Prediction against placement from the profile of another input",
        .y = {"fewer cycles than with placement", AXIS_PERCENT, false},
        .style = PLOT_BARS,
    };

    add_bars(&figure, experiment, "A1", savings(experiment, schemes, "", &placement, ""));
    add_bars(&figure, experiment, "default", savings(experiment, &ours, "", &placement, ""));
    figure_save(experiment, &figure);
}

static void show_overheads(struct experiment *experiment)
{
    struct figure figure = {
        .name = "markov-8",
        .title = "Figure 8. The overheads of A1 in the paper's loops",
        .y = {"share of the cycles", AXIS_PERCENT, false},
        .style = PLOT_BARS,
    };

    add_bars(&figure, experiment, "training",
             take_survey(experiment, &tiled, "", "training_cycles"));
    add_bars(&figure, experiment, "prefetching",
             take_survey(experiment, &tiled, "", "prefetch_cycles"));
    figure_save(experiment, &figure);
}

static struct word setting_at(const struct figure *figure, size_t column)
{
    struct word word;

    snprintf(word.text, sizeof word.text, "--set %s=%.0f", figure->x.label, figure->xs[column]);
    return word;
}

/* The x axis is labelled with its key, and its values end with 0. */
static struct figure curves(const char *name, const char *title, struct axis x, const double *xs)
{
    struct figure figure = {.name = name, .title = title, .x = x, .y = saving_axis};

    while (*xs) {
        figure_column_at(&figure, *xs++);
    }
    return figure;
}

static void vary_for_each_program(struct experiment *experiment, struct figure figure,
                                  const struct contender *scheme)
{
    size_t count = figure.columns.count;
    double **columns = allocated(calloc(count + 1, sizeof *columns));

    for (size_t column = 0; column < count; column++) {
        columns[column] = savings(experiment, scheme, setting_at(&figure, column).text, &cache, "");
    }
    for (size_t index = 0; index < experiment->program_count; index++) {
        figure_row(&figure, experiment->programs[index].name);
        for (size_t column = 0; column < count; column++) {
            figure_value(&figure, columns[column][index]);
        }
    }
    figure_row(&figure, "mean");
    for (size_t column = 0; column < count; column++) {
        figure_value(&figure, mean(experiment, columns[column]));
    }
    free(columns);
    figure_save(experiment, &figure);
}

/* The contenders end with NULL. */
static void vary_for_each_contender(struct experiment *experiment, struct figure figure,
                                    const struct contender *const *contenders, bool cache_follows)
{
    for (; *contenders; contenders++) {
        figure_row(&figure, (*contenders)->name);
        for (size_t column = 0; column < figure.columns.count; column++) {
            struct word setting = setting_at(&figure, column);

            figure_value(&figure,
                         mean(experiment, savings(experiment, *contenders, setting.text, &cache,
                                                  cache_follows ? setting.text : "")));
        }
    }
    figure_save(experiment, &figure);
}

void markov_figures(struct experiment *experiment)
{
    reuse_figure(experiment);
    compare_schemes(experiment);
    compare_with_profile(experiment);
    show_overheads(experiment);
    vary_for_each_program(experiment,
                          curves("markov-9", "Figure 9. A2 against its threshold",
                                 (struct axis){"markov.threshold", AXIS_NUMBER, false},
                                 (const double[]){10, 30, 50, 70, 90, 0}),
                          &schemes[1]);
    vary_for_each_program(experiment,
                          curves("markov-10", "Figure 10. A3 against its fan-out",
                                 (struct axis){"markov.fanout", AXIS_NUMBER, false},
                                 (const double[]){1, 2, 3, 4, 0}),
                          &schemes[2]);
    vary_for_each_contender(experiment,
                            curves("markov-11", "Figure 11. The mean saving against the block size",
                                   (struct axis){"spm.block", AXIS_BYTES, true},
                                   (const double[]){128, 256, 512, 1024, 2048, 4096, 0}),
                            (const struct contender *[]){&schemes[0], &schemes[1], &schemes[2],
                                                         &schemes[3], &demand, NULL},
                            false);
    vary_for_each_contender(experiment,
                            curves("markov-12", "Figure 12. The mean saving against the capacity",
                                   (struct axis){"spm.size", AXIS_BYTES, true},
                                   (const double[]){32768, 65536, 131072, 262144, 0}),
                            (const struct contender *[]){&rivals[0], &rivals[1], &rivals[2],
                                                         &schemes[1], &demand, &ours, NULL},
                            true);
}
