#include "sw/optimize/memo/choose.h"

#include <math.h>

#define LEAST_SHARE 0.0001   /* of the program's cycles that a memo must save */
#define LEAST_OWN_SHARE 0.03 /* and of its region's */
#define DEEPER_MARGIN 1.02   /* by which a longer history must beat a shorter one */
#define NOTING_SLOWDOWN 0.6  /* of a loop that finds out its ranges */
#define PART_SCAN_SHARE 0.12 /* of an unchanged part's cycles, that reading its stamps takes */

/* Cycles of firmware/include/spm_memo.h. */
enum {
    CHECK_CYCLES = 20,
    COMPARE_CYCLES = 3,
    COPY_CYCLES = 2,
    HASH_CYCLES = 4,
    WAY_CYCLES = 8,
    LOCK_CYCLES = 50,
    ERRNO_CYCLES = 8,
    RANGE_CHECK_CYCLES = 60,
    RANGE_WATCH_CYCLES = 500,
    COLD_ENTRY_CYCLES = 20
};

enum {
    WARM_ENTRIES = 32,
    MOST_SPANS = 32,
    MOST_WORTH = 64,
    SUB_PAGES_A_PART = 4,
    FEWEST_PARTS = 8,
    MOST_PARTS = 256
};

/* A site's prospects. Those of the sites within it are in `covered` and `excluded`. */
struct prospect {
    const struct loop_site *site;
    struct choice *choice;
    struct prospect *parent;
    unsigned depth;  /* of the chosen history, in loop_depths */
    double covered;  /* cycles that memos within it would save, if they always hit */
    double excluded; /* the gain of the loops within it, which its copy has no memos for */
    double spared;   /* share of its runs that a memo around it makes unnecessary */
};

struct prices {
    double hit, miss;
};

static struct prices prices_of(const struct prospect *prospect, unsigned history)
{
    const struct region *region = prospect->choice->region;
    double ways = history <= 8 ? history : 4, words = region->key_words + region->value_words;
    double common = CHECK_CYCLES + (history > 8 ? HASH_CYCLES * region->key_words : 0) +
                    (history > WARM_ENTRIES ? COLD_ENTRY_CYCLES : 0) +
                    (region->effects.may_set_errno ? ERRNO_CYCLES : 0);
    double run_cycles = (double)prospect->site->cycles / (double)prospect->site->runs;

    return (struct prices){
        .hit = common + COMPARE_CYCLES * region->key_words + COPY_CYCLES * region->value_words +
               WAY_CYCLES * (ways - 1) / 2 + RANGE_CHECK_CYCLES * (double)region->range_count,
        .miss = common + WAY_CYCLES * ways + LOCK_CYCLES + COPY_CYCLES * words +
                RANGE_WATCH_CYCLES * (double)region->range_count +
                (region->noted_count ? NOTING_SLOWDOWN * run_cycles : 0),
    };
}

/* The runs that are spared would have been hits. */
static double gain_of(const struct prospect *prospect, unsigned depth, unsigned size)
{
    const struct loop_site *site = prospect->site;
    struct prices prices = prices_of(prospect, loop_depths[depth]);
    double runs = (double)site->runs, all_hits = (double)site->hits.at[depth][size][true];
    double hits = fmax(0, all_hits - prospect->spared * runs);
    double misses = fmin(runs - all_hits, (1 - prospect->spared) * runs);
    double saved = (double)site->whole_cycles.at[depth][size][true] * hits / fmax(1, all_hits) +
                   (double)site->part_cycles.at[depth][size][true] * (1 - PART_SCAN_SHARE);

    return saved * fmax(0, 1 - prospect->covered / fmax(1, (double)site->cycles)) -
           hits * prices.hit - misses * prices.miss;
}

