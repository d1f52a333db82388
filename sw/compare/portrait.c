#include "sw/compare/portrait.h"

#include <stdlib.h>
#include <string.h>

#include "sw/cli/message.h"
#include "sw/compare/standings.h"

enum {
    MOST_SAMPLES = 1 << 19
};

struct sitting {
    struct portrait portrait;
    portrait_painter *paint;
    uint64_t access_count;
    uint64_t random;
};

/* Reservoir sampling, since a fixed step would keep time with the program's loops. */
static void on_access(void *context, const spmkit_access *access)
{
    struct sitting *sitting = context;
    uint64_t slot = sitting->access_count++;

    if (slot < MOST_SAMPLES) {
        sitting->portrait.sample_count++;
    } else {
        sitting->random = sitting->random * UINT64_C(6364136223846793005) + 1;
        slot = (sitting->random >> 16) % sitting->access_count;
    }
    if (slot < MOST_SAMPLES) {
        sitting->portrait.samples[slot] =
            (struct sample){access->cycle, access->address, access->stall_cycles != 0};
    }
}

static bool prepare(void *context, spmkit *simulation, spmkit_error *error)
{
    return spmkit_observe(simulation,
                          &(spmkit_observers){.on_access = on_access, .context = context}, error);
}

static int compare_addresses(const void *left, const void *right)
{
    uint32_t first = ((const struct sample *)left)->address;
    uint32_t second = ((const struct sample *)right)->address;

    return (first > second) - (first < second);
}

static void inspect(void *context, spmkit *simulation)
{
    struct sitting *sitting = context;
    struct portrait *portrait = &sitting->portrait;

    if (portrait->trial->end == TRIAL_EXITED && portrait->sample_count) {
        qsort(portrait->samples, portrait->sample_count, sizeof(struct sample), compare_addresses);
        sitting->paint(portrait, simulation);
    }
}

void portrait_add(struct page *page, const struct comparison *comparison,
                  const struct contest *contest, const char *variant_name, portrait_painter *paint)
{
    size_t index = 0;

    while (strcmp(comparison->variants.items[index].name, variant_name) != 0) {
        index++;
    }
    const struct result *result = &contest->results[contest->results[index].source];
    if (!result_counts(result)) {
        return;
    }

    struct trial trial;
    struct sitting sitting = {
        .portrait = {page, variant_name, &trial,
                     allocated(calloc(MOST_SAMPLES, sizeof(struct sample))), 0},
        .paint = paint,
    };

    trial = (struct trial){
        .config = result->trial.config,
        .options = result->trial.options,
        .max_cycles = result->trial.max_cycles,
        .prepare = prepare,
        .inspect = inspect,
        .context = &sitting,
    };
    trial.options.engine = "model";
    trial.options.host.transcript = allocated(spmkit_transcript_create(&trial.cause));
    trial_run(&trial);
    spmkit_transcript_destroy(trial.options.host.transcript);
    free(sitting.portrait.samples);
}
