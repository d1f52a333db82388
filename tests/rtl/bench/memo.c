#include <string.h>

#include "tests/rtl/bench/bench.h"

uint32_t memo_never(const struct bench *bench)
{
    return (1U << bench->geometry.stamp_bits) - 1;
}

static uint32_t sub_page_bytes(const struct bench *bench)
{
    return PAGE_BYTES / bench->geometry.sub_pages;
}

void memo_doubt(struct bench *bench, enum doubt doubt)
{
    if (bench->memo.tracking && doubt > bench->memo.doubt) {
        bench->memo.doubt = doubt;
        bench->reference.unknown_counters |= 1U << SPM_COUNTER_STAMPS;
    }
}

/* The record of the lowest tracked page that ends after the address. */
static struct record *next_record(struct memo *memo, uint64_t address)
{
    struct record *next = NULL;

    for (struct record *record = memo->records; record < memo->records + memo->record_count;
         record++) {
        if ((uint64_t)record->page + PAGE_BYTES > address && (!next || record->page < next->page)) {
            next = record;
        }
    }
    return memo->tracking ? next : NULL;
}

struct record *memo_record(struct bench *bench, uint32_t physical)
{
    struct record *record = next_record(&bench->memo, physical);

    return record && record->page <= physical ? record : NULL;
}

static void stamp(struct bench *bench, struct sub_page *sub_page, uint8_t new_index)
{
    struct memo *memo = &bench->memo;

    sub_page->stamp = memo->count + 1;
    memo->structures[sub_page->index] = memo->structures[new_index] = sub_page->stamp;
    sub_page->index = new_index;
    COVER(bench, COUNT_STOPS, sub_page->stamp == memo_never(bench));
    memo->count += sub_page->stamp != memo_never(bench);
    bench->reference.counters[SPM_COUNTER_STAMPS]++;
}

void memo_stamp(struct bench *bench, uint32_t first, uint64_t bytes)
{
    uint64_t address = first & -sub_page_bytes(bench), end = bytes > 0 ? first + bytes : 0;

    for (struct record *record; (record = next_record(&bench->memo, address));) {
        address = address > record->page ? address : record->page;
        if (address >= end) {
            return;
        }
        struct sub_page *sub_page =
            &record->sub_pages[(address - record->page) / sub_page_bytes(bench)];
        if (sub_page->index != 0) {
            stamp(bench, sub_page, sub_page->index);
        }
        address += sub_page_bytes(bench);
    }
}

/* Rows that will be refused are stamped too. */
void memo_copy_started(struct bench *bench, const struct copy *copy, uint32_t ticket)
{
    struct memo *memo = &bench->memo;
    uint32_t count = memo->before_copy[ticket % MOST_COPIES] = memo->count;

    if (bench->reference.finished + 1 == ticket) {
        memo->before_copies = count;
    }
    if (!memo->tracking || copy->bytes == 0 || copy->bytes > bench->geometry.size_bytes) {
        return;
    }
    if (copy->rows > UINT16_MAX) {
        memo_stamp(bench, 0, 1ULL << 32);
        return;
    }
    for (uint32_t row = 0; row < copy->rows; row++) {
        memo_stamp(bench, copy->destination + row * copy->destination_stride, copy->bytes);
    }
    COVER(bench, COPY_STAMPS, memo->count != count);
}

/* Answers. */

static void expect(struct bench *bench, const struct request *request, const char *name,
                   uint32_t exact, uint32_t if_broken)
{
    enum doubt doubt = bench->memo.doubt;

    REQUIRE(bench, !request->error, "%s fails", name);
    COVER(bench, GIVES_UP, doubt == MAY_BE_BROKEN && request->data != exact);
    REQUIRE(bench,
            request->data == exact || (doubt != EXACT && request->data == if_broken) ||
                doubt == UNKNOWN,
            "%s gives %#x, not %#x", name, request->data, exact);
}

static uint32_t structure_update(const struct bench *bench, uint8_t index)
{
    return bench->memo.tracking && index != 0 ? bench->memo.structures[index] : memo_never(bench);
}

static void check_updates(struct bench *bench, const struct request *request, uint32_t structures,
                          uint32_t since)
{
    bool changed = false;

    do {
        changed |= structure_update(bench, structures) > since;
        structures >>= 8;
    } while (structures != 0);
    COVER(bench, CHANGED, changed && bench->memo.tracking);
    COVER(bench, UNCHANGED, !changed && since < memo_never(bench));
    expect(bench, request, "chk_updates", changed, memo_never(bench) > since);
}

/* While a copy may be unfinished, the count may be an earlier one. See also drive_num_stores(). */
static void check_num_stores(struct bench *bench, const struct request *request)
{
    const struct memo *memo = &bench->memo;
    bool is_earlier = bench->reference.finished != bench->reference.started &&
                      request->data >= memo->before_copies && request->data < memo->count;

    expect(bench, request, "num_stores", is_earlier ? request->data : memo->count, request->data);
}

