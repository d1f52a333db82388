/* The memo unit's five instructions. Most programs want spm_track.h, which is built on them.
 *
 * They go through the register window, which any core can use. With -DSPM_CUSTOM_INSTRUCTIONS they
 * are the custom-0 instructions. Each is atomic, and is a compiler barrier. */
#ifndef SPM_STAMPS_H
#define SPM_STAMPS_H

#include "spm.h"

#ifdef SPM_CUSTOM_INSTRUCTIONS

#define SPM_INSTRUCTION(form, first, second)                                                       \
    uint32_t result;                                                                               \
    __asm__ volatile(".insn " form : "=r"(result) : "r"(first), "rJ"(second) : "memory")

static inline uint32_t spm_num_stores(void)
{
    uint32_t count;
    __asm__ volatile(".insn r CUSTOM_0, 0, 0, %0, x0, x0" : "=r"(count) : : "memory");
    return count;
}

static inline uint32_t spm_get_index(const volatile void *address)
{
    SPM_INSTRUCTION("r CUSTOM_0, 1, 0, %0, %1, x0", address, 0);
    return result;
}

static inline void spm_store_index(const volatile void *address, uint32_t index)
{
    __asm__ volatile(".insn r CUSTOM_0, 2, 0, x0, %0, %1" : : "r"(address), "r"(index) : "memory");
}

static inline uint32_t spm_sub_page_update(const volatile void *address)
{
    SPM_INSTRUCTION("i CUSTOM_0, 3, %0, %1, 0", address, 0);
    return result;
}

static inline uint32_t spm_structure_update(uint32_t index)
{
    SPM_INSTRUCTION("i CUSTOM_0, 3, %0, %1, 1", index, 0);
    return result;
}

static inline bool spm_chk_updates(uint32_t structures, uint32_t since)
{
    SPM_INSTRUCTION("r CUSTOM_0, 4, 0, %0, %1, %z2", structures, since);
    return result != 0;
}

#undef SPM_INSTRUCTION

#else

static inline uint32_t spm_memo_read(uint32_t offset)
{
    spm_barrier();
    uint32_t result = spm_read(offset);
    spm_barrier();
    return result;
}

static inline uint32_t spm_memo_read_at(uint32_t offset, const volatile void *address)
{
    uint32_t interrupts = spm_interrupts_off();
    spm_write(SPM_REG_MEMO_OPERAND, (uint32_t)(uintptr_t)address);
    uint32_t result = spm_read(offset);
    spm_interrupts_restore(interrupts);
    return result;
}

/* The store counter. While a copy is unfinished, its value from before that copy. */
static inline uint32_t spm_num_stores(void)
{
    return spm_memo_read(SPM_REG_MEMO_STORES);
}

/* The structure that owns the sub-page at this address, from 1 to 255, or 0. */
static inline uint32_t spm_get_index(const volatile void *address)
{
    return spm_memo_read_at(SPM_REG_MEMO_INDEX, address);
}

/* Gives the sub-page to a structure, and stamps it and both its owners. */
static inline void spm_store_index(const volatile void *address, uint32_t index)
{
    uint32_t interrupts = spm_interrupts_off();
    spm_write(SPM_REG_MEMO_OPERAND, (uint32_t)(uintptr_t)address);
    spm_write(SPM_REG_MEMO_INDEX, index);
    spm_interrupts_restore(interrupts);
}

/* The two forms of last_update. What is not tracked has a stamp above every count. */
static inline uint32_t spm_sub_page_update(const volatile void *address)
{
    return spm_memo_read_at(SPM_REG_MEMO_SUB_PAGE_UPDATE, address);
}

static inline uint32_t spm_structure_update(uint32_t index)
{
    return spm_memo_read(SPM_REG_MEMO_STRUCTURE_UPDATE + index % 256 * sizeof(uint32_t));
}

/* Whether any of up to four structures, one a byte from the lowest, has a stamp above `since`. */
static inline bool spm_chk_updates(uint32_t structures, uint32_t since)
{
    if (__builtin_expect(structures < 256, 1)) {
        return spm_structure_update(structures) > since;
    }

    uint32_t interrupts = spm_interrupts_off();
    spm_write(SPM_REG_MEMO_OPERAND, structures);
    spm_write(SPM_REG_MEMO_SINCE, since);
    uint32_t changed = spm_read(SPM_REG_MEMO_CHECK);
    spm_interrupts_restore(interrupts);
    return changed != 0;
}

#endif

#endif
