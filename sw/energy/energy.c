#include "sw/energy/energy.h"

#include <math.h>

#include "sw/simulate/config.h"

#define ACCESS_BYTES 8.0

/* A power law through the two nearest of the three known sizes. */
double energy_per_access_pj(const spmkit_config *config, double size_bytes)
{
    const double middle_bytes = 32 << 10;
    bool small = size_bytes < middle_bytes;
    double outer_bytes = small ? 8 << 10 : 1 << 20;
    double middle_pj = (double)config_value(config, "energy.sram_32k");
    double outer_pj = (double)config_value(config, small ? "energy.sram_8k" : "energy.sram_1m");
    double exponent = log(outer_pj / middle_pj) / log(outer_bytes / middle_bytes);

    return size_bytes > 0 ? middle_pj * pow(size_bytes / middle_bytes, exponent) : 0;
}

double energy_offchip_pj(const spmkit_config *config)
{
    return (double)config_value(config, "energy.offchip");
}

static double count(const spmkit_totals *totals, const char *counter)
{
    return (double)spmkit_counter(totals, counter);
}

struct energy energy_of_run(const spmkit_config *config, const spmkit_totals *totals)
{
    spmkit_storage storage = spmkit_config_storage(config);
    double accesses = count(totals, "loads") + count(totals, "stores");
    double transfers = (count(totals, "read_bytes") + count(totals, "write_bytes")) / ACCESS_BYTES;
    double prefetches = count(totals, "prefetches_issued");

    /* A fill looks its block up, and then writes the tag. */
    double tag_accesses = accesses + count(totals, "misses") + 2 * prefetches;

    /* Learning reads a row and writes it back. */
    double predictor_accesses = 2 * count(totals, "markov_transitions") +
                                fmax(count(totals, "markov_predictions"), prefetches);

    struct energy energy = {
        .sram_pj = (accesses + transfers) *
                   energy_per_access_pj(config, (double)config_value(config, "spm.size")),
        .tags_pj = tag_accesses * energy_per_access_pj(config, (double)storage.tag_bytes),
        .predictor_pj =
            predictor_accesses * energy_per_access_pj(config, (double)storage.predictor_bytes),
        .offchip_pj = transfers * energy_offchip_pj(config),
    };

    energy.total_pj = energy.sram_pj + energy.tags_pj + energy.predictor_pj + energy.offchip_pj;
    return energy;
}
