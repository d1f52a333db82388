#include "sw/compare/tables.h"

#include <string.h>

#include "sw/energy/energy.h"
#include "sw/report/figures.h"
#include "sw/report/format.h"
#include "sw/simulate/config.h"

static void add_headings(struct table *table, const char *const *headings)
{
    table_row(table, "");
    for (; *headings; headings++) {
        table_cell(table, *headings);
    }
}

static struct cell block_size(const spmkit_config *config)
{
    return config_value(config, "spm.ideal") ? (struct cell){"-"}
                                             : format_size(config_value(config, "spm.block"));
}

static const char *why_not_counted(const struct result *result)
{
    switch (result->trial.end) {
    case TRIAL_EXITED:
        return "differs";
    case TRIAL_CYCLE_LIMIT:
        return "over limit";
    case TRIAL_NOT_STARTED:
        return "not run";
    default:
        return trial_end_name(result->trial.end);
    }
}

struct table time_table(const struct standings *standings, const struct contest *contest)
{
    static const char *const headings[] = {"block",  "cycles",   "speedup",  "vs demand",
                                           "stalls", "training", "prefetch", NULL};
    bool has_region = contest_reference(standings->comparison, contest)->statistics.has_region;
    struct table table = {0};

    add_headings(&table, headings);
    table_cell(&table, has_region ? "region" : "");
    FOR_EACH_ENTRANT (entrant, standings) {
        const struct result *result = standings_result(standings, contest, entrant);
        const spmkit_totals *totals = &result->trial.statistics.whole;
        double speedup = standings_speedup(standings, contest, entrant, standings->cache);
        double own_speedup = standings_speedup(standings, contest, entrant, entrant->control);
        double region_speedup =
            standings_ratio(standings, contest, MEASURE_REGION_CYCLES, standings->cache, entrant);

        table_row(&table, entrant->name);
        table_cell(&table, block_size(result->trial.config).text);
        if (!result_counts(result)) {
            table_cell(&table, why_not_counted(result));
            continue;
        }
        table_cell(&table, format_count(totals->cycles).text);
        table_cell(&table, format_ratio(speedup).text);
        table_cell(&table, format_ratio(own_speedup).text);
        table_cell(&table, format_percent(ratio(totals->stall_cycles, totals->cycles)).text);
        table_cell(&table, format_percent(ratio(totals->training_cycles, totals->cycles)).text);
        table_cell(&table, format_percent(ratio(totals->prefetch_cycles, totals->cycles)).text);
        table_cell(&table, has_region ? format_ratio(region_speedup).text : "");
    }
    return table;
}

struct table traffic_table(const struct standings *standings, const struct contest *contest)
{
    static const char *const headings[] = {"hits",   "prefetches", "useful",    "late", "off-chip",
                                           "energy", "tags",       "predictor", NULL};
    struct table table = {0};

    add_headings(&table, headings);
    FOR_EACH_ENTRANT (entrant, standings) {
        const struct result *result = standings_result(standings, contest, entrant);
        const spmkit_totals *totals = &result->trial.statistics.whole;
        spmkit_storage storage = spmkit_config_storage(result->trial.config);
        uint64_t issued = spmkit_counter(totals, "prefetches_issued");
        uint64_t useful = spmkit_counter(totals, "prefetches_useful");
        uint64_t late = spmkit_counter(totals, "prefetches_late");

        if (!result_counts(result) || entrant->role == ROLE_IDEAL) {
            continue;
        }
        table_row(&table, entrant->name);
        table_cell(&table, format_percent(hit_rate(totals)).text);
        table_cell(&table, format_count(issued).text);
        table_cell(&table, format_percent(ratio(useful, issued)).text);
        table_cell(&table, format_percent(ratio(late, issued)).text);
        table_cell(&table, format_size(offchip_bytes(totals)).text);
        table_cell(&table,
                   format_energy(energy_of_run(result->trial.config, totals).total_pj).text);
        table_cell(&table, format_size(storage.tag_bytes).text);
        table_cell(&table, format_size(storage.predictor_bytes).text);
    }
    return table;
}

