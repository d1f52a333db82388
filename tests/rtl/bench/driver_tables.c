#include "tests/rtl/bench/driver.h"

static void change_word(struct bench *bench, uint32_t address, uint32_t word)
{
    tables_poke(bench, address, word);
    drive_range(bench, address, 4, SPM_RANGE_INVALIDATE);
}

void drive_translation(struct bench *bench, bool on)
{
    uint32_t ignored = random_bits(&bench->random) & 0x7ff00000;

    drive_write(bench, SPM_REG_DTLB_SATP,
                (uint32_t)on << 31 | ignored | bench->tables.address >> 12);
}

static void flush(struct bench *bench)
{
    if (chance(&bench->random, 70)) {
        drive_write(bench, SPM_REG_DTLB_FLUSH, random_bits(&bench->random));
    } else {
        drive_translation(bench, bench->tables.translating);
    }
}

static uint32_t leaves_of(const struct bench *bench, const struct alias *alias)
{
    return bench->tables.address + LEAVES_OFFSET + alias->address / MEGAPAGE_BYTES % 2 * PAGE_BYTES;
}

void drive_root_entry(struct bench *bench, const struct alias *alias, uint32_t pte)
{
    if (!(pte & (PTE_READ | PTE_EXECUTE))) {
        pte = (pte & 0xc00003ff) | leaves_of(bench, alias) >> 2;
    }
    change_word(bench, bench->tables.address + alias->address / MEGAPAGE_BYTES * 4, pte);
    flush(bench);
}

void drive_map(struct bench *bench, struct alias *alias, uint32_t physical, uint32_t bits)
{
    alias->target = physical & -alias->bytes;
    if (alias->bytes == MEGAPAGE_BYTES) {
        drive_root_entry(bench, alias, alias->target >> 2 | bits);
    } else {
        change_word(bench, leaves_of(bench, alias) + alias->address / PAGE_BYTES % 1024 * 4,
                    alias->target >> 2 | bits);
        flush(bench);
    }
}

/* Stamps. */

static uint32_t record_bytes(const struct bench *bench)
{
    return 4 * bench->geometry.sub_pages;
}

static uint32_t upper_entry(const struct bench *bench, uint32_t page)
{
    return bench->tables.address + DIRECTORY_OFFSET + page / MEGAPAGE_BYTES * 4;
}

static uint32_t lower_entry(const struct bench *bench, uint32_t page)
{
    return (tables_peek(bench, upper_entry(bench, page)) & -PAGE_BYTES) +
           page / PAGE_BYTES % 1024 * 4;
}

static void empty_directory(struct bench *bench)
{
    struct memo *memo = &bench->memo;

    for (unsigned i = 0; i < memo->record_count; i++) {
        change_word(bench, lower_entry(bench, memo->records[i].page), 0);
    }
    for (unsigned i = 0; i < memo->record_count; i++) {
        change_word(bench, upper_entry(bench, memo->records[i].page), 0);
    }
    memo->record_count = memo->table_count = 0;
}

/* Any stamps will do, as the reference is exact. */
static void fill_records(struct bench *bench)
{
    struct memo *memo = &bench->memo;
    uint32_t bytes = MOST_RECORDS * record_bytes(bench);

    memo->records_address = bench->tables.address + RECORDS_OFFSET +
                            below(&bench->random, RECORDS_BYTES / bytes) * bytes;
    drive_range(bench, memo->records_address, bytes, SPM_RANGE_CLEAN);
    for (uint32_t i = 0; i < bytes / 4; i++) {
        struct sub_page *sub_page =
            &memo->records[i / bench->geometry.sub_pages].sub_pages[i % bench->geometry.sub_pages];

        sub_page->index = random_index(bench);
        sub_page->stamp = random_bits(&bench->random) & memo_never(bench);
        tables_poke(bench, memo->records_address + 4 * i,
                    (uint32_t)sub_page->index << 24 | sub_page->stamp);
    }
    drive_range(bench, memo->records_address, bytes, SPM_RANGE_INVALIDATE);
}

uint8_t random_index(struct bench *bench)
{
    return ONE_OF(&bench->random, 0, 0, 1, 2, 3, 0x55, 0xaa, 0xff, below(&bench->random, 256));
}

void drive_tracking(struct bench *bench, bool on)
{
    uint32_t ignored = random_bits(&bench->random) & 0xffe;

    if (bench->memo.tracking || !on) {
        drive_write(bench, SPM_REG_MEMO_DIRECTORY, random_bits(&bench->random) & ~1U);
    }
    if (on) {
        empty_directory(bench);
        fill_records(bench);

        /* A lost store shows when its fill ends, and would then break the new start too. */
        if (bench->reference.errors_possible & SPM_ERROR_WRITE_BACK) {
            bench_settle(bench);
        }
        drive_write(bench, SPM_REG_MEMO_DIRECTORY,
                    (bench->tables.address + DIRECTORY_OFFSET) | ignored | 1);
    }
}

void drive_track(struct bench *bench, uint32_t physical)
{
    struct memo *memo = &bench->memo;
    uint32_t page = physical & -PAGE_BYTES;
    bool has_table = tables_peek(bench, upper_entry(bench, page)) & 1;

    if (!memo->tracking || memo_record(bench, page) || memo->record_count == MOST_RECORDS ||
        (!has_table && memo->table_count == DIRECTORY_TABLES)) {
        return;
    }
    if (!has_table) {
        change_word(bench, upper_entry(bench, page),
                    bench->tables.address + DIRECTORY_OFFSET + ++memo->table_count * PAGE_BYTES +
                        1);
    }
    change_word(bench, lower_entry(bench, page),
                memo->records_address + memo->record_count * record_bytes(bench) + 1);
    flush(bench);
    memo->records[memo->record_count++].page = page;
}

struct request drive_instruction(struct bench *bench, unsigned funct3, uint32_t rs1, uint32_t rs2)
{
    struct request request = {.is_instruction = true, .funct3 = funct3, .rs1 = rs1, .rs2 = rs2};

    port_serve(bench, &request, 1);
    return request;
}

void drive_num_stores(struct bench *bench)
{
    uint32_t count = drive_instruction(bench, NUM_STORES, 0, 0).data;

    if (bench->geometry.copy_queue > 0 && !drive_poll(bench) && bench->memo.doubt == EXACT) {
        uint32_t before = bench->memo.before_copy[(bench->reference.finished + 1) % MOST_COPIES];

        COVER(bench, COUNT_HELD_BACK, before != bench->memo.count);
        REQUIRE(bench, count <= before, "num_stores gives %u, and a copy from %u is unfinished",
                count, before);
    }
}
