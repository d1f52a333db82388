/* A set of candidates that go into one build, and the files that follow from it. */
#ifndef SW_OPTIMIZE_PLAN_H
#define SW_OPTIMIZE_PLAN_H

#include "sw/optimize/pass.h"

#define PLAN_SCRIPT "spm_fit.ld"
#define PLAN_DATA_SECTION ".spm_direct_data"
#define PLAN_IMAGE_SYMBOL "spm_fit_image"

/* All zero is the unchanged program. */
struct plan {
    const struct candidate **candidates;
    size_t count;
};

#define FOR_EACH_CANDIDATE(name, plan)                                                             \
    for (const struct candidate *const *name##_at = (plan)->candidates, *(name);                   \
         name##_at && name##_at < (plan)->candidates + (plan)->count && ((name) = *name##_at);     \
         name##_at++)

struct plan plan_copy(const struct plan *plan);
void plan_free(struct plan *plan);
void plan_add(struct plan *plan, const struct candidate *candidate);
void plan_remove(struct plan *plan, const struct candidate *candidate);
bool plan_has(const struct plan *plan, const struct candidate *candidate);

/* For the whole run, and with the largest buffer on top. */
uint32_t plan_kept_bytes(const struct plan *plan);
uint32_t plan_direct_bytes(const struct plan *plan);

/* All the parts of the plan's candidates as one, with the start-up code and the linker fragment
 * among its files. `image_bytes` is the room for the initial values of data in the direct ways. */
struct candidate plan_merge(const struct plan *plan, const struct subject *subject,
                            uint32_t image_bytes);

bool candidates_are_alternatives(const struct candidate *left, const struct candidate *right);

bool candidates_exclude_each_other(const struct candidate *left, const struct candidate *right);
uint32_t candidate_direct_need(const struct candidate *candidate);

/* Whether it moves data that does not start as zeros. */
bool candidate_moves_values(const struct candidate *candidate);

void candidate_clear(struct candidate *candidate);

bool generated_file_is_source(const struct generated_file *file);

#endif