static struct cell program_name(const char *path)
{
    struct cell name;
    const char *file = basename(path);
    const char *dot = strrchr(file, '.');

    snprintf(name.text, sizeof name.text, "%.*s", (int)(dot ? dot - file : INT16_MAX), file);
    return name;
}

/* A row of means, each of the entrant over the cache, or the other way round if `inverse`. */
static void add_means(struct table *table, const struct standings *standings, const char *title,
                      enum measure measure, bool inverse)
{
    table_row(table, title);
    FOR_EACH_ENTRANT (entrant, standings) {
        double mean = standings_ratio(standings, NULL, measure, entrant, standings->cache);

        table_cell(table, format_ratio(inverse ? 1 / mean : mean).text);
    }
}

static void add_storage(struct table *table, const struct standings *standings, bool of_tags)
{
    table_row(table, of_tags ? "tags" : "predictor");
    FOR_EACH_ENTRANT (entrant, standings) {
        const struct variant *variant = &standings->comparison->variants.items[entrant->variant];
        spmkit_storage storage = spmkit_config_storage(variant->config);
        struct cell size = format_size(of_tags ? storage.tag_bytes : storage.predictor_bytes);

        table_cell(table, entrant == standings->best_cache ? "-" : size.text);
    }
}

struct table summary_table(const struct standings *standings)
{
    const struct comparison *comparison = standings->comparison;
    struct table table = {0};

    table_row(&table, "speedup");
    FOR_EACH_ENTRANT (entrant, standings) {
        table_cell(&table, entrant->role == ROLE_CONTROL ? "demand" : entrant->name);
    }
    table_row(&table, "block");
    FOR_EACH_ENTRANT (entrant, standings) {
        struct cell size = block_size(comparison->variants.items[entrant->variant].config);

        table_cell(&table, entrant == standings->best_cache ? "-" : size.text);
    }
    table_row(&table, "");
    for (size_t program = 0; program < comparison->contest_count; program++) {
        const struct contest *contest = &comparison->contests[program];

        table_row(&table, program_name(contest->program).text);
        FOR_EACH_ENTRANT (entrant, standings) {
            double speedup = standings_speedup(standings, contest, entrant, standings->cache);

            table_cell(&table, format_ratio(speedup).text);
        }
    }
    table_row(&table, "");
    add_means(&table, standings, "geometric mean", MEASURE_CYCLES, true);
    table_row(&table, "  vs demand");
    FOR_EACH_ENTRANT (entrant, standings) {
        table_cell(
            &table,
            format_ratio(standings_speedup(standings, NULL, entrant, entrant->control)).text);
    }
    add_means(&table, standings, "  in regions", MEASURE_REGION_CYCLES, true);
    add_means(&table, standings, "off-chip bytes", MEASURE_OFFCHIP_BYTES, false);
    add_means(&table, standings, "energy", MEASURE_ENERGY, false);
    add_storage(&table, standings, true);
    add_storage(&table, standings, false);
    return table;
}

struct table best_cache_table(const struct standings *standings)
{
    static const char *const headings[] = {"block", "best cache with", "tags", "predictor", NULL};
    const struct comparison *comparison = standings->comparison;
    struct table table = {0};

    add_headings(&table, headings);
    for (size_t program = 0; program < comparison->contest_count; program++) {
        const struct contest *contest = &comparison->contests[program];
        const struct variant *best = standings_variant(standings, contest, standings->best_cache);
        spmkit_storage storage = spmkit_config_storage(best->config);

        table_row(&table, program_name(contest->program).text);
        if (result_counts(standings_result(standings, contest, standings->best_cache))) {
            table_cell(&table, block_size(best->config).text);
            table_cell(&table, best->name);
            table_cell(&table, format_size(storage.tag_bytes).text);
            table_cell(&table, format_size(storage.predictor_bytes).text);
        }
    }
    return table;
}
