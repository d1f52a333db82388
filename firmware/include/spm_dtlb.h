/* Sv32 translation of the core's loads and stores. Tracking needs none of this.
 *
 * Page tables and the memory of spm_track_memory must be mapped to themselves. */
#ifndef SPM_DTLB_H
#define SPM_DTLB_H

#include "spm.h"

enum spm_pte_bit {
    SPM_PTE_VALID = 1 << 0,
    SPM_PTE_READ = 1 << 1,
    SPM_PTE_WRITE = 1 << 2,
    SPM_PTE_EXECUTE = 1 << 3,
    SPM_PTE_ACCESSED = 1 << 6,
    SPM_PTE_DIRTY = 1 << 7,

    /* The walker sets neither ACCESSED nor DIRTY. */
    SPM_PTE_READ_ONLY = SPM_PTE_VALID | SPM_PTE_READ | SPM_PTE_ACCESSED,
    SPM_PTE_READ_WRITE = SPM_PTE_READ_ONLY | SPM_PTE_WRITE | SPM_PTE_DIRTY
};

typedef struct spm_page_table {
    _Alignas(4096) uint32_t entries[1024];
} spm_page_table;

static inline uint32_t spm_pte(const volatile void *physical, uint32_t bits)
{
    return (uint32_t)(uintptr_t)physical >> 12 << 10 | bits;
}

/* Fills a root table with writable megapages that each map to themselves. */
void spm_dtlb_map_identity(spm_page_table *root);

/* Maps one page. If a megapage has it now, that is first split into `spare`, which the root then
 * keeps. Returns whether it was. */
bool spm_dtlb_map(spm_page_table *root, const volatile void *page, const volatile void *physical,
                  uint32_t bits, spm_page_table *spare);

/* Translates by this table, or with NULL not at all. Call it again after changing the table.
 * Since addresses may now mean other bytes, every watch of spm_track.h becomes changed. */
void spm_dtlb_use(const spm_page_table *root);

/* False if the table in use has no leaf for the address. */
bool spm_dtlb_physical(const volatile void *address, uint32_t *physical);

#endif
