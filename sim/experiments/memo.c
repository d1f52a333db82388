/* The memoization paper's Figure 6. */
#include <math.h>
#include <stdlib.h>

#include "sim/experiments/figure.h"
#include "sw/cli/message.h"
#include "sw/simulate/parallel.h"

enum {
    SUB_PAGE_BYTES = 256
};

struct profiles {
    struct experiment *experiment;
    json_t **results;
};

static void profile(void *context, size_t index)
{
    struct profiles *profiles = context;
    const struct program *program = &profiles->experiment->programs[index];
    struct word elf = build_with(profiles->experiment, program, "--mark-loops");

    if (*elf.text) {
        profiles->results[index] = run_spmkit(profiles->experiment, "profile", "%s -- %s", elf.text,
                                              text_string(&program->test));
    }
}

static double memoizable_share(json_t *result, int history, const char *field)
{
    size_t index;
    json_t *cell;

    json_array_foreach(json_find(result, "memo/memoizable"), index, cell)
    {
        if (number_of(json_object_get(cell, "history")) == history &&
            number_of(json_object_get(cell, "sub_page_bytes")) == SUB_PAGE_BYTES &&
            json_is_true(json_object_get(cell, "aligned"))) {
            return number_of(json_object_get(cell, field)) /
                   number_of(json_find(result, "memo/cycles"));
        }
    }
    return NAN;
}

void memo_figures(struct experiment *experiment)
{
    static const struct {
        const char *name;
        int history;
        const char *field;
    } rows[] = {
        {"history of 1", 1, "whole_cycles"},
        {"of 4", 4, "whole_cycles"},
        {"of 32", 32, "whole_cycles"},
        {"of 256", 256, "whole_cycles"},
        {"in part, history of 1", 1, "part_cycles"},
    };
    size_t count = experiment->program_count;
    struct profiles profiles = {experiment, allocated(calloc(count + 1, sizeof(json_t *)))};
    struct figure figure = {
        .name = "memo-6",
        .title = "Figure 6. Cycles in loops that repeat an earlier run",
        .y = {"share of the cycles", AXIS_PERCENT, false},
        .style = PLOT_BARS,
    };

    parallel_for(count, profile, &profiles);
    for (size_t index = 0; index < count; index++) {
        figure_column(&figure, experiment->programs[index].name);
    }
    for (size_t row = 0; row < COUNT(rows); row++) {
        figure_row(&figure, rows[row].name);
        for (size_t index = 0; index < count; index++) {
            figure_value(&figure, memoizable_share(profiles.results[index], rows[row].history,
                                                   rows[row].field));
        }
    }
    figure_save(experiment, &figure);
    while (count) {
        json_decref(profiles.results[--count]);
    }
    free(profiles.results);
}
