#include "sw/compare/standings.h"

#include <math.h>

#include "sw/energy/energy.h"
#include "sw/report/figures.h"

void standings_init(struct standings *standings, const struct comparison *comparison)
{
    *standings = (struct standings){.comparison = comparison, .cache = standings->entrants};

    for (size_t index = 0; index < comparison->variants.count; index++) {
        const struct variant *variant = &comparison->variants.items[index];
        struct entrant *entrant = &standings->entrants[standings->count];

        if (variant->role == ROLE_CANDIDATE && standings->best_cache) {
            continue;
        }
        *entrant = (struct entrant){.name = variant->name, .role = variant->role, .variant = index};
        standings->count++;

        /* Controls come before the candidates, so they have the same index in both lists. */
        if (variant->role == ROLE_SCHEME) {
            entrant->control = &standings->entrants[variant->control];
        } else if (variant->role == ROLE_CANDIDATE) {
            entrant->name = "best cache";
            standings->best_cache = entrant;
        }
    }
}

bool result_counts(const struct result *result)
{
    return result->trial.end == TRIAL_EXITED && !result->differs;
}

static const struct result *result_of(const struct contest *contest, size_t variant)
{
    return &contest->results[contest->results[variant].source];
}

/* While a candidate is unaccounted for there is no best, and that candidate stands for it. */
static size_t best_candidate(const struct variants *variants, const struct contest *contest,
                             size_t first)
{
    size_t best = first;
    uint64_t fewest_cycles = UINT64_MAX;

    for (size_t index = first; variants->items[index].role == ROLE_CANDIDATE; index++) {
        const struct result *result = result_of(contest, index);

        if (result->trial.end == TRIAL_OUTRUN || result->trial.end == TRIAL_CYCLE_LIMIT) {
            continue;
        }
        if (!result_counts(result)) {
            return index;
        }
        if (result->trial.statistics.whole.cycles < fewest_cycles) {
            fewest_cycles = result->trial.statistics.whole.cycles;
            best = index;
        }
    }
    return best;
}

static size_t variant_index(const struct standings *standings, const struct contest *contest,
                            const struct entrant *entrant)
{
    return entrant->role == ROLE_CANDIDATE
               ? best_candidate(&standings->comparison->variants, contest, entrant->variant)
               : entrant->variant;
}

const struct variant *standings_variant(const struct standings *standings,
                                        const struct contest *contest,
                                        const struct entrant *entrant)
{
    return &standings->comparison->variants.items[variant_index(standings, contest, entrant)];
}

const struct result *standings_result(const struct standings *standings,
                                      const struct contest *contest, const struct entrant *entrant)
{
    return result_of(contest, variant_index(standings, contest, entrant));
}

bool standings_agree(const struct standings *standings, const struct contest *contest)
{
    for (size_t index = 0; index < standings->count; index++) {
        if (!result_counts(standings_result(standings, contest, &standings->entrants[index]))) {
            return false;
        }
    }
    return true;
}

static double measured(const struct result *result, enum measure measure)
{
    const spmkit_statistics *statistics = &result->trial.statistics;

    if (!result_counts(result)) {
        return NAN;
    }
    switch (measure) {
    case MEASURE_CYCLES:
        return (double)statistics->whole.cycles;
    case MEASURE_REGION_CYCLES:
        return statistics->has_region ? (double)statistics->region.cycles : NAN;
    case MEASURE_OFFCHIP_BYTES:
        return (double)offchip_bytes(&statistics->whole);
    case MEASURE_ENERGY:
        return energy_of_run(result->trial.config, &statistics->whole).total_pj;
    }
    return NAN;
}

double standings_ratio(const struct standings *standings, const struct contest *contest,
                       enum measure measure, const struct entrant *top,
                       const struct entrant *bottom)
{
    const struct contest *first = contest ? contest : standings->comparison->contests;
    size_t count = contest ? 1 : standings->comparison->contest_count;
    double product = 1;

    if (!top || !bottom) {
        return NAN;
    }
    for (contest = first; contest < first + count; contest++) {
        product *= pow(measured(standings_result(standings, contest, top), measure) /
                           measured(standings_result(standings, contest, bottom), measure),
                       1.0 / (double)count);
    }
    return product;
}

double standings_speedup(const struct standings *standings, const struct contest *contest,
                         const struct entrant *entrant, const struct entrant *other)
{
    return standings_ratio(standings, contest, MEASURE_CYCLES, other, entrant);
}
