#include "harness/simulation/regions.h"

#include "firmware/include/spm_marker.h"

static void stopwatch_start(struct stopwatch *watch, uint64_t cycle)
{
    if (watch->depth++ == 0) {
        watch->start_cycle = cycle;
    }
}

static void stopwatch_stop(struct stopwatch *watch, uint64_t cycle)
{
    if (watch->depth != 0 && --watch->depth == 0) {
        watch->cycles += cycle - watch->start_cycle;
    }
}

static uint64_t stopwatch_read(const struct stopwatch *watch, uint64_t cycle)
{
    return watch->cycles + (watch->depth != 0 ? cycle - watch->start_cycle : 0);
}

static spmkit_totals read_totals(const struct regions *regions, struct machine *machine)
{
    spmkit_totals totals = {0};

    machine->ops->totals(machine, &totals);
    totals.training_cycles = stopwatch_read(&regions->training, totals.cycles);
    totals.prefetch_cycles = stopwatch_read(&regions->prefetch, totals.cycles);
    return totals;
}

static void add_span(spmkit_totals *sum, const spmkit_totals *start, const spmkit_totals *end)
{
    sum->cycles += end->cycles - start->cycles;
    sum->instructions += end->instructions - start->instructions;
    sum->stall_cycles += end->stall_cycles - start->stall_cycles;
    sum->training_cycles += end->training_cycles - start->training_cycles;
    sum->prefetch_cycles += end->prefetch_cycles - start->prefetch_cycles;
    for (size_t i = 0; i < SPM_COUNTERS; i++) {
        sum->counters[i] += end->counters[i] - start->counters[i];
    }
}

void regions_mark(struct regions *regions, struct machine *machine, uint64_t cycle, int marker)
{
    switch (marker) {
    case SPM_MARKER_REGION_BEGIN:
        regions->entered = true;
        if (regions->depth++ == 0) {
            regions->at_start = read_totals(regions, machine);
        }
        break;
    case SPM_MARKER_REGION_END:
        if (regions->depth != 0 && --regions->depth == 0) {
            spmkit_totals now = read_totals(regions, machine);

            add_span(&regions->ended, &regions->at_start, &now);
        }
        break;
    case SPM_MARKER_TRAINING_BEGIN:
        stopwatch_start(&regions->training, cycle);
        break;
    case SPM_MARKER_TRAINING_END:
        stopwatch_stop(&regions->training, cycle);
        break;
    case SPM_MARKER_PREFETCH_BEGIN:
        stopwatch_start(&regions->prefetch, cycle);
        break;
    case SPM_MARKER_PREFETCH_END:
        stopwatch_stop(&regions->prefetch, cycle);
        break;
    default:
        break;
    }
}

void regions_read(const struct regions *regions, struct machine *machine,
                  spmkit_statistics *statistics)
{
    statistics->whole = read_totals(regions, machine);
    statistics->has_region = regions->entered;
    statistics->region = regions->entered ? regions->ended : statistics->whole;
    if (regions->depth != 0) {
        add_span(&statistics->region, &regions->at_start, &statistics->whole);
    }
}
