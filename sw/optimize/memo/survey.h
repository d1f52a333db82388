/* All the regions of a program, and the edits that carry out a choice for each. */
#ifndef SW_OPTIMIZE_MEMO_SURVEY_H
#define SW_OPTIMIZE_MEMO_SURVEY_H

#include "sw/optimize/memo/writer.h"
#include "sw/optimize/pass.h"

struct survey {
    struct program program;
    const struct unit *units;
    size_t unit_count;
    struct region *regions;
    struct choice *choices; /* one for each region */
    size_t count;
};

/* Has every loop that can be edited, safe or not. For the pass it has expressions too, and what a
 * recursion may run is unsafe. */
struct survey survey_create(struct optimizer *optimizer, bool is_for_pass);
void survey_destroy(struct survey *survey);

/* One loop, or one expression with all the regions in it. */
struct change {
    const struct unit *unit;
    const struct source_node *node;
    const char *text; /* NULL if it cannot be written */
    bool is_loop;
    const struct choice *best; /* of its regions */
    size_t memo_count;
    double gain_cycles;
    bool is_tracked;
};

/* For the choices that have a history, or markers for all. */
struct change *survey_changes(struct survey *survey, bool marks, size_t *count);

void change_apply(const struct change *change, struct candidate *candidate);

#endif
