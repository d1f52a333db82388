#include "sw/optimize/budget.h"

#include <math.h>
#include <string.h>

#define BUDGET_SECONDS 50.0
#define CHEAP_SECONDS 3.0
#define INSTRUCTIONS_A_SECOND 50e6
#define SOURCE_BYTES_A_SECOND 40e3
#define LINK_SECONDS 0.15

enum {
    STUDY_BUILDS = 4,
    LEAST_RUNS = 12 /* the budget grows to hold so many, the study's among them */
};

static double run_seconds(const struct optimizer *optimizer)
{
    double seconds = LINK_SECONDS;

    for (size_t run = 0; run < optimizer->training.count; run++) {
        seconds +=
            (double)optimizer->training.runs[run].totals.instructions / INSTRUCTIONS_A_SECOND;
    }
    return seconds;
}

/* With the largest file compiled anew. */
static double trial_seconds(const struct optimizer *optimizer)
{
    size_t largest = 0;

    for (size_t index = 0; index < optimizer->unit_count; index++) {
        size_t bytes = optimizer->units[index].file.text.length;

        largest = bytes > largest ? bytes : largest;
    }
    return run_seconds(optimizer) + (double)largest / SOURCE_BYTES_A_SECOND;
}

static double compile_seconds(const struct optimizer *optimizer, const struct plan *added)
{
    size_t bytes = 0;

    for (size_t index = 0; index < optimizer->unit_count; index++) {
        const struct user_file *file = &optimizer->units[index].file;
        bool is_edited = false;

        FOR_EACH_CANDIDATE (candidate, added) {
            for (size_t edit = 0; edit < candidate->edits.count; edit++) {
                const struct edit *change = &candidate->edits.items[edit];

                is_edited |= change->span.file == file;
                bytes += change->span.file == file ? strlen(change->text) : 0;
            }
        }
        bytes += is_edited ? file->text.length : 0;
    }
    return (double)bytes / SOURCE_BYTES_A_SECOND;
}

void budget_open(struct optimizer *optimizer)
{
    optimizer->spent_seconds = (STUDY_BUILDS + BUDGET_LAST_BUILDS) * trial_seconds(optimizer);
}

void budget_charge(struct optimizer *optimizer, const struct plan *added)
{
    optimizer->spent_seconds += run_seconds(optimizer) + compile_seconds(optimizer, added);
}

bool budget_remains(const struct optimizer *optimizer)
{
    return optimizer->spent_seconds + trial_seconds(optimizer) <
           optimizer->effort * fmax(BUDGET_SECONDS, LEAST_RUNS * run_seconds(optimizer));
}

bool budget_finds_cheap(const struct optimizer *optimizer, const struct plan *added)
{
    return compile_seconds(optimizer, added) <=
           fmax(1, optimizer->effort) * fmax(CHEAP_SECONDS, run_seconds(optimizer));
}
