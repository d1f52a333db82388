#include "sw/report/figures.h"

#include <inttypes.h>
#include <math.h>

#include "sw/report/format.h"
#include "sw/simulate/config.h"

double ratio(uint64_t part, uint64_t whole)
{
    return whole ? (double)part / (double)whole : NAN;
}

uint64_t data_accesses(const spmkit_totals *totals)
{
    return spmkit_counter(totals, "loads") + spmkit_counter(totals, "stores");
}

uint64_t offchip_bytes(const spmkit_totals *totals)
{
    return spmkit_counter(totals, "read_bytes") + spmkit_counter(totals, "write_bytes");
}

double hit_rate(const spmkit_totals *totals)
{
    return 1 - ratio(spmkit_counter(totals, "misses"), data_accesses(totals));
}

void print_system(const spmkit_config *config, FILE *file)
{
    uint64_t ways = config_value(config, "spm.ways");

    fprintf(file, "%s in %" PRIu64 " way%s, %" PRIu64 "-cycle memory at %s a cycle",
            format_size(config_value(config, "spm.size")).text, ways, ways == 1 ? "" : "s",
            config_value(config, "memory.latency"),
            format_size(config_value(config, "memory.width")).text);
}
