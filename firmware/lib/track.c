/* Hands out the 255 structure indices. Each stands for one run of sub-pages, and runs never
 * overlap.
 *
 * store_index stamps a sub-page's old owner. So runs may be merged, released and used again at
 * will: whoever watched one sees a change, and registers anew. The sub-page in which two ranges
 * meet gets a run of its own, so that they share no more than that. */
#include "spm_track.h"

#include "stamp_directory.h"

enum {
    STRUCTURES = 255,
    MOST_IN_A_CHECK = 4
};

/* Sub-pages by number, from `first` up to but without `end`. A free index has an empty run. */
struct run {
    uint32_t first;
    uint32_t end;
};

volatile uint32_t spm_track_epoch = 1;

static struct run runs[STRUCTURES + 1];
static uint32_t latest_index;
static unsigned sub_page_bits;
static uint32_t started_epoch; /* that the hardware and the runs belong to */
static bool is_busy;

static bool enter(void)
{
    uint32_t interrupts = spm_interrupts_off();
    bool was_busy = is_busy;

    is_busy = true;
    spm_interrupts_restore(interrupts);
    return !was_busy;
}

static void leave(void)
{
    spm_barrier();
    is_busy = false;
    spm_barrier();
}

static const void *address_of(uint32_t sub_page)
{
    return (const void *)(sub_page << sub_page_bits);
}

static struct run run_of(uintptr_t first, uintptr_t last)
{
    return (struct run){first >> sub_page_bits, (last >> sub_page_bits) + 1};
}

static void release(uint32_t index)
{
    for (struct run *run = &runs[index]; run->first < run->end; run->first++) {
        spm_store_index(address_of(run->first), 0);
    }
}

/* With none free, takes one from its run. */
static uint32_t take_index(void)
{
    for (uint32_t tries = 0; tries <= STRUCTURES; tries++) {
        latest_index = latest_index % STRUCTURES + 1;
        if (runs[latest_index].first == runs[latest_index].end) {
            break;
        }
    }
    release(latest_index);
    return latest_index;
}

/* Makes a run of the free sub-pages from `first`, up to `end` or one that has an owner. */
static uint32_t claim(uint32_t first, uint32_t end)
{
    if (!spm_directory_cover(first << sub_page_bits, (end << sub_page_bits) - 1)) {
        return 0;
    }

    uint32_t index = take_index();
    uint32_t next = first;

    do {
        spm_store_index(address_of(next++), index);
    } while (next < end && spm_get_index(address_of(next)) == 0);
    runs[index] = (struct run){first, next};
    return index;
}

/* The run that has this sub-page, or 0 if it cannot be tracked. */
static uint32_t find_or_claim(uint32_t sub_page, uint32_t end)
{
    uint32_t index = spm_get_index(address_of(sub_page));

    if (index == 0) {
        return claim(sub_page, end);
    }

    /* Otherwise it was registered through another mapping of the same memory. */
    return sub_page >= runs[index].first && sub_page < runs[index].end ? index : 0;
}

/* Replaces every run that meets the range by one that has them all. */
static uint32_t merge(struct run range)
{
    struct run all = range;

    for (uint32_t index = 1; index <= STRUCTURES; index++) {
        struct run run = runs[index];

        if (run.first < run.end && run.first < range.end && run.end > range.first) {
            all.first = run.first < all.first ? run.first : all.first;
            all.end = run.end > all.end ? run.end : all.end;
            release(index);
        }
    }

    uint32_t index = find_or_claim(all.first, all.end);

    return runs[index].end == all.end ? index : 0;
}

static bool covers(uint32_t structures, struct run range)
{
    uint32_t next = range.first;

    for (; structures != 0 && runs[structures % 256].first <= next; structures >>= 8) {
        next = runs[structures % 256].end;
    }
    return next >= range.end;
}

/* Gives a sub-page its own run if it is all that the range has of a neighbour's. */
static uint32_t part_from_neighbour(uint32_t index, uint32_t sub_page, struct run range)
{
    struct run *run = &runs[index];
    bool ends_run = sub_page == range.first && sub_page == run->end - 1;
    bool starts_run = sub_page == range.end - 1 && sub_page == run->first;

    if (index == 0 || run->end - run->first == 1 || !(ends_run || starts_run)) {
        return index;
    }
    spm_store_index(address_of(sub_page), 0);
    run->end -= ends_run;
    run->first += starts_run;
    return claim(sub_page, sub_page + 1);
}

/* Returns the operand of chk_updates, or 0. */
static uint32_t cover(struct run range)
{
    uint32_t structures = 0;
    uint32_t next = range.first;

    for (unsigned count = 0; count < MOST_IN_A_CHECK && next < range.end; count++) {
        uint32_t index = part_from_neighbour(find_or_claim(next, range.end), next, range);

        if (index == 0) {
            return 0;
        }
        structures |= index << 8 * count;
        next = runs[index].end;
    }

    /* A later claim may have taken the index of an earlier run. */
    return covers(structures, range) ? structures : merge(range);
}

/* The counter has stopped, or a bus error has made the unit distrust its stamps. */
static bool is_spent(void)
{
    uint32_t never = spm_read(SPM_REG_MEMO_NEVER);

    return spm_num_stores() == never - 1 || spm_structure_update(1) == never;
}

static bool start(void)
{
    if (started_epoch != 0 && is_spent()) {
        spm_untrack_all();
    }

    uint32_t epoch = spm_track_epoch;

    if (started_epoch != epoch) {
        if (!spm_has(SPM_FEATURE_DTLB) || !spm_directory_restart()) {
            return false;
        }
        for (uint32_t index = 1; index <= STRUCTURES; index++) {
            runs[index].first = runs[index].end;
        }
        sub_page_bits = (unsigned)__builtin_ctz(spm_sub_page_bytes());
        started_epoch = epoch;
    }
    return true;
}

spm_watch spm_track(const volatile void *first, size_t bytes)
{
    uintptr_t last = (uintptr_t)first + bytes - 1;
    spm_watch watch = {0};

    if (bytes == 0 || last < (uintptr_t)first || !enter()) {
        return watch;
    }
    if (start()) {
        watch.structures = cover(run_of((uintptr_t)first, last));
        watch.since = spm_num_stores();
        watch.epoch = watch.structures != 0 ? started_epoch : 0;
    }
    leave();
    return watch;
}

void spm_untrack(const volatile void *first, size_t bytes)
{
    if (bytes == 0 || !enter()) {
        return;
    }

    struct run range = run_of((uintptr_t)first, (uintptr_t)first + bytes - 1);

    for (uint32_t index = 1; index <= STRUCTURES && started_epoch == spm_track_epoch; index++) {
        if (runs[index].first >= range.first && runs[index].end <= range.end) {
            release(index);
        }
    }
    leave();
}

/* The next registration restarts the hardware. */
void spm_untrack_all(void)
{
    uint32_t interrupts = spm_interrupts_off();

    spm_track_epoch = spm_track_epoch == UINT32_MAX ? 1 : spm_track_epoch + 1;
    spm_interrupts_restore(interrupts);
}
