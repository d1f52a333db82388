/* The `gather` pass: sets the gather descriptors for the time of a loop. It takes the outermost
 * loop that knows the range of the indices, such as the loop over a compressed matrix's rows. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "sw/optimize/irregular/indexed.h"
#include "sw/optimize/irregular/passes.h"
#include "sw/simulate/config.h"

enum {
    DESCRIPTORS = 4,
    REACH = 2
};

static void propose(struct study *study, struct indexed_set set, unsigned group)
{
    const struct region *region = study->region;
    struct optimizer *optimizer = study->walk.census->optimizer;
    struct snippet code = snippet_for(study, "gather");
    struct text names = {0};
    uint64_t stalls = 0;

    for (size_t index = 0; index < set.count; index++) {
        const struct indexed *indexed = &set.items[index];
        const char *first = snippet_value(&code, indexed->first);
        const char *end = snippet_value(&code, indexed->end);

        snippet_statement(
            &code, "%sheld |= spm_hint_gather(%s, %s, %d, %s, %" PRIu32 ", %" PRIu32 ");",
            code.prefix, first, end, indexed->index_bytes,
            snippet_value(&code, indexed->entry_base), indexed->stride_bytes, indexed->bytes);
        const char *name = study_spelling(study, indexed->references[0]->node);
        if (!strstr(text_string(&names), name)) {
            text_add(&names, "%s%s", index ? ", " : "", name);
        }
        stalls += indexed_stalls(study, indexed);
    }

    struct candidate *candidate =
        optimizer_propose(optimizer, node_site(region->node), "gather %s", names.bytes);
    candidate->group = group;
    candidate->expected_cycles = stalls;
    snippet_support(region, candidate);
    strings_add(&candidate->runtime, "lib/hint_gather.c");
    strings_add(&candidate->runtime, "lib/gather.c");
    region_edit_entry(region, &candidate->edits,
                      arena_format(study->arena, "%sSPM_HINT_DESCRIPTORS(%sheld);%s",
                                   snippet_new_line(&code), code.prefix, snippet_finish(&code)));
    text_free(&names);
}

void gather_propose(struct optimizer *optimizer)
{
    struct claims claims = {0};

    if (!config_value(optimizer_subject(optimizer)->config, "predictor.gather")) {
        optimizer_decline(optimizer, (struct site){0}, "this configuration has no index gather");
        return;
    }

    const struct census *census = optimizer_census(optimizer);
    for (size_t number = 0; number < census->region_count; number++) {
        if (!source_is_loop(census->regions[number].node)) {
            continue;
        }

        struct study *study = study_create(census, &census->regions[number],
                                           (struct sight){.reach = REACH, .expects_change = true});
        struct indexed_set found = indexed_find(study, &claims);
        struct indexed_set usable = {found.items, 0};
        for (size_t index = 0; index < found.count && usable.count < DESCRIPTORS; index++) {
            if (indexed_check(study, &found.items[index])) {
                indexed_claim(&found.items[index], &claims);
                usable.items[usable.count++] = found.items[index];
            }
        }
        for (; usable.count; usable.count /= 2) {
            propose(study, usable, (unsigned)number + 1);
        }
        study_destroy(study);
    }
    free(claims.nodes);
}
