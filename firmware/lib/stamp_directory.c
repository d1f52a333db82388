#include "stamp_directory.h"

#include "spm_dtlb.h"
#include "spm_track.h"

#include <string.h>

enum {
    PAGE_BYTES = 4096,
    ENTRIES = 1024,
    MEGAPAGE_BYTES = ENTRIES * PAGE_BYTES,
    PRESENT = 1
};

/* Memory is never given back, so a restart keeps each page's record and only empties it. */
static uint32_t *root;
static uintptr_t next_record;

static uint32_t record_bytes(void)
{
    return sizeof(uint32_t) * (PAGE_BYTES / spm_sub_page_bytes());
}

static uint32_t *target_of(uint32_t entry)
{
    return (uint32_t *)(entry & ~PRESENT);
}

static uint32_t *new_table(void)
{
    uint32_t *table = spm_track_memory(PAGE_BYTES);

    return table ? memset(table, 0, PAGE_BYTES) : NULL;
}

static uint32_t *new_record(void)
{
    if (next_record % PAGE_BYTES == 0) {
        next_record = (uintptr_t)spm_track_memory(PAGE_BYTES);
    }

    uintptr_t record = next_record;

    next_record += record != 0 ? record_bytes() : 0;
    return (uint32_t *)record;
}

bool spm_directory_restart(void)
{
    if (root != NULL) {
        /* Off first, so that no entry is written back meanwhile. */
        spm_write(SPM_REG_MEMO_DIRECTORY, 0);
        spm_barrier();
        for (uint32_t i = 0; i < ENTRIES; i++) {
            uint32_t *table = target_of(root[i]);

            for (uint32_t page = 0; table != NULL && page < ENTRIES; page++) {
                table[page] &= ~PRESENT;
            }
        }
    } else if ((root = new_table()) == NULL) {
        return false;
    }
    spm_barrier();
    spm_write(SPM_REG_MEMO_DIRECTORY, (uintptr_t)root | PRESENT);
    return true;
}

/* Another bus manager may write uncached memory with no invalidation to show it. */
static bool shows_every_write(uint32_t physical)
{
    return physical - spm_read(SPM_REG_DIRECT_BASE) < spm_read(SPM_REG_SIZE_BYTES) ||
           (physical >= spm_read(SPM_REG_CACHEABLE_FIRST) &&
            physical <= spm_read(SPM_REG_CACHEABLE_LAST));
}

/* Sets `added` if the DTLB may still know the page as untracked. */
static bool cover_page(uint32_t physical, bool *added)
{
    uint32_t *upper = &root[physical / MEGAPAGE_BYTES];
    uint32_t *table = *upper != 0 ? target_of(*upper) : new_table();

    if (table == NULL) {
        return false;
    }
    if (*upper == 0) {
        spm_barrier();
        *upper = (uintptr_t)table | PRESENT;
    }

    uint32_t *entry = &table[physical / PAGE_BYTES % ENTRIES];

    if (!(*entry & PRESENT)) {
        uint32_t *record = *entry != 0 ? target_of(*entry) : new_record();

        if (record == NULL) {
            return false;
        }
        memset(record, 0, record_bytes());
        spm_barrier();
        *entry = (uintptr_t)record | PRESENT;
        *added = true;
    }
    return true;
}

bool spm_directory_cover(uintptr_t first, uintptr_t last)
{
    bool covered = true;
    bool added = false;

    for (uint32_t page = first / PAGE_BYTES; covered && page <= last / PAGE_BYTES; page++) {
        uint32_t physical;

        covered = spm_dtlb_physical((void *)(page * PAGE_BYTES), &physical) &&
                  shows_every_write(physical) && cover_page(physical, &added);
    }
    spm_barrier();
    if (added) {
        spm_write(SPM_REG_DTLB_FLUSH, 0);
    }
    return covered;
}
