/* The `markov` pass: the loops of the Markov paper, and the choice among its schemes.
 *
 * One countdown divides a loop into its training part and its tiles. The body stays as it is, so
 * jumps out of it, zero trips and a ragged last tile need no care. */
#include <inttypes.h>
#include <stdlib.h>

#include "sw/optimize/irregular/passes.h"
#include "sw/optimize/irregular/target.h"
#include "sw/simulate/config.h"

enum {
    SCHEME_GROUP = 1,
    MOST_ADDRESSES = 4,
    MOST_TRAINING_ITERATIONS = 1024,
    TRAINING_SHARE = 16 /* the training part is at most one in so many iterations */
};

static const struct scheme {
    int number, threshold_percent, fanout;
} schemes[] = {{1, 50, 1}, {2, 50, 1}, {3, 50, 2}, {4, 30, 1}, {2, 25, 1}, {3, 50, 3}, {4, 60, 1}};

/* In prefetch distances. */
static const uint64_t tile_lengths[] = {4, 1, 16};

static void select_scheme(struct candidate *candidate, const char *condition,
                          const struct scheme *scheme)
{
    strings_add(&candidate->runtime, "lib/markov.c");
    text_add(&candidate->startup,
             "bool spm_markov_select(unsigned, uint32_t, uint32_t);\n"
             "%sspm_markov_select(%d, %d, %d);\n",
             condition, scheme->number, scheme->threshold_percent, scheme->fanout);
}

static void propose_schemes(struct optimizer *optimizer, uint64_t expected_cycles)
{
    for (size_t index = 0; index < sizeof schemes / sizeof *schemes; index++) {
        const struct scheme *scheme = &schemes[index];
        char *parameter =
            scheme->number == 3
                ? string_format(", with a fan-out of %d", scheme->fanout)
                : string_format(", with a threshold of %d%%", scheme->threshold_percent);
        struct candidate *candidate =
            optimizer_propose(optimizer, (struct site){0}, "predict with A%d%s", scheme->number,
                              index ? parameter : "");

        candidate->group = SCHEME_GROUP;
        candidate->expected_cycles = expected_cycles;
        select_scheme(candidate, "", scheme);
        free(parameter);
    }
}

static void propose_loop(struct study *study, struct targets targets, unsigned group,
                         uint64_t tile_length)
{
    struct optimizer *optimizer = study->walk.census->optimizer;
    const struct region *region = study->region;
    uint64_t latency = config_value(optimizer_subject(optimizer)->config, "memory.latency");
    uint64_t distance = latency / region->iteration_cycles + 1;
    uint64_t training = region->iterations / TRAINING_SHARE + 1;
    struct substitution *later =
        substitution_counted(study, formula_constant(study->formulas, distance, false));
    struct snippet code = snippet_for(study, "markov");

    training = training < MOST_TRAINING_ITERATIONS ? training : MOST_TRAINING_ITERATIONS;
    snippet_statement(&code, "%sloop.spm_left = %" PRIu64 ";", code.prefix, tile_length * distance);
    snippet_statement(&code, "SPM_HINT_TILE_BEGIN();");
    for (size_t index = 0; index < targets.count; index++) {
        const struct formula *now = targets.items[index].reference->address;
        const struct formula *ahead =
            targets.items[index].level == 1 ? substitute(later, now) : NULL;

        snippet_statement(&code, "spm_hint_markov(%s);", snippet_value(&code, ahead ? ahead : now));
    }
    snippet_statement(&code, "SPM_HINT_TILE_END();");

    struct candidate *candidate = optimizer_propose(
        optimizer, node_site(region->node),
        "train for %" PRIu64 " iteration%s, then prefetch next() of %s in tiles of %" PRIu64
        ", at a distance of %" PRIu64,
        training, training == 1 ? "" : "s", targets_spelling(study, targets),
        tile_length * distance, distance);
    const char *line = snippet_new_line(&code);
    candidate->group = group;
    candidate->expected_cycles = targets_stalls(study, targets) / 4;
    snippet_support(region, candidate);
    select_scheme(candidate, "if (!spm_read(SPM_REG_MARKOV_SCHEME)) ", schemes);
    edit_prelude(&candidate->edits, &region->unit->file, "static spm_u32 %ssaved = %" PRIu64 ";",
                 code.prefix, training + 1);
    region_edit_entry(region, &candidate->edits,
                      arena_format(study->arena, "%sSPM_HINT_COUNTDOWN(%sloop, %ssaved);", line,
                                   code.prefix, code.prefix));
    region_edit_body(region, &candidate->edits,
                     arena_format(study->arena, "%sif (--%sloop.spm_left == 0)%s", line,
                                  code.prefix, snippet_finish(&code)));
}

static void propose_loops(struct optimizer *optimizer)
{
    const struct census *census = optimizer_census(optimizer);

    for (size_t number = 0; number < census->region_count; number++) {
        const struct region *region = &census->regions[number];

        if (!source_is_loop(region->node)) {
            continue;
        }

        struct study *study =
            study_create(census, region, (struct sight){.reach = 1, .expects_change = true});
        struct targets targets = targets_find(study);
        targets.count = targets.count < MOST_ADDRESSES ? targets.count : MOST_ADDRESSES;
        if (targets.count && region->obstacle) {
            optimizer_decline(optimizer, node_site(region->node), "%s: %s",
                              targets_spelling(study, targets), region->obstacle);
        }
        for (size_t index = 0; targets.count && !region->obstacle &&
                               index < sizeof tile_lengths / sizeof *tile_lengths;
             index++) {
            propose_loop(study, targets, SCHEME_GROUP + 1 + (unsigned)number, tile_lengths[index]);
        }
        study_destroy(study);
    }
}

void markov_propose(struct optimizer *optimizer)
{
    const struct subject *subject = optimizer_subject(optimizer);

    if (!config_value(subject->config, "markov.rows") && !subject->forced) {
        optimizer_decline(optimizer, (struct site){0},
                          "this configuration has no Markov table; --config a1 has one");
        return;
    }
    propose_loops(optimizer);

    if (subject->forced && config_value(subject->config, "markov.scheme")) {
        return;
    }

    /* A table that does not follow the core does nothing until a loop asks it. */
    propose_schemes(optimizer, config_value(subject->config, "markov.follow")
                                   ? subject->stall_cycles
                                   : subject->cycles / 400);
}
