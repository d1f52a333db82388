#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "sw/report/format.h"
#include "sw/simulate/config.h"
#include "sw/sweep/report.h"

enum {
    MOST_PRINTED_ROWS = 40,
    MOST_LISTED_CAUSES = 20
};

static struct cell lag(const struct ranking *ranking, const struct score *score)
{
    return format_percent(ranking->fastest ? score->cycles / ranking->fastest->cycles - 1 : NAN);
}

void sweep_add_answer(const struct rankings *rankings, struct text *text)
{
    const struct ranking *overall = &rankings->overall;

    if (!overall->fastest) {
        text_add(text, "No configuration of real hardware ran every program to its end.");
        return;
    }
    text_add(text, "The smallest scratchpad within %g%% of the best is %s", 100 * rankings->margin,
             format_size(overall->smallest->design->spm_bytes).text);
    if (overall->smallest == overall->fastest) {
        text_add(text, ", the best itself: %s.", overall->fastest->design->name);
    } else {
        text_add(text, ": %s takes %s more cycles than %s.", overall->smallest->design->name,
                 lag(overall, overall->smallest).text, overall->fastest->design->name);
    }
}

void sweep_add_memory_answers(const struct rankings *rankings, struct text *text)
{
    for (size_t memory = 0; memory < rankings->memory_count; memory++) {
        const struct score *smallest = rankings->of_memories[memory].smallest;

        if (smallest) {
            text_add(text, "With %s-cycle memory at %s a cycle, it is %s: %s.\n",
                     format_count(config_value(smallest->design->config, "memory.latency")).text,
                     format_size(config_value(smallest->design->config, "memory.width")).text,
                     format_size(smallest->design->spm_bytes).text, smallest->design->name);
        }
    }
}

void sweep_add_scope(const struct rankings *rankings, struct text *text)
{
    const struct plan *plan = rankings->plan;
    size_t counted = rankings->overall.task_count;
    size_t resumed = 0, failed = 0;

    for (size_t index = 0; index < plan->point_count; index++) {
        resumed += plan->points[index].resumed;
        failed += plan->points[index].failure != NULL;
    }
    text_add(text, "%s point%s on the %s engine", format_count(plan->point_count).text,
             plan->point_count == 1 ? "" : "s", plan->options->engine);
    if (resumed) {
        text_add(text, ", %s saved earlier", format_count(resumed).text);
    }
    if (failed) {
        text_add(text, ", %s failed", format_count(failed).text);
    }
    if (plan->task_count == 1) {
        text_add(text, ", of %s.", plan->tasks->name);
    } else if (counted == plan->task_count) {
        text_add(text, ". Figures are geometric means over %zu programs and inputs.", counted);
    } else {
        text_add(text,
                 ". Figures are geometric means over the %zu of %zu programs and inputs that ran.",
                 counted, plan->task_count);
    }
}

static void add_design_cells(struct table *table, const struct plan *plan,
                             const struct design *design)
{
    for (size_t index = 0; index < plan->dimension_count; index++) {
        const struct dimension *dimension = &plan->dimensions[index];

        (index ? table_cell : table_row)(
            table, design ? dimension->values.items[design->choices[index]] : dimension->name);
    }
    if (!plan->dimension_count) {
        table_row(table, "");
    }
}

static void add_score_row(struct table *table, const struct rankings *rankings,
                          const struct score *score)
{
    add_design_cells(table, rankings->plan, score->design);
    if (isnan(score->cycles)) {
        table_cell(table, "failed");
        return;
    }
    table_cell(table, format_count((uint64_t)score->cycles).text);
    table_cell(table, lag(&rankings->overall, score).text);
    table_cell(table, format_energy(score->energy_pj).text);
    table_cell(table, format_size(score->design->onchip_bytes).text);
    table_cell(table, score->pareto ? "yes" : "");
}

