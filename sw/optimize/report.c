/* What `spmkit optimize` did and why, as remarks, a summary, JSON and a page. */
#include <stdlib.h>
#include <string.h>

#include "sw/cli/message.h"
#include "sw/optimize/optimizer.h"
#include "sw/report/figures.h"
#include "sw/report/format.h"
#include "sw/report/json.h"
#include "sw/report/plot.h"
#include "sw/simulate/progress.h"

static bool is_applied(const struct remark *remark)
{
    return remark->state == REMARK_APPLIED;
}

/* A group is told once: by the alternative that was kept, or else by the first. A wrong one is
 * always told. */
static bool is_told(const struct optimizer *optimizer, size_t index)
{
    const struct remark *remark = optimizer->remarks[index];

    for (size_t other = 0; other < optimizer->remark_count; other++) {
        if (other != index && (other < index || is_applied(optimizer->remarks[other])) &&
            candidates_are_alternatives(&remark->candidate,
                                        &optimizer->remarks[other]->candidate)) {
            return is_applied(remark) || remark->is_wrong;
        }
    }
    return true;
}

static int compare_places(const void *left_index, const void *right_index, void *context)
{
    struct remark *const *remarks = context;
    size_t first = *(const size_t *)left_index, second = *(const size_t *)right_index;
    struct site left = remarks[first]->candidate.site, right = remarks[second]->candidate.site;
    int files = left.file && right.file ? strcmp(left.file, right.file) : !left.file - !right.file;

    if (files || left.line != right.line) {
        return files ? files : left.line < right.line ? -1 : 1;
    }
    return first < second ? -1 : 1;
}

static void add_remarks(const struct optimizer *optimizer, struct text *text)
{
    size_t *order = allocated(calloc(optimizer->remark_count + 1, sizeof *order));

    for (size_t index = 0; index < optimizer->remark_count; index++) {
        order[index] = index;
    }
    qsort_r(order, optimizer->remark_count, sizeof *order, compare_places, optimizer->remarks);
    for (size_t index = 0; index < optimizer->remark_count; index++) {
        const struct remark *remark = optimizer->remarks[order[index]];
        const struct candidate *candidate = &remark->candidate;

        if (!is_told(optimizer, order[index])) {
            continue;
        }
        if (candidate->site.file) {
            text_add(text, "%s:%u: ", candidate->site.file, candidate->site.line);
        } else {
            text_add(text, "%s: ", optimizer->training.name);
        }
        text_add(text, "%s: %s: %s", candidate->pass, is_applied(remark) ? "applied" : "declined",
                 candidate->description);
        if (is_applied(remark) && remark->saved_cycles) {
            text_add(text, "; saves %s cycles (%s)", format_count(remark->saved_cycles).text,
                     format_percent(ratio(remark->saved_cycles, optimizer->subject.cycles)).text);
        }
        text_add(text, "%s%s\n", remark->reason ? "; " : "", remark->reason ? remark->reason : "");
    }
    free(order);
}

void optimize_print_remarks(const struct optimizer *optimizer, FILE *file)
{
    struct text text = {0};

    add_remarks(optimizer, &text);
    fputs(text_string(&text), file);
    text_free(&text);
}

static struct table run_table(const struct optimizer *optimizer)
{
    struct table table = {0};

    table_row(&table, "Training input");
    table_cell(&table, "Cycles before");
    table_cell(&table, "After");
    table_cell(&table, "Speedup");
    for (size_t index = 0; index < optimizer->training.count; index++) {
        const struct training_run *run = &optimizer->training.runs[index];

        table_row(&table, *run->line ? run->line : "(no arguments)");
        table_cell(&table, format_count(run->totals.cycles).text);
        table_cell(&table, format_count(optimizer->run_cycles[index]).text);
        table_cell(&table,
                   format_ratio(ratio(run->totals.cycles, optimizer->run_cycles[index])).text);
    }
    return table;
}

