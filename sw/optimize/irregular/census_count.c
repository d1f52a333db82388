/* The marked run that counts and times the iterations of the census's regions. */
#include "sw/optimize/irregular/census.h"
#include "sw/source/arena.h"

enum {
    /* Markers have 12 bits, and the negative ones are free. */
    MOST_MARKED_REGIONS = 1024
};

struct tally {
    uint64_t timed_iterations, timed_cycles;
    uint64_t latest_start; /* 0 before a loop's first iteration */
    size_t trips;          /* of the latest run so far, at most CENSUS_MOST_TRIPS */
};

struct count {
    struct region *regions;
    struct tally tallies[MOST_MARKED_REGIONS];
    uint64_t stall_cycles;
};

static void count_stall(void *context, const spmkit_access *access)
{
    ((struct count *)context)->stall_cycles += access->stall_cycles;
}

/* Region n marks an iteration with -2n - 1, and its entry with -2n - 2. */
static void count_marker(void *context, uint64_t cycle, uint32_t pc, int marker)
{
    struct count *count = context;

    (void)pc;
    if (marker >= 0) {
        return;
    }

    struct tally *tally = &count->tallies[(-marker - 1) / 2];
    struct region *region = &count->regions[(-marker - 1) / 2];
    uint64_t now = marker % 2 ? cycle - count->stall_cycles : 0;
    if (now && tally->latest_start) {
        tally->timed_iterations++;
        tally->timed_cycles += now - tally->latest_start;
    }
    if (!now) {
        region->runs_by_trips[tally->trips = 0]++;
    } else if (region->entries && tally->trips < CENSUS_MOST_TRIPS) {
        region->runs_by_trips[tally->trips]--;
        region->runs_by_trips[++tally->trips]++;
    }
    region->iterations += now != 0;
    region->entries += now == 0;
    tally->latest_start = now;
}

static bool watch(void *context, spmkit *simulation, spmkit_error *error)
{
    spmkit_observers observers = {
        .on_access = count_stall, .on_marker = count_marker, .context = context};

    return spmkit_observe(simulation, &observers, error);
}

static const char *marker(struct arena *arena, size_t number)
{
    return arena_format(arena, " __asm__ __volatile__(\"slti x0, x0, -%zu\");", number);
}

void census_count(struct census *census)
{
    struct candidate marked = {0};
    struct count *count = ARENA_NEW(census->arena, struct count, 1);
    size_t regions =
        census->counted_count < MOST_MARKED_REGIONS ? census->counted_count : MOST_MARKED_REGIONS;
    spmkit_error error;

    count->regions = census->regions;
    for (size_t index = 0; index < regions; index++) {
        const struct region *region = &census->regions[index];

        if (!region->obstacle && source_is_loop(region->node)) {
            region_edit_entry(region, &marked.edits, marker(census->arena, 2 * index + 2));
        }
        if (!region->obstacle) {
            region_edit_body(region, &marked.edits, marker(census->arena, 2 * index + 1));
        }
    }

    const char *elf = optimizer_build(census->optimizer, &marked, &error);
    if (!elf) {
        optimizer_decline(census->optimizer, (struct site){0}, "its loops cannot be counted: %s",
                          error.message);
    }
    for (size_t run = 0; elf && run < optimizer_subject(census->optimizer)->run_count; run++) {
        struct trial trial = optimizer_trial(census->optimizer, elf, run);

        trial.prepare = watch;
        trial.context = count;
        count->stall_cycles = 0;
        trial_run(&trial);
        for (size_t index = 0; index < regions; index++) {
            count->tallies[index].latest_start = 0;
        }
    }
    for (size_t index = 0; index < regions; index++) {
        const struct tally *tally = &count->tallies[index];

        if (tally->timed_iterations) {
            census->regions[index].iteration_cycles =
                tally->timed_cycles / tally->timed_iterations + 1;
        }
    }
}
