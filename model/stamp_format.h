/* How stamps lie in memory, and the rule of the store counter. */
#ifndef MODEL_STAMP_FORMAT_H
#define MODEL_STAMP_FORMAT_H

#include <stdint.h>

enum {
    PAGE_BITS = 12,
    MEGAPAGE_BITS = 22,
    STAMP_INDEX_SHIFT = 24, /* a record's word is a structure's index above a stamp */
    STAMP_STRUCTURES = 256,
    MOST_DTLB_ENTRIES = 32,
    MOST_SUB_PAGES = 128
};

/* Where a table has its word for an address. Sv32 and the stamp directory have the same shape. */
static inline uint32_t table_word_address(uint32_t table, uint32_t address, unsigned level_bits)
{
    return table >> PAGE_BITS << PAGE_BITS | (address >> level_bits) % 1024 * 4;
}

static inline uint32_t sub_page_of(uint32_t address, uint32_t sub_pages)
{
    return address % (1U << PAGE_BITS) * sub_pages >> PAGE_BITS;
}

/* The counter stops one below the highest stamp. */
static inline uint32_t count_after(uint32_t stamp, uint32_t never)
{
    return stamp == never ? stamp - 1 : stamp;
}

#endif
