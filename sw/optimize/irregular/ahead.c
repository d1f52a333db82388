/* The `ahead` pass: offers pipelines of a few shapes for each region, and then the shapes next to
 * the one that wins. */
#include <stdlib.h>
#include <string.h>

#include "sw/cli/message.h"
#include "sw/optimize/irregular/passes.h"
#include "sw/optimize/irregular/pipeline.h"

#define LEAST_GAIN 0.004
#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

enum {
    ALL = PIPELINE_MOST_STAGES,
    MOST_FIRST_ALTERNATIVES = 6,
    MOST_RECOMPUTED_STAGES = 4 /* the code for that grows with their square */
};

/* Each sees further than the one before. */
static const struct sight sights[] = {{.reach = 1},
                                      {.reach = 2, .coverage = 0.5},
                                      {.reach = 3, .coverage = 0.8},
                                      {.reach = 3, .coverage = 0.95},
                                      {.reach = 5, .coverage = 0.99}};

struct recipe {
    size_t sight;
    bool expects_change;
    struct pipeline_shape shape;
};

/* The likeliest first. */
static const struct recipe recipes[] = {
    {2, true, {ALL, ALL, 1, true}}, {2, true, {2, ALL, 1, true}},   {2, true, {0, ALL, 1, false}},
    {0, true, {1, 1, 1, false}},    {0, true, {2, 2, 1, true}},     {3, false, {1, ALL, 1, false}},
    {1, true, {ALL, ALL, 1, true}}, {2, true, {2, ALL, 0.5, true}}, {2, true, {2, ALL, 2, true}},
};

/* The code of all that has been offered for a region. */
struct offers {
    size_t region_number;
    const char **codes;
    size_t count;
    bool is_irregular;
};

/* A candidate's context. Its recipe may ask for more than the `most_levels` that it got. */
struct offer {
    struct offers *offers;
    struct recipe recipe;
    int most_levels;
    uint64_t stalls;
};

static void refine(struct optimizer *optimizer, const void *context);

static struct candidate *propose(struct optimizer *optimizer, struct pipeline *pipeline,
                                 struct offer offer)
{
    const struct region *region = pipeline->study->region;
    int ahead = pipeline->stages * pipeline->distance;
    struct candidate *candidate =
        optimizer_propose(optimizer, node_site(region->node), "prefetch %s, %s",
                          targets_spelling(pipeline->study, pipeline->fetched),
                          ahead ? arena_format(pipeline->study->arena, "up to %d iteration%s ahead",
                                               ahead, ahead == 1 ? "" : "s")
                                : "breadth first");

    candidate->group = (unsigned)offer.offers->region_number + 1;
    candidate->expected_cycles = offer.stalls / 2;
    candidate->least_gain = LEAST_GAIN;
    candidate->hides_stalls = true;
    candidate->refine = refine;
    candidate->context = memcpy(allocated(malloc(sizeof offer)), &offer, sizeof offer);
    snippet_support(region, candidate);
    if (pipeline->declarations.length) {
        region_edit_entry(region, &candidate->edits, pipeline->declarations.bytes);
    }
    region_edit_body(region, &candidate->edits, pipeline->statements.bytes);
    return candidate;
}

static bool note_if_new(const struct census *census, struct offers *offers, const char *code)
{
    for (size_t index = 0; index < offers->count; index++) {
        if (strcmp(offers->codes[index], code) == 0) {
            return false;
        }
    }
    ARENA_APPEND(census->arena, offers->codes, offers->count,
                 arena_format(census->arena, "%s", code));
    return true;
}

/* Returns NULL if the recipe gives nothing new that could pay. */
static struct candidate *offer_recipe(struct optimizer *optimizer, struct offers *offers,
                                      struct recipe recipe)
{
    const struct subject *subject = optimizer_subject(optimizer);
    const struct census *census = optimizer_census(optimizer);
    const struct region *region = &census->regions[offers->region_number];
    struct sight sight = sights[recipe.sight];
    struct candidate *candidate = NULL;

    sight.expects_change = recipe.expects_change;

    struct study *study = study_create(census, region, sight);
    struct pipeline pipeline = pipeline_build(study, recipe.shape);
    uint64_t stalls = targets_stalls(study, pipeline.fetched);
    bool pays = subject->forced || (double)stalls > LEAST_GAIN * (double)subject->cycles;

    offers->is_irregular |= pipeline.fetched.count > 0;
    if (pipeline.fetched.count && pays && !region->obstacle &&
        note_if_new(census, offers, pipeline.statements.bytes)) {
        int levels = pipeline.targets.items[pipeline.targets.count - 1].level;

        candidate = propose(optimizer, &pipeline, (struct offer){offers, recipe, levels, stalls});
    }
    text_free(&pipeline.declarations);
    text_free(&pipeline.statements);
    study_destroy(study);
    return candidate;
}

static void refine(struct optimizer *optimizer, const void *context)
{
    const struct offer *offer = context;
    struct recipe best = offer->recipe;
    struct recipe near[] = {best, best, best, best, best, best, best, best, best, best};
    int levels = offer->most_levels;
    int stages = best.shape.stages < levels ? best.shape.stages : levels;
    int step = 1 + levels / 8;

    near[0].sight += best.sight + 1 < COUNT_OF(sights);
    near[1].sight -= best.sight > 0;
    near[2].shape.stages = stages + step < levels ? stages + step : ALL;
    near[3].shape.stages = stages > step ? stages - step : 0;
    near[4].shape.levels = levels - step;
    near[5].shape.levels = levels + step < ALL ? levels + step : ALL;
    near[6].shape.distance_factor *= 2;
    near[7].shape.distance_factor /= 2;
    near[8].shape.hands_on ^= stages <= MOST_RECOMPUTED_STAGES;
    near[9].expects_change ^= true;
    for (size_t index = 0; index < COUNT_OF(near); index++) {
        struct candidate *candidate = offer_recipe(optimizer, offer->offers, near[index]);

        if (candidate) {
            candidate->expected_cycles = offer->stalls / 4;
        }
    }
}

static void propose_for(struct optimizer *optimizer, const struct census *census, size_t number)
{
    const struct region *region = &census->regions[number];
    bool is_forced = optimizer_subject(optimizer)->forced;
    struct offers *offers = ARENA_NEW(census->arena, struct offers, 1);

    offers->region_number = number;
    for (size_t index = 0;
         index < COUNT_OF(recipes) && offers->count < (is_forced ? 1 : MOST_FIRST_ALTERNATIVES);
         index++) {
        /* A forced build takes each region's first alternative, so let that vary. */
        const struct recipe *recipe =
            &recipes[(index + (is_forced ? number : 0)) % COUNT_OF(recipes)];

        offer_recipe(optimizer, offers, *recipe);
        if (!offers->is_irregular && recipe == recipes) {
            break;
        }
    }
    if (offers->is_irregular && region->obstacle) {
        optimizer_decline(optimizer, node_site(region->node), "%s", region->obstacle);
    }
}

void ahead_propose(struct optimizer *optimizer)
{
    const struct census *census = optimizer_census(optimizer);

    for (size_t number = 0; number < census->region_count; number++) {
        propose_for(optimizer, census, number);
    }
}
