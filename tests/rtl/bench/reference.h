/* The flat memory that the subsystem must look like, and what it must report.
 *
 * It knows nothing of sets, ways or predictions: only which blocks hold stores that memory has not
 * acknowledged. Every response on OBI, and every burst on AXI, must have a reason here. */
#ifndef TESTS_RTL_BENCH_REFERENCE_H
#define TESTS_RTL_BENCH_REFERENCE_H

#include "rtl/regs/spm_regs.h"
#include "tests/rtl/bench/hostile.h"
#include "tests/rtl/bench/port.h"

enum {
    PAGE_BYTES = 4096,
    MOST_COPIES = 64,
    MOST_SUSPECTS = 64,

    /* After a failed beat, the core can store to the rest of its block for fewer cycles than this,
     * and a new fill of the block takes longer. */
    LOSS_CYCLES = 4
};

enum region {
    MANAGED,
    DIRECT,
    REGISTERS,
    UNCACHED
};

/* One byte of the address space. */
struct cell {
    uint8_t value;           /* what a load must give */
    uint8_t stored;          /* what the AXI memory holds */
    bool known;              /* in the direct ways: `value` has been stored or seen */
    bool unsaved;            /* `value` is a store that has not been written back */
    bool dirty;              /* in a block's first cell: the block owes a write-back */
    uint16_t reader, writer; /* tickets of the last copies that read and write it */
};

struct page {
    struct page *next;
    uint32_t address;
    struct cell cells[PAGE_BYTES];
};

struct copy {
    uint32_t source, destination, bytes, rows, source_stride, destination_stride;
};

struct written_byte {
    uint32_t address;
    uint8_t value;
};

struct reference {
    struct page *pages, *page_at[1 << 20];
    uint64_t salt; /* for memory's first contents */

    /* Reset clears all from here on. */
    uint32_t direct_ways;
    uint32_t lent_address, lent_bytes; /* to the history log */
    uint32_t counters[SPM_COUNTERS];
    uint32_t unknown_counters; /* a bit for each that counts what no bus shows */

    /* A copy takes effect here once the core has learnt that it finished. */
    struct copy copies[MOST_COPIES];
    uint32_t started, finished;

    /* The ERROR bits that must be set by now, and those that will be once all has settled. */
    uint32_t errors_due, errors_coming;
    uint32_t errors_possible; /* and those that depend on what no bus shows */
    uint32_t suspects[MOST_SUSPECTS], suspect_count; /* for ERROR_ADDRESS */

    struct {
        bool failed;
        uint32_t block;
    } recent_beats[LOSS_CYCLES];
};

/* Read IDs below `reads` are fills'. */
static inline unsigned copy_id(const struct geometry *geometry)
{
    return geometry->reads;
}

static inline unsigned log_id(const struct geometry *geometry)
{
    return geometry->reads + 2;
}

enum region region_of(const struct geometry *geometry, uint32_t address);
struct cell *cell_at(struct bench *bench, uint32_t address);
struct cell *block_at(struct bench *bench, uint32_t address);

/* The cell's `stored`, without making cells for every page that a wild prediction reads. */
uint8_t stored_at(const struct bench *bench, uint32_t address);

void reference_reset(struct bench *bench);
void reference_destroy(struct reference *reference);
void reference_tick(struct bench *bench);

/* The block's stores are gone, and loads will see memory. */
void reference_drop(struct bench *bench, uint32_t block);

void reference_expect_error(struct bench *bench, uint32_t bit, uint32_t address);

/* What the buses show. */
void reference_response(struct bench *bench, const struct request *request);
void reference_burst(struct bench *bench, const struct burst *burst);
void reference_read(struct bench *bench, const struct burst *burst);
void reference_read_failed(struct bench *bench, const struct burst *burst, uint32_t address);
void reference_write(struct bench *bench, const struct burst *burst,
                     const struct written_byte *bytes, uint32_t count, bool failed);

#endif