static void act_on_sub_page(struct bench *bench, const struct request *request, unsigned funct3,
                            uint32_t address, uint8_t new_index)
{
    struct translation translation = {0};

    if (bench->memo.tracking) {
        translation = tables_translate(bench, address, false);
    }
    struct record *record = memo_record(bench, translation.physical);
    struct sub_page untracked = {0}, *sub_page = &untracked;

    if (record) {
        sub_page = &record->sub_pages[translation.physical % PAGE_BYTES / sub_page_bytes(bench)];
    } else if (funct3 == STORE_INDEX && translation.fault == 0) {
        translation.fault = SPM_FAULT_NO_RECORD;
    }
    if (funct3 == STORE_INDEX && request->error && translation.fault == 0 &&
        bench->memo.doubt != EXACT) {
        bench->tables.faults |= 1 << SPM_FAULT_NO_RECORD | 1 << SPM_FAULT_WALK;
    } else if (tables_refused(bench, request, translation.fault)) {
        return;
    } else if (funct3 == GET_INDEX) {
        expect(bench, request, "get_index", sub_page->index, request->data);
    } else if (funct3 == LAST_UPDATE) {
        expect(bench, request, "last_update of a sub-page",
               sub_page->index != 0 ? sub_page->stamp : memo_never(bench), memo_never(bench));
    } else {
        REQUIRE(bench, !request->error, "store_index fails");
        COVER(bench, INDEX_MOVES, sub_page->index != 0 && sub_page->index != new_index);
        stamp(bench, sub_page, new_index);
    }
}

static void execute(struct bench *bench, const struct request *request, unsigned funct3,
                    uint32_t rs1, uint32_t rs2)
{
    if (funct3 == NUM_STORES) {
        check_num_stores(bench, request);
    } else if (funct3 == CHK_UPDATES) {
        check_updates(bench, request, rs1, rs2);
    } else if (funct3 == LAST_UPDATE && rs2 & 1) {
        expect(bench, request, "last_update of a structure", structure_update(bench, rs1),
               memo_never(bench));
    } else {
        act_on_sub_page(bench, request, funct3, rs1, rs2);
    }
}

void memo_instruction(struct bench *bench, const struct request *request)
{
    if (request->funct3 > CHK_UPDATES || bench->geometry.dtlb_entries == 0) {
        COVER(bench, ILLEGAL_INSTRUCTION, true);
        REQUIRE(bench, request->error, "an illegal instruction passes");
    } else {
        execute(bench, request, request->funct3, request->rs1, request->rs2);
    }
}

/* Registers. */

static void write_register(struct bench *bench, const struct request *request, uint32_t offset)
{
    struct memo *memo = &bench->memo;

    switch (offset) {
    case SPM_REG_DTLB_SATP:
        bench->tables.translating = request->data >> 31;
        memo->satp = request->data & 0x800fffff;
        break;
    case SPM_REG_MEMO_DIRECTORY:
        memo->directory = request->data & 0xfffff001;
        memo->tracking = request->data & 1;
        memo->doubt = EXACT;
        memo->count = memo->before_copies = 0;
        memset(memo->structures, 0, sizeof memo->structures);
        memset(memo->before_copy, 0, sizeof memo->before_copy);
        break;
    case SPM_REG_MEMO_OPERAND:
        memo->operand = request->data;
        break;
    case SPM_REG_MEMO_SINCE:
        memo->since = request->data;
        break;
    case SPM_REG_MEMO_INDEX:
        execute(bench, request, STORE_INDEX, memo->operand, request->data);
        break;
    default:
        break;
    }
    if (memo->tracking || bench->tables.translating) {
        bench->reference.unknown_counters |= 1U << SPM_COUNTER_LOADS | 1U << SPM_COUNTER_STORES;
    }
}

static void read_register(struct bench *bench, const struct request *request, uint32_t offset)
{
    const struct memo *memo = &bench->memo;
    const uint32_t plain[][2] = {
        {SPM_REG_DTLB_SATP, memo->satp},
        {SPM_REG_DTLB_FLUSH, 0},
        {SPM_REG_MEMO_DIRECTORY, memo->directory},
        {SPM_REG_MEMO_SUB_PAGE_BYTES, sub_page_bytes(bench)},
        {SPM_REG_MEMO_NEVER, memo_never(bench)},
        {SPM_REG_MEMO_OPERAND, memo->operand},
        {SPM_REG_MEMO_SINCE, memo->since},
    };

    for (size_t i = 0; i < COUNT_OF(plain); i++) {
        REQUIRE(bench, offset != plain[i][0] || request->data == plain[i][1],
                "register %#x holds %#x, not %#x", offset, request->data, plain[i][1]);
    }
    if (offset == SPM_REG_DTLB_FAULT) {
        REQUIRE(bench, request->data < 8 && bench->tables.faults >> request->data & 1,
                "DTLB_FAULT is %u without cause", request->data);
        bench->tables.faults = 1 << request->data;
    } else if (offset == SPM_REG_MEMO_STORES) {
        execute(bench, request, NUM_STORES, 0, 0);
    } else if (offset == SPM_REG_MEMO_INDEX) {
        execute(bench, request, GET_INDEX, memo->operand, 0);
    } else if (offset == SPM_REG_MEMO_SUB_PAGE_UPDATE) {
        execute(bench, request, LAST_UPDATE, memo->operand, 0);
    } else if (offset == SPM_REG_MEMO_CHECK) {
        execute(bench, request, CHK_UPDATES, memo->operand, memo->since);
    } else if (offset - SPM_REG_MEMO_STRUCTURE_UPDATE < 4 * SPM_WORDS_MEMO_STRUCTURE_UPDATE) {
        execute(bench, request, LAST_UPDATE, (offset - SPM_REG_MEMO_STRUCTURE_UPDATE) / 4, 1);
    }
}

void memo_register(struct bench *bench, const struct request *request)
{
    uint32_t offset = (request->address - bench->geometry.register_base) & -4;

    if (bench->geometry.dtlb_entries > 0 && request->byte_enable == 0xf) {
        (request->write ? write_register : read_register)(bench, request, offset);
    }
}
