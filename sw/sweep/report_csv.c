#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "sw/report/output.h"
#include "sw/sweep/report.h"
#include "sw/sweep/slurm.h"

static const char *const totals[] = {
    "cycles",   "instructions",  "stall_cycles", "training_cycles", "prefetch_cycles",
    "hit_rate", "offchip_bytes", "energy_pj",    "host_seconds",
};

/* Each cell is followed by a comma, which the end of its row replaces. */
static void end_row(struct text *csv)
{
    csv->bytes[csv->length - 1] = '\n';
}

/* Quoted as RFC 4180 asks. A spreadsheet would take some first characters as a formula's. */
static void add_text(struct text *csv, const char *text)
{
    char first = text[strspn(text, " ")];
    bool is_formula = first && strchr("=+-@\t\r\n", first);
    const char *quote = is_formula || strpbrk(text, ",;\t\"\r\n") ? "\"" : "";

    text_add(csv, "%s%s", quote, is_formula ? "'" : "");
    for (const char *rest; (rest = strchr(text, '"')); text = rest + 1) {
        text_add(csv, "%.*s\"\"", (int)(rest - text), text);
    }
    text_add(csv, "%s%s,", text, quote);
}

static void add_number(struct text *csv, double number)
{
    if (isnan(number)) {
        text_add_bytes(csv, ",", 1);
    } else if (number == floor(number)) {
        text_add(csv, "%" PRIu64 ",", (uint64_t)number);
    } else {
        text_add(csv, "%.6f,", number);
    }
}

static void add_field(struct text *csv, json_t *object, const char *name)
{
    json_t *value = json_object_get(object, name);

    add_number(csv, json_is_number(value) ? json_number_value(value) : NAN);
}

/* With no design, the headings. */
static void add_design(struct text *csv, const struct plan *plan, const struct design *design)
{
    for (size_t index = 0; index < plan->dimension_count; index++) {
        const struct dimension *dimension = &plan->dimensions[index];

        if (design && dimension->kind == VARY_NUMBER) {
            add_number(csv, (double)dimension->numbers[design->choices[index]]);
        } else {
            add_text(csv,
                     design ? dimension->values.items[design->choices[index]] : dimension->name);
        }
    }
}

static void add_standing(struct text *csv, const struct score *score)
{
    add_number(csv, score->design->onchip_bytes ? (double)score->design->onchip_bytes : NAN);
    add_number(csv, score->pareto);
}

static void add_point(struct text *csv, const struct rankings *rankings, const struct point *point)
{
    json_t *result = point->failure ? NULL : point->result;
    json_t *counters = json_object_get(result, "counters");
    struct text arguments = {0};

    add_shell_words(&arguments, point->task->arguments.items, point->task->arguments.count);
    add_text(csv, point->task->program);
    add_text(csv, text_string(&arguments));
    text_free(&arguments);
    add_design(csv, rankings->plan, point->design);
    add_text(csv, result ? "ok" : "failed");
    for (size_t index = 0; index < sizeof totals / sizeof *totals; index++) {
        add_field(csv, result, totals[index]);
    }
    add_field(csv, json_object_get(result, "region"), "cycles");
    add_standing(csv, rankings_score(rankings, point));
    for (size_t index = 0; index < spmkit_counter_count(); index++) {
        add_field(csv, counters, spmkit_counter_name(index));
    }
    add_text(csv, result ? "" : point->failure);
    end_row(csv);
}

static void save(struct text *csv, const char *path)
{
    output_write(path, csv->bytes, csv->length);
    text_free(csv);
}

void sweep_save_points_csv(const struct rankings *rankings, const char *path)
{
    struct text csv = {0};

    text_add(&csv, "program,arguments,");
    add_design(&csv, rankings->plan, NULL);
    add_text(&csv, "status");
    for (size_t index = 0; index < sizeof totals / sizeof *totals; index++) {
        add_text(&csv, totals[index]);
    }
    text_add(&csv, "region_cycles,onchip_bytes,pareto,");
    for (size_t index = 0; index < spmkit_counter_count(); index++) {
        text_add(&csv, "counters.%s,", spmkit_counter_name(index));
    }
    text_add(&csv, "message\n");
    for (size_t index = 0; index < rankings->plan->point_count; index++) {
        add_point(&csv, rankings, &rankings->plan->points[index]);
    }
    save(&csv, path);
}

void sweep_save_means_csv(const struct rankings *rankings, const char *path)
{
    struct text csv = {0};

    add_design(&csv, rankings->plan, NULL);
    text_add(&csv, "cycles,energy_pj,onchip_bytes,pareto\n");
    for (size_t index = 0; index < rankings->plan->design_count; index++) {
        const struct score *score = &rankings->overall.scores[index];

        add_design(&csv, rankings->plan, score->design);
        add_number(&csv, score->cycles);
        add_number(&csv, score->energy_pj);
        add_standing(&csv, score);
        end_row(&csv);
    }
    save(&csv, path);
}
