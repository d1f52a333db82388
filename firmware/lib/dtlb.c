#include "spm_dtlb.h"

#include "spm_track.h"

#define SATP_ON 0x80000000U

enum {
    PAGE_BITS = 12,
    MEGAPAGE_BITS = 22,
    ENTRIES = 1024,
    FRAME_SHIFT = 10
};

static bool is_leaf(uint32_t pte)
{
    return (pte & (SPM_PTE_READ | SPM_PTE_EXECUTE)) != 0;
}

static uint32_t frame_of(uint32_t pte)
{
    return pte >> FRAME_SHIFT << PAGE_BITS;
}

void spm_dtlb_map_identity(spm_page_table *root)
{
    for (uint32_t i = 0; i < ENTRIES; i++) {
        root->entries[i] = spm_pte((void *)(i << MEGAPAGE_BITS), SPM_PTE_READ_WRITE);
    }
}

bool spm_dtlb_map(spm_page_table *root, const volatile void *page, const volatile void *physical,
                  uint32_t bits, spm_page_table *spare)
{
    uint32_t *upper = &root->entries[(uintptr_t)page >> MEGAPAGE_BITS];
    bool splits = !(*upper & SPM_PTE_VALID) || is_leaf(*upper);

    if (splits) {
        for (uint32_t i = 0; i < ENTRIES; i++) {
            spare->entries[i] = *upper + (i << FRAME_SHIFT);
        }
        spm_barrier();
        *upper = spm_pte(spare, SPM_PTE_VALID);
    }
    ((spm_page_table *)frame_of(*upper))->entries[((uintptr_t)page >> PAGE_BITS) % ENTRIES] =
        spm_pte(physical, bits);
    return splits;
}

void spm_dtlb_use(const spm_page_table *root)
{
    uint32_t interrupts = spm_interrupts_off();

    spm_untrack_all();
    spm_write(SPM_REG_DTLB_SATP, root ? SATP_ON | (uintptr_t)root >> PAGE_BITS : 0);
    spm_interrupts_restore(interrupts);
}

bool spm_dtlb_physical(const volatile void *address, uint32_t *physical)
{
    uint32_t satp = spm_read(SPM_REG_DTLB_SATP);
    uint32_t table = satp << PAGE_BITS;

    *physical = (uintptr_t)address;
    for (unsigned bits = MEGAPAGE_BITS; satp & SATP_ON; bits = PAGE_BITS) {
        uint32_t pte = ((const spm_page_table *)table)->entries[(*physical >> bits) % ENTRIES];

        table = frame_of(pte);
        if (!(pte & SPM_PTE_VALID) || (bits == PAGE_BITS && !is_leaf(pte))) {
            return false;
        }
        if (is_leaf(pte)) {
            *physical = table | *physical % (1U << bits);
            break;
        }
    }
    return true;
}
