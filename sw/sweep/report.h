/* A sweep's results, in each form. docs/sweep.md describes them. */
#ifndef SW_SWEEP_REPORT_H
#define SW_SWEEP_REPORT_H

#include "sw/report/table.h"
#include "sw/sweep/ranking.h"

void sweep_print(const struct rankings *rankings, FILE *file);
void sweep_save_points_csv(const struct rankings *rankings, const char *path);
void sweep_save_means_csv(const struct rankings *rankings, const char *path);
void sweep_save_html(const struct rankings *rankings, const char *path);

/* The caller releases it. */
json_t *sweep_json(const struct rankings *rankings);

/* The parts that the text and the page share. */
void sweep_add_answer(const struct rankings *rankings, struct text *text);
void sweep_add_memory_answers(const struct rankings *rankings, struct text *text);
void sweep_add_scope(const struct rankings *rankings, struct text *text);
struct table sweep_task_table(const struct rankings *rankings);

/* Every design if they fit in `most_rows`, and otherwise the Pareto front, as `caption` says. */
struct table sweep_design_table(const struct rankings *rankings, size_t most_rows,
                                struct text *caption);

/* A line for each cause, with the first point that it stopped. Returns how many points failed. */
size_t sweep_list_failures(const struct plan *plan, struct strings *lines);

#endif
