/* What the memo unit must answer: every stamp, exactly, with no DTLB in between. It follows the
 * instructions and the registers as they are answered. */
#ifndef TESTS_RTL_BENCH_MEMO_H
#define TESTS_RTL_BENCH_MEMO_H

#include "tests/rtl/bench/reference.h"

enum {
    MOST_RECORDS = 32,
    MOST_SUB_PAGES = 128
};

enum funct3 {
    NUM_STORES,
    GET_INDEX,
    STORE_INDEX,
    LAST_UPDATE,
    CHK_UPDATES
};

/* It lasts until MEMO_DIRECTORY is written. */
enum doubt {
    EXACT,
    MAY_BE_BROKEN, /* memory failed the unit, which may have given up: any stamp may read `never` */
    UNKNOWN        /* the reference cannot tell what was stamped */
};

struct sub_page {
    uint8_t index;
    uint32_t stamp;
};

struct record {
    uint32_t page;
    struct sub_page sub_pages[MOST_SUB_PAGES];
};

struct memo {
    uint32_t satp, directory, operand, since; /* the registers */
    bool tracking;
    enum doubt doubt;

    uint32_t count, structures[256];
    uint32_t before_copy[MOST_COPIES]; /* the count, by ticket */
    uint32_t before_copies;            /* at the last start that surely found the DMA idle */

    uint32_t records_address;
    struct record records[MOST_RECORDS];
    unsigned record_count, table_count; /* of those that the directory names */
};

uint32_t memo_never(const struct bench *bench);
struct record *memo_record(struct bench *bench, uint32_t physical);
void memo_doubt(struct bench *bench, enum doubt doubt);

/* Physical bytes that a store, a copy or a command changes. */
void memo_stamp(struct bench *bench, uint32_t first, uint64_t bytes);
void memo_copy_started(struct bench *bench, const struct copy *copy, uint32_t ticket);

void memo_instruction(struct bench *bench, const struct request *request);
void memo_register(struct bench *bench, const struct request *request);

#endif
