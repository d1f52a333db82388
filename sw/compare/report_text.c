#include <math.h>

#include "sw/compare/report.h"
#include "sw/compare/tables.h"
#include "sw/report/figures.h"
#include "sw/report/format.h"
#include "sw/simulate/config.h"

static void print_winner(const struct standings *standings, FILE *file)
{
    const struct entrant *winner = NULL;
    double speedup = 0;

    FOR_EACH_ENTRANT (entrant, standings) {
        double own = standings_speedup(standings, NULL, entrant, standings->cache);

        if (entrant->role == ROLE_SCHEME && own > speedup) {
            winner = entrant;
            speedup = own;
        }
    }
    if (!winner) {
        return;
    }
    fprintf(file, "The fastest scheme is %s, with %s %s cycles than the plain cache.\n",
            winner->name, format_percent(fabs(1 - 1 / speedup)).text,
            speedup >= 1 ? "fewer" : "more");
    fprintf(file, "It runs at %s the speed of its demand-only control",
            format_ratio(standings_speedup(standings, NULL, winner, winner->control)).text);
    if (standings->best_cache) {
        fprintf(
            file, ", and %s that of the best cache",
            format_ratio(standings_speedup(standings, NULL, winner, standings->best_cache)).text);
    }
    fputs(".\n", file);
}

void compare_print_conclusion(const struct standings *standings, FILE *file)
{
    const struct comparison *comparison = standings->comparison;

    for (size_t program = 0; program < comparison->contest_count; program++) {
        if (!standings_agree(standings, &comparison->contests[program])) {
            fputs("Not every variant finished with the same output.\n", file);
            return;
        }
    }
    print_winner(standings, file);
    if (standings->best_cache && comparison->contest_count == 1) {
        const struct variant *best =
            standings_variant(standings, comparison->contests, standings->best_cache);

        fprintf(file, "The best cache has %s blocks and %s.\n",
                format_size(config_value(best->config, "spm.block")).text, best->name);
    }
    fputs("All variants gave the same output.\n", file);
}

void compare_print_heading(const struct standings *standings, FILE *file)
{
    const struct comparison *comparison = standings->comparison;

    if (comparison->contest_count == 1) {
        fputs(comparison->contests->program, file);
    } else {
        fprintf(file, "%zu programs", comparison->contest_count);
    }
    fprintf(file, " on the %s engine: ", comparison->options->engine);
    print_system(comparison->options->config, file);
    if (comparison->baseline) {
        fprintf(file, "\nThe caches and ideal run %s", comparison->baseline);
    }
    fputc('\n', file);
}

static void print_table(struct table table, FILE *file)
{
    table_print(&table, file);
    fputc('\n', file);
}

void compare_print(const struct standings *standings, FILE *file)
{
    const struct comparison *comparison = standings->comparison;

    fputc('\n', file);
    compare_print_heading(standings, file);
    fputc('\n', file);
    if (comparison->contest_count == 1) {
        print_table(time_table(standings, comparison->contests), file);
        print_table(traffic_table(standings, comparison->contests), file);
    } else {
        print_table(summary_table(standings), file);
        if (standings->best_cache) {
            print_table(best_cache_table(standings), file);
        }
    }
    compare_print_conclusion(standings, file);
}
