/* The DTLB's tables in memory, and what they say about an address.
 *
 * The page table maps every megapage to itself, but for four at ALIAS_BASE: two of small pages, and
 * two that stand for other megapages. So the rest of the bench thinks in physical addresses, and
 * the port picks one of the virtual addresses that lead there. */
#ifndef TESTS_RTL_BENCH_TABLES_H
#define TESTS_RTL_BENCH_TABLES_H

#include "tests/rtl/bench/reference.h"

enum {
    MEGAPAGE_BYTES = 1024 * PAGE_BYTES,
    ALIAS_BASE = 0x5a000000,
    ALIAS_BYTES = 4 * MEGAPAGE_BYTES,
    ALIASES = 16,
    DIRECTORY_TABLES = 4,

    /* Offsets from the root of the page table. */
    LEAVES_OFFSET = PAGE_BYTES,
    DIRECTORY_OFFSET = 3 * PAGE_BYTES,
    RECORDS_OFFSET = DIRECTORY_OFFSET + (1 + DIRECTORY_TABLES) * PAGE_BYTES,
    RECORDS_BYTES = 4 * PAGE_BYTES,
    TABLES_BYTES = RECORDS_OFFSET + RECORDS_BYTES
};

enum {
    PTE_VALID = 0x1,
    PTE_READ = 0x2,
    PTE_WRITE = 0x4,
    PTE_EXECUTE = 0x8,
    PTE_USER = 0x10,
    PTE_ACCESSED = 0x40,
    PTE_DIRTY = 0x80,
    PTE_OPEN = PTE_VALID | PTE_READ | PTE_WRITE | PTE_ACCESSED | PTE_DIRTY,
    PTE_IGNORED = 0x338 /* in a leaf that can be read */
};

struct alias {
    uint32_t address, bytes; /* a virtual page or megapage */
    uint32_t target;
};

struct tables {
    uint32_t address, bytes; /* no bytes until they are laid out */
    struct alias aliases[ALIASES];
    bool translating;
    unsigned faults; /* a bit for each value that DTLB_FAULT may have */
};

struct translation {
    uint32_t physical;
    unsigned fault;
};

/* Puts them in the cacheable range or after it, with no alias and no record. Call it after a reset.
 */
void tables_lay_out(struct bench *bench, bool cacheable);

/* As another manager: the caller invalidates the word. */
void tables_poke(struct bench *bench, uint32_t address, uint32_t word);
uint32_t tables_peek(const struct bench *bench, uint32_t address);

bool is_in_tables(const struct bench *bench, uint32_t address);
bool is_in_records(const struct bench *bench, uint32_t address);

struct translation tables_translate(const struct bench *bench, uint32_t address, bool write);
uint32_t tables_virtual_address(struct bench *bench, uint32_t physical, bool write);

/* Whether the DTLB refused the request, which it must if `fault` is not 0. */
bool tables_refused(struct bench *bench, const struct request *request, unsigned fault);

void tables_read_failed(struct bench *bench, uint32_t address);

#endif
