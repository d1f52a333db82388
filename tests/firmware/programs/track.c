/* spm_track.h and spm_dtlb.h. With an argument, expects that there is no memo unit. */
#include "check.h"

#include <spm_dma.h>
#include <spm_dtlb.h>
#include <spm_track.h>
#include <string.h>

enum {
    BYTES = 24576,
    RANGES = 12
};

static SPM_TRACKED volatile uint8_t bytes[BYTES];
static volatile uint32_t trap_cause;

static uint32_t below(uint32_t limit)
{
    static uint32_t state = 1;

    state = state * 1664525 + 1013904223;
    return (state >> 8) % limit;
}

__attribute__((interrupt)) void spm_exception_handler(void)
{
    uint32_t cause;
    const uint16_t *pc;

    __asm__ volatile("csrr %0, mcause; csrr %1, mepc" : "=r"(cause), "=r"(pc));
    __asm__ volatile("csrw mepc, %0" : : "r"(pc + (*pc % 4 == 3 ? 2 : 1)));
    trap_cause = cause;
}

static void neighbours_keep_apart_but_for_a_shared_sub_page(void)
{
    spm_track(bytes + 10, 1990);

    spm_watch right = spm_track(bytes + 2000, 2000);
    spm_watch left = spm_track(bytes + 10, 1990);

    bytes[3000] = 1;
    CHECK(spm_unchanged(&left) && !spm_unchanged(&right));
    CHECK(spm_sub_page_unchanged(&right, bytes + 2500));
    CHECK(!spm_sub_page_unchanged(&right, bytes + 3000));
    bytes[2000] = 1;
    CHECK(!spm_unchanged(&left));
    left = spm_track(bytes + 10, 1990);
    spm_untrack(bytes + 10, 1990);
    CHECK(!spm_unchanged(&left) && spm_get_index(bytes + 1000) == 0);
}

static void a_warm_check_is_short(size_t offset, size_t size)
{
    static spm_watch watch;
    uint8_t *block = spm_track_malloc(offset + size);
    uint32_t cycles = 0;

    watch = spm_track(block + offset, size);
    for (int i = 0; i < 2; i++) {
        uint32_t start = spm_cycles_low();
        bool unchanged = spm_unchanged(&watch);

        cycles = spm_cycles_low() - start - 1; /* less the first read's own cycle */
        CHECK(unchanged);
    }
    CHECK(cycles < 30);
    spm_track_free(block, offset + size);
    CHECK(!spm_unchanged(&watch));
}

static void an_unfinished_copy_is_a_change(void)
{
    void *direct = spm_direct_split(1024);
    spm_watch other = spm_track(bytes + 8192, 1024);
    spm_watch before = spm_track(bytes, 1024);
    spm_ticket ticket = spm_dma_copy_2d((void *)bytes, 0, direct, 0, 1024, 30);
    spm_watch during = spm_track(bytes, 1024);

    CHECK(!spm_dma_done(ticket));
    spm_dma_wait(ticket);
    CHECK(!spm_unchanged(&before) && !spm_unchanged(&during) && spm_unchanged(&other));
    spm_direct_split(0);
}

static void a_file_read_is_a_change(const char *path)
{
    FILE *file = fopen(path, "rb");
    spm_watch watch = spm_track(bytes + 4096, 4096);

    CHECK(file != NULL && fread((void *)bytes, 1, 16384, file) == 16384);
    CHECK(!spm_unchanged(&watch));
    fclose(file);
}

static void pages_translate_and_protect(void)
{
    static spm_page_table root, spare;
    static _Alignas(4096) volatile uint32_t page[1024];
    volatile uint32_t *alias = (volatile uint32_t *)0x20001000;

    spm_dtlb_map_identity(&root);
    CHECK(spm_dtlb_map(&root, alias, page, SPM_PTE_READ_WRITE, &spare));
    CHECK(!spm_dtlb_map(&root, alias + 1024, page, SPM_PTE_READ_ONLY, NULL));
    spm_dtlb_use(&root);

    spm_watch watch = spm_track(page, sizeof page);

    CHECK(spm_unchanged(&watch));
    alias[5] = 77;
    CHECK(page[5] == 77 && alias[1024 + 5] == 77 && !spm_unchanged(&watch) && trap_cause == 0);
    alias[1024 + 5] = 1;
    CHECK(trap_cause == 7 && spm_read(SPM_REG_DTLB_FAULT) == SPM_FAULT_DENIED && page[5] == 77);
    CHECK(spm_track(alias, sizeof page).epoch == 0);
    watch = spm_track(page, sizeof page);
    spm_dtlb_use(NULL);
    CHECK(!spm_unchanged(&watch) && alias[5] != 77);
}

/* Overlaps force merges, and the small ranges use every index. Returns the count of "unchanged". */
static unsigned random_ranges_never_hide_a_write(void)
{
    static struct {
        uint32_t first, size;
        spm_watch watch;
        bool written;
    } ranges[RANGES];
    unsigned unchanged = 0;

    for (unsigned step = 0; step < 1500; step++) {
        uint32_t at = below(BYTES - 4096);
        uint32_t size = 1 + below(1U << below(13));
        unsigned chosen = below(RANGES);

        if (below(3) == 0) {
            ranges[chosen] = (typeof(ranges[0])){at, size, spm_track(bytes + at, size), false};
        } else if (below(16) == 0) {
            spm_untrack(bytes + at, size);
        } else {
            at = below(2) ? at : ranges[chosen].first + below(ranges[chosen].size + 1);
            bytes[at]++;
            for (unsigned i = 0; i < RANGES; i++) {
                ranges[i].written |= at - ranges[i].first < ranges[i].size;
            }
        }
        for (unsigned i = 0; i < RANGES; i++) {
            bool says_unchanged = spm_unchanged(&ranges[i].watch);

            CHECK(!says_unchanged || !ranges[i].written);
            unchanged += says_unchanged;
        }
    }
    return unchanged;
}

static void an_index_that_is_taken_away_is_a_change(void)
{
    uint32_t unit = spm_sub_page_bytes();
    uint8_t *block = spm_track_malloc(300 * unit);

    spm_untrack_all();

    spm_watch first = spm_track(block, unit);
    spm_watch last = first;

    for (unsigned i = 1; i < 300; i++) {
        last = spm_track(block + i * unit, unit);
    }
    *(volatile uint8_t *)block = 1;
    CHECK(!spm_unchanged(&first) && spm_unchanged(&last));
}

int main(int argc, char **argv)
{
    if (argc > 1) {
        CHECK(!spm_has(SPM_FEATURE_DTLB) && random_ranges_never_hide_a_write() == 0);
    } else if (spm_read(SPM_REG_MEMO_NEVER) < 1000) {
        CHECK(random_ranges_never_hide_a_write() > 1000 && spm_track_epoch > 5);
    } else {
        CHECK((spm_track((void *)0x20000, 4).epoch == 0) ==
              (spm_read(SPM_REG_CACHEABLE_FIRST) != 0));
        neighbours_keep_apart_but_for_a_shared_sub_page();
        a_warm_check_is_short(0, 256);
        a_warm_check_is_short(4, 200000);
        an_unfinished_copy_is_a_change();
        a_file_read_is_a_change(argv[0]);
        pages_translate_and_protect();
        CHECK(random_ranges_never_hide_a_write() > 1000);
        an_index_that_is_taken_away_is_a_change();
    }
    puts("ok");
    return 0;
}