static char *conclusion(const struct optimizer *optimizer)
{
    const struct plan *plan = &optimizer->plan;
    uint32_t kept = plan_kept_bytes(plan), all = plan_direct_bytes(plan);
    struct text text = {0};

    if (!plan->count) {
        return string_format("%s is the unchanged program: no change was kept.",
                             optimizer->training.name);
    }
    text_add(&text, "%s runs %s as fast, with %zu change%s and the same results.",
             optimizer->training.name,
             format_ratio(ratio(optimizer->subject.cycles, optimizer->cycles)).text, plan->count,
             plan->count == 1 ? "" : "s");
    if (kept) {
        text_add(&text, " It keeps %s in the direct ways.", format_size(kept).text);
    }
    if (all > kept) {
        text_add(&text, " Its loops borrow up to %s.", format_size(all - kept).text);
    }
    return text.bytes;
}

void optimize_print_summary(const struct optimizer *optimizer, FILE *file)
{
    struct table table = run_table(optimizer);
    char *sentence = conclusion(optimizer);

    table_print(&table, file);
    fprintf(file, "%s\n", sentence);
    free(sentence);
}

static json_t *remark_json(const struct remark *remark)
{
    const struct candidate *candidate = &remark->candidate;

    return json_pack("{ss so si sb so so sI}", "pass", candidate->pass, "file",
                     candidate->site.file ? report_text(candidate->site.file) : json_null(), "line",
                     candidate->site.line, "applied", is_applied(remark), "description",
                     report_text(candidate->description), "reason",
                     remark->reason ? report_text(remark->reason) : json_null(), "saved_cycles",
                     (json_int_t)(is_applied(remark) ? remark->saved_cycles : 0));
}

void optimize_save_json(const struct optimizer *optimizer, const char *path)
{
    json_t *document = report_document("optimize");
    json_t *runs = json_array(), *remarks = json_array();
    uint32_t kept = plan_kept_bytes(&optimizer->plan);

    for (size_t index = 0; index < optimizer->training.count; index++) {
        const struct training_run *run = &optimizer->training.runs[index];

        json_array_append_new(runs, json_pack("{so si sI sI}", "arguments", report_text(run->line),
                                              "exit_code", run->exit_code, "baseline_cycles",
                                              (json_int_t)run->totals.cycles, "cycles",
                                              (json_int_t)optimizer->run_cycles[index]));
    }
    for (size_t index = 0; index < optimizer->remark_count; index++) {
        json_array_append_new(remarks, remark_json(optimizer->remarks[index]));
    }
    json_object_update_new(
        document,
        json_pack("{so so sI sI so si si sI sf so so sO}", "program",
                  report_text(optimizer->training.name), "config",
                  report_config(optimizer->subject.config), "baseline_cycles",
                  (json_int_t)optimizer->subject.cycles, "cycles", (json_int_t)optimizer->cycles,
                  "speedup", report_figure(ratio(optimizer->subject.cycles, optimizer->cycles)),
                  "direct_bytes", kept, "buffer_bytes", plan_direct_bytes(&optimizer->plan) - kept,
                  "builds", (json_int_t)optimizer->build_count, "host_seconds",
                  wall_seconds() - optimizer->start_seconds, "runs", runs, "remarks", remarks,
                  "passes", optimizer->details));
    report_save(document, path);
}

void optimize_save_html(const struct optimizer *optimizer, const char *path)
{
    struct page page;
    struct text remarks = {0};
    char *sentence = conclusion(optimizer);
    struct plot plot = {
        .title = "Cycles on the training inputs, as each change is added",
        .x = {"changes", AXIS_HIDDEN, false},
        .y = {"cycles", AXIS_PERCENT, false},
    };

    page_begin(&page, optimizer->training.name);
    page_element(&page, "h1", sentence);
    page_table(&page, run_table(optimizer));
    if (optimizer->step_count) {
        plot_series(&plot, NULL, PLOT_LINE);
        plot_labelled_point(&plot, 0, 1, "unchanged");
    }
    for (size_t index = 0; index < optimizer->step_count; index++) {
        const struct step *step = &optimizer->steps[index];

        plot_labelled_point(&plot, (double)index + 1,
                            ratio(step->cycles, optimizer->subject.cycles), step->pass);
    }
    page_plot(&page, &plot);
    add_remarks(optimizer, &remarks);
    page_element(&page, "h2", "Remarks");
    page_element(&page, "pre", text_string(&remarks));
    page_save(&page, path);
    text_free(&remarks);
    free(sentence);
}
