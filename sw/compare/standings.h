/* A finished comparison as its reports show it: one entrant for each variant, except that the
 * candidates make a single "best cache". */
#ifndef SW_COMPARE_STANDINGS_H
#define SW_COMPARE_STANDINGS_H

#include "sw/compare/comparison.h"

struct entrant {
    const char *name;
    enum role role;
    size_t variant;                /* for the best cache, its first candidate */
    const struct entrant *control; /* of a scheme */
};

struct standings {
    const struct comparison *comparison;
    struct entrant entrants[MAX_VARIANTS];
    size_t count;
    const struct entrant *cache;
    const struct entrant *best_cache; /* or NULL */
};

#define FOR_EACH_ENTRANT(entrant, standings)                                                       \
    for (const struct entrant *(entrant) = (standings)->entrants;                                  \
         (entrant) < (standings)->entrants + (standings)->count; (entrant)++)

enum measure {
    MEASURE_CYCLES,
    MEASURE_REGION_CYCLES,
    MEASURE_OFFCHIP_BYTES,
    MEASURE_ENERGY
};

void standings_init(struct standings *standings, const struct comparison *comparison);

const struct variant *standings_variant(const struct standings *standings,
                                        const struct contest *contest,
                                        const struct entrant *entrant);
const struct result *standings_result(const struct standings *standings,
                                      const struct contest *contest, const struct entrant *entrant);

/* Whether the run finished, with the reference's results. No other run's figures count. */
bool result_counts(const struct result *result);

/* Whether every entrant's run counts, and no candidate differed. */
bool standings_agree(const struct standings *standings, const struct contest *contest);

/* The measure of `top` over that of `bottom`: in one contest, or with NULL the geometric mean over
 * all. It is not a number if either is NULL, or one of the runs does not count. */
double standings_ratio(const struct standings *standings, const struct contest *contest,
                       enum measure measure, const struct entrant *top,
                       const struct entrant *bottom);

/* How many times as fast as `other` the entrant is, over whole programs. */
double standings_speedup(const struct standings *standings, const struct contest *contest,
                         const struct entrant *entrant, const struct entrant *other);

#endif