struct table sweep_design_table(const struct rankings *rankings, size_t most_rows,
                                struct text *caption)
{
    static const char *const headings[] = {"cycles", "over best", "energy", "on chip", "Pareto"};
    const struct plan *plan = rankings->plan;
    bool shows_all = plan->design_count <= most_rows;
    struct table table = {0};
    size_t listed = 0;

    add_design_cells(&table, plan, NULL);
    for (size_t index = 0; index < sizeof headings / sizeof *headings; index++) {
        table_cell(&table, headings[index]);
    }
    for (size_t index = 0; index < plan->design_count; index++) {
        const struct score *score = &rankings->overall.scores[index];

        if ((shows_all || score->pareto) && listed++ < most_rows) {
            add_score_row(&table, rankings, score);
        }
    }
    if (!shows_all) {
        text_add(caption, "%zu of the %s configurations are on the Pareto front", listed,
                 format_count(plan->design_count).text);
        text_add(caption, listed > most_rows ? "; means.csv has those that do not fit here:" : ":");
    }
    return table;
}

struct table sweep_task_table(const struct rankings *rankings)
{
    struct table table = {0};

    table_row(&table, "program");
    table_cell(&table, "fewest cycles");
    table_cell(&table, "smallest that is close");
    table_cell(&table, "over best");
    for (size_t task = 0; task < rankings->plan->task_count; task++) {
        const struct ranking *ranking = &rankings->of_tasks[task];

        table_row(&table, rankings->plan->tasks[task].name);
        if (ranking->fastest) {
            table_cell(&table, format_count((uint64_t)ranking->fastest->cycles).text);
            table_cell(&table, ranking->smallest->design->name);
            table_cell(&table, lag(ranking, ranking->smallest).text);
        } else {
            table_cell(&table, ranking->task_count ? "-" : "failed");
        }
    }
    return table;
}

size_t sweep_list_failures(const struct plan *plan, struct strings *lines)
{
    struct {
        const struct point *first;
        size_t count;
    } causes[MOST_LISTED_CAUSES] = {0};
    size_t failed = 0, unlisted = 0;

    for (const struct point *point = plan->points; point < plan->points + plan->point_count;
         point++) {
        size_t cause = 0;

        if (!point->failure) {
            continue;
        }
        failed++;
        while (cause < MOST_LISTED_CAUSES && causes[cause].first &&
               strcmp(causes[cause].first->failure, point->failure) != 0) {
            cause++;
        }
        if (cause == MOST_LISTED_CAUSES) {
            unlisted++;
        } else if (causes[cause].count++ == 0) {
            causes[cause].first = point;
        }
    }
    for (size_t cause = 0; cause < MOST_LISTED_CAUSES && causes[cause].first; cause++) {
        const struct point *point = causes[cause].first;
        char others[48] = "";

        if (causes[cause].count > 1) {
            snprintf(others, sizeof others, ", and %zu more,", causes[cause].count - 1);
        }
        strings_add(lines, "%s on %s%s failed: %s", point->task->name, point->design->name, others,
                    point->failure);
    }
    if (unlisted) {
        strings_add(lines, "%zu more points failed, for other causes", unlisted);
    }
    return failed;
}

void sweep_print(const struct rankings *rankings, FILE *file)
{
    struct text text = {0};

    sweep_add_answer(rankings, &text);
    text_add(&text, "\n");
    sweep_add_memory_answers(rankings, &text);
    sweep_add_scope(rankings, &text);
    text_add(&text, "\n\n");

    struct table table = sweep_design_table(rankings, MOST_PRINTED_ROWS, &text);
    fprintf(file, "%s%s", text.bytes, text.bytes[text.length - 1] == '\n' ? "" : "\n");
    table_print(&table, file);
    if (rankings->plan->task_count > 1 && rankings->plan->task_count <= MOST_PRINTED_ROWS) {
        table = sweep_task_table(rankings);
        fputc('\n', file);
        table_print(&table, file);
    }
    text_free(&text);
}