static void choose_history(struct prospect *prospect, unsigned size, double least_gain)
{
    struct choice *choice = prospect->choice;
    const struct loop_site *site = prospect->site;
    double left = (double)site->cycles - prospect->covered;
    double best = fmax(prospect->excluded, fmax(least_gain, LEAST_OWN_SHARE * left));

    for (unsigned depth = 0; depth < LOOP_DEPTHS; depth++) {
        double gain = gain_of(prospect, depth, size);

        if (gain > best * DEEPER_MARGIN &&
            loop_depths[depth] * choice->region->range_count <= MOST_SPANS) {
            best = choice->gain_cycles = gain;
            choice->history = loop_depths[depth];
            prospect->depth = depth;
        }
    }
}

static bool is_within_loop(const struct prospect *inner, const struct prospect *outer)
{
    return inner->site->is_loop &&
           source_contains(outer->choice->region->node, inner->choice->region->node);
}

static void tell_parent(const struct prospect *prospect)
{
    const struct loop_site *site = prospect->site;
    const struct choice *choice = prospect->choice;
    struct prospect *parent = prospect->parent;
    bool is_excluded = is_within_loop(prospect, parent);

    if (is_excluded) {
        parent->excluded += choice->history ? choice->gain_cycles : prospect->excluded;
    }
    if (choice->history && !is_excluded) {
        parent->covered +=
            fmax(0, (double)site->cycles -
                        (double)site->runs * prices_of(prospect, choice->history).hit);
    } else {
        parent->covered += prospect->covered;
    }
}

/* Drops a memo that those around it have made useless, and completes the others. */
static void confirm(struct prospect *prospect, unsigned size, double least_gain)
{
    const struct prospect *parent = prospect->parent;
    const struct loop_site *site = prospect->site;
    struct choice *choice = prospect->choice;

    if (parent) {
        double hits = (double)parent->site->hits.at[parent->depth][size][true];

        prospect->spared =
            fmax(parent->spared, parent->choice->history ? hits / (double)parent->site->runs : 0);
    }
    for (; parent; parent = parent->parent) {
        choice->history =
            parent->choice->history && is_within_loop(prospect, parent) ? 0 : choice->history;
    }
    choice->gain_cycles = gain_of(prospect, prospect->depth, size);
    if (!choice->history || choice->gain_cycles < least_gain) {
        choice->history = 0;
        return;
    }

    struct prices prices = prices_of(prospect, choice->history);
    double worth = ((double)site->cycles / (double)site->runs - prices.hit) / prices.miss;
    double parts = (double)site->most_read_bytes / loop_sub_page_bytes[size] / SUB_PAGES_A_PART;

    choice->worth = (unsigned)fmin(fmax(worth, 1), MOST_WORTH);
    choice->parts =
        choice->region->has_parts ? (unsigned)fmin(fmax(parts + 2, FEWEST_PARTS), MOST_PARTS) : 0;
}

void choose_memos(struct arena *arena, const struct loop_totals *profile, uint64_t program_cycles,
                  unsigned sub_page_bytes, struct choice *choices)
{
    size_t count = profile->site_count;
    struct prospect *prospects = ARENA_NEW(arena, struct prospect, count + 1);
    double least_gain = LEAST_SHARE * (double)program_cycles;
    unsigned size = 0;

    while (size + 1 < LOOP_SUB_PAGES && loop_sub_page_bytes[size] < sub_page_bytes) {
        size++;
    }

    /* A site that always runs within another is first seen after it. */
    for (size_t index = 0; index < count; index++) {
        const struct loop_site *site = &profile->sites[index];
        struct prospect *parent = site->parent < index ? &prospects[site->parent] : NULL;

        prospects[index] =
            (struct prospect){.site = site, .choice = &choices[site->number], .parent = parent};
    }
    for (size_t index = count; index-- > 0;) {
        struct prospect *prospect = &prospects[index];

        if (prospect->site->form != FORM_UNSAFE &&
            (sub_page_bytes || prospect->site->form == FORM_SCALAR)) {
            choose_history(prospect, size, least_gain);
        }
        if (prospect->parent) {
            tell_parent(prospect);
        }
    }
    for (size_t index = 0; index < count; index++) {
        confirm(&prospects[index], size, least_gain);
    }
}
