#include <math.h>

#include "sw/report/csv.h"
#include "sw/sweep/report.h"
#include "sw/sweep/slurm.h"

static const char *const totals[] = {
    "cycles",   "instructions",  "stall_cycles", "training_cycles", "prefetch_cycles",
    "hit_rate", "offchip_bytes", "energy_pj",    "host_seconds",
};

static void add_field(struct text *csv, json_t *object, const char *name)
{
    json_t *value = json_object_get(object, name);

    csv_number(csv, json_is_number(value) ? json_number_value(value) : NAN);
}

/* With no design, the headings. */
static void add_design(struct text *csv, const struct plan *plan, const struct design *design)
{
    for (size_t index = 0; index < plan->dimension_count; index++) {
        const struct dimension *dimension = &plan->dimensions[index];

        if (design && dimension->kind == VARY_NUMBER) {
            csv_number(csv, (double)dimension->numbers[design->choices[index]]);
        } else {
            csv_text(csv,
                     design ? dimension->values.items[design->choices[index]] : dimension->name);
        }
    }
}

static void add_standing(struct text *csv, const struct score *score)
{
    csv_number(csv, score->design->onchip_bytes ? (double)score->design->onchip_bytes : NAN);
    csv_number(csv, score->pareto);
}

static void add_point(struct text *csv, const struct rankings *rankings, const struct point *point)
{
    json_t *result = point->failure ? NULL : point->result;
    json_t *counters = json_object_get(result, "counters");
    struct text arguments = {0};

    add_shell_words(&arguments, point->task->arguments.items, point->task->arguments.count);
    csv_text(csv, point->task->program);
    csv_text(csv, text_string(&arguments));
    text_free(&arguments);
    add_design(csv, rankings->plan, point->design);
    csv_text(csv, result ? "ok" : "failed");
    for (size_t index = 0; index < sizeof totals / sizeof *totals; index++) {
        add_field(csv, result, totals[index]);
    }
    add_field(csv, json_object_get(result, "region"), "cycles");
    add_standing(csv, rankings_score(rankings, point));
    for (size_t index = 0; index < spmkit_counter_count(); index++) {
        add_field(csv, counters, spmkit_counter_name(index));
    }
    csv_text(csv, result ? "" : point->failure);
    csv_end_row(csv);
}

void sweep_save_points_csv(const struct rankings *rankings, const char *path)
{
    struct text csv = {0};

    text_add(&csv, "program,arguments,");
    add_design(&csv, rankings->plan, NULL);
    csv_text(&csv, "status");
    for (size_t index = 0; index < sizeof totals / sizeof *totals; index++) {
        csv_text(&csv, totals[index]);
    }
    text_add(&csv, "region_cycles,onchip_bytes,pareto,");
    for (size_t index = 0; index < spmkit_counter_count(); index++) {
        text_add(&csv, "counters.%s,", spmkit_counter_name(index));
    }
    text_add(&csv, "message\n");
    for (size_t index = 0; index < rankings->plan->point_count; index++) {
        add_point(&csv, rankings, &rankings->plan->points[index]);
    }
    csv_save(&csv, path);
}

void sweep_save_means_csv(const struct rankings *rankings, const char *path)
{
    struct text csv = {0};

    add_design(&csv, rankings->plan, NULL);
    text_add(&csv, "cycles,energy_pj,onchip_bytes,pareto\n");
    for (size_t index = 0; index < rankings->plan->design_count; index++) {
        const struct score *score = &rankings->overall.scores[index];

        add_design(&csv, rankings->plan, score->design);
        csv_number(&csv, score->cycles);
        csv_number(&csv, score->energy_pj);
        add_standing(&csv, score);
        csv_end_row(&csv);
    }
    csv_save(&csv, path);
}
