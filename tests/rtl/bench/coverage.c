#include <inttypes.h>
#include <stdio.h>

#include "tests/rtl/bench/traffic.h"

enum {
    HAS_WAYS = 1,
    HAS_COPY = 2,
    HAS_UNCACHED = 4,
    HAS_BURSTS = 8,
    HAS_HISTORY = 16,
    HAS_DTLB = 32,
    HAS_LARGE_WAYS = 64,
    HAS_SHORT_COUNT = 128
};

static void report(const char **missed, bool possible, uint64_t count, const char *meaning)
{
    if (possible) {
        printf("%12" PRIu64 "  %s\n", count, meaning);
        *missed = count == 0 ? meaning : *missed;
    }
}

const char *coverage_report(const struct coverage *coverage, const struct geometry *geometry)
{
    const char *missed = NULL;
    unsigned has = geometry->max_burst_beats > 1 ? HAS_BURSTS : 0;

    if (coverage->features & SPM_FEATURE_HISTORY) {
        has |= HAS_HISTORY;
    }
    if (geometry->dtlb_entries > 0) {
        has |= HAS_DTLB | (geometry->way_bytes > PAGE_BYTES ? HAS_LARGE_WAYS : 0) |
               (geometry->stamp_bits <= 8 ? HAS_SHORT_COUNT : 0);
    }
    if (geometry->ways > 1) {
        has |= HAS_WAYS | (geometry->copy_queue > 0 ? HAS_COPY : 0);
    }
    if (geometry->cacheable_last - geometry->cacheable_first != UINT32_MAX) {
        has |= HAS_UNCACHED;
    }

    report(&missed, true, coverage->cycles, "cycles");
    report(&missed, true, coverage->busy_cycles, "busy cycles");
#define CASE(name, needs, meaning)                                                                 \
    report(&missed, ((needs) & ~has) == 0, coverage->cases[CASE_##name], meaning);
#include "tests/rtl/bench/cases.def"
#define AT_WORK(name, feature)                                                                     \
    report(&missed, ((feature) & ~coverage->features) == 0,                                        \
           coverage->counters[SPM_COUNTER_##name], "the counter " #name);
#include "tests/rtl/bench/policies.def"
    return missed;
}
