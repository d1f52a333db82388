/* The `ahead` pass: offers pipelines of several shapes for each region. */
#include "sw/optimize/irregular/passes.h"
#include "sw/optimize/irregular/pipeline.h"

#define LEAST_GAIN 0.004

enum {
    ALL = 100,
    MOST_ALTERNATIVES = 8
};

struct recipe {
    int reach;
    bool expects_change;
    struct pipeline_shape shape;
};

/* The likeliest first. One that gives the same code as an earlier one is left out. */
static const struct recipe recipes[] = {
    {3, true, {2, ALL, 1, true}},   {3, true, {0, ALL, 1, false}},  {1, true, {1, 1, 1, false}},
    {1, true, {2, 2, 1, true}},     {5, false, {1, ALL, 1, false}}, {3, true, {3, ALL, 1, true}},
    {3, true, {2, ALL, 0.5, true}}, {3, true, {2, ALL, 2, true}},   {3, true, {4, ALL, 1, true}},
    {3, true, {1, ALL, 1, false}},  {2, true, {0, ALL, 1, false}},  {1, true, {0, ALL, 1, false}},
};

static void propose(struct optimizer *optimizer, struct pipeline *pipeline, unsigned group,
                    uint64_t stalls)
{
    const struct region *region = pipeline->study->region;
    int ahead = pipeline->stages * pipeline->distance;
    struct candidate *candidate =
        optimizer_propose(optimizer, node_site(region->node), "prefetch %s, %s",
                          targets_spelling(pipeline->study, pipeline->fetched),
                          ahead ? arena_format(pipeline->study->arena, "up to %d iteration%s ahead",
                                               ahead, ahead == 1 ? "" : "s")
                                : "breadth first");

    candidate->group = group;
    candidate->expected_cycles = stalls / 2;
    candidate->least_gain = LEAST_GAIN;
    snippet_support(region, candidate);
    if (pipeline->declarations.length) {
        region_edit_entry(region, &candidate->edits, pipeline->declarations.bytes);
    }
    region_edit_body(region, &candidate->edits, pipeline->statements.bytes);
}

static void propose_for(struct optimizer *optimizer, const struct census *census, size_t number)
{
    const struct subject *subject = optimizer_subject(optimizer);
    const struct region *region = &census->regions[number];
    size_t recipe_count = sizeof recipes / sizeof *recipes;
    struct strings known = {0};
    bool is_irregular = false;

    for (size_t index = 0; index < recipe_count && known.count < MOST_ALTERNATIVES; index++) {
        /* A forced build takes each region's first alternative, so let that vary. */
        const struct recipe *recipe =
            &recipes[(index + (subject->forced ? number : 0)) % recipe_count];
        struct study *study = study_create(census, region, recipe->reach, recipe->expects_change);
        struct pipeline pipeline = pipeline_build(study, recipe->shape);
        uint64_t stalls = targets_stalls(study, pipeline.fetched);
        bool pays = subject->forced || (double)stalls > LEAST_GAIN * (double)subject->cycles;

        is_irregular |= pipeline.fetched.count > 0;
        if (pipeline.fetched.count && pays && !region->obstacle &&
            !strings_have(&known, pipeline.statements.bytes)) {
            strings_add(&known, "%s", pipeline.statements.bytes);
            propose(optimizer, &pipeline, (unsigned)number + 1, stalls);
        }
        text_free(&pipeline.declarations);
        text_free(&pipeline.statements);
        study_destroy(study);
        if ((subject->forced && known.count) ||
            (!pipeline.targets.count && recipe->reach >= recipes->reach)) {
            break;
        }
    }
    if (is_irregular && region->obstacle) {
        optimizer_decline(optimizer, node_site(region->node), "%s", region->obstacle);
    }
    strings_free(&known);
}

void ahead_propose(struct optimizer *optimizer)
{
    const struct census *census = optimizer_census(optimizer);

    for (size_t number = 0; number < census->region_count; number++) {
        propose_for(optimizer, census, number);
    }
}
