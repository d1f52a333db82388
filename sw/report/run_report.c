#include "sw/report/run_report.h"

#include <inttypes.h>

#include "sw/energy/energy.h"
#include "sw/report/figures.h"
#include "sw/report/format.h"
#include "sw/report/table.h"
#include "sw/simulate/config.h"

enum {
    LINES = 14
};

struct line {
    const char *name;
    struct cell value;
    struct cell share; /* of the line that it is indented under */
};

struct column {
    struct line lines[LINES];
};

static struct line plain(const char *name, struct cell value)
{
    return (struct line){.name = name, .value = value};
}

static struct line part(const char *name, uint64_t count, uint64_t whole)
{
    struct line line = plain(name, format_count(count));

    if (count) {
        line.share = format_percent(ratio(count, whole));
    }
    return line;
}

static struct column describe(const spmkit_config *config, const spmkit_totals *totals)
{
    uint64_t issued = spmkit_counter(totals, "prefetches_issued");

    return (struct column){{
        plain("cycles", format_count(totals->cycles)),
        part("  memory stalls", totals->stall_cycles, totals->cycles),
        part("  training", totals->training_cycles, totals->cycles),
        part("  prefetch overhead", totals->prefetch_cycles, totals->cycles),
        plain("instructions", format_count(totals->instructions)),
        plain("loads and stores", format_count(data_accesses(totals))),
        plain("  misses", format_count(spmkit_counter(totals, "misses"))),
        plain("  hit rate", format_percent(hit_rate(totals))),
        plain("prefetches issued", format_count(issued)),
        part("  useful", spmkit_counter(totals, "prefetches_useful"), issued),
        part("  late", spmkit_counter(totals, "prefetches_late"), issued),
        plain("off-chip bytes", format_count(offchip_bytes(totals))),
        part("  written", spmkit_counter(totals, "write_bytes"), offchip_bytes(totals)),
        plain("energy (a model)", format_energy(energy_of_run(config, totals).total_pj)),
    }};
}

static void print_heading(const struct trial *trial, FILE *file)
{
    fprintf(file, "\n%s ", trial->options.program);
    if (trial->end == TRIAL_EXITED && trial->options.without_core) {
        fputs("was replayed", file);
    } else if (trial->end == TRIAL_EXITED) {
        fprintf(file, "exited with %d", trial->status);
    } else {
        fputs("did not finish", file);
    }
    if (config_value(trial->config, "spm.ideal")) {
        fprintf(file, " (%.2f s)\nIdeal memory: every access hits\n\n", trial->host_seconds);
        return;
    }
    fprintf(file, " (%s engine, %.2f s)\n%s blocks, ", trial->options.engine, trial->host_seconds,
            format_size(config_value(trial->config, "spm.block")).text);
    print_system(trial->config, file);
    if (spmkit_config_model_only(trial->config)) {
        fprintf(file, "\nPredictor %s (model only), with %s of predictor storage in all",
                spmkit_config_model_only(trial->config),
                format_size(spmkit_config_storage(trial->config).predictor_bytes).text);
    }
    fputs("\n\n", file);
}

void run_report_print(const struct trial *trial, FILE *file)
{
    const spmkit_statistics *statistics = &trial->statistics;
    const struct column columns[] = {
        describe(trial->config, &statistics->whole),
        describe(trial->config, &statistics->region),
    };
    struct table table = {0};

    print_heading(trial, file);
    if (statistics->has_region) {
        table_row(&table, "");
        table_cell(&table, "whole run");
        table_cell(&table, "");
        table_cell(&table, "region");
    }
    for (size_t line = 0; line < LINES; line++) {
        table_row(&table, columns[0].lines[line].name);
        for (size_t column = 0; column <= statistics->has_region; column++) {
            table_cell(&table, columns[column].lines[line].value.text);
            table_cell(&table, columns[column].lines[line].share.text);
        }
    }
    table_print(&table, file);
}
