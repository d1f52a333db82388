#include "tests/rtl/bench/driver.h"

void drive_split(struct bench *bench, uint32_t direct_ways)
{
    const struct geometry *geometry = &bench->geometry;
    struct reference *reference = &bench->reference;
    bool possible = direct_ways < geometry->ways;

    COVER(bench, SPLIT_REFUSED, !possible);
    COVER(bench, SPLIT_GROWS, possible && direct_ways > reference->direct_ways);
    COVER(bench, SPLIT_SHRINKS, direct_ways < reference->direct_ways);
    COVER(bench, SPLIT_BUSY,
          possible && direct_ways != reference->direct_ways && bench->memory.read_count > 0);
    REQUIRE(bench, drive_try_write(bench, SPM_REG_DIRECT_WAYS, direct_ways) == possible,
            "a split at %u ways %s", direct_ways, possible ? "faults" : "does not fault");
    memo_stamp(bench, geometry->direct_base, geometry->size_bytes);
    if (possible) {
        REQUIRE(bench, drive_poll(bench), "a split was answered before the copies had finished");
        for (uint32_t offset = direct_ways * geometry->way_bytes;
             offset < reference->direct_ways * geometry->way_bytes; offset++) {
            cell_at(bench, geometry->direct_base + offset)->known = false;
        }
        reference->direct_ways = direct_ways;
    }
    drive_expect(bench, SPM_REG_DIRECT_WAYS, reference->direct_ways);
}

uint32_t lendable_address(const struct bench *bench)
{
    return (bench->geometry.cacheable_first & -LENDABLE_BYTES) + 6 * LENDABLE_BYTES;
}

static bool meets(uint32_t address, uint32_t bytes, uint32_t other, uint32_t other_bytes)
{
    return address - other < other_bytes || other - address < bytes;
}

bool meets_reserved(const struct bench *bench, uint32_t address, uint32_t bytes)
{
    return meets(address, bytes, lendable_address(bench), LENDABLE_BYTES) ||
           (bench->tables.bytes > 0 &&
            (meets(address, bytes, bench->tables.address, TABLES_BYTES) ||
             meets(address, bytes, ALIAS_BASE, ALIAS_BYTES)));
}

/* A transfer that began under an earlier, larger loan may still be on its way. */
void drive_lend(struct bench *bench, uint32_t bytes)
{
    struct reference *reference = &bench->reference;

    reference->lent_address = lendable_address(bench);
    reference->lent_bytes = bytes > reference->lent_bytes ? bytes : reference->lent_bytes;
    drive_write(bench, SPM_REG_HISTORY_ADDRESS, reference->lent_address);
    drive_write(bench, SPM_REG_HISTORY_BYTES, bytes);
}

struct range {
    uint64_t first, end;
    uint32_t command;
};

typedef void block_visitor(struct bench *bench, const struct range *range, uint32_t block);

static void visit_dirty_blocks(struct bench *bench, const struct range *range, block_visitor *visit)
{
    uint32_t block_bytes = bench->geometry.block_bytes;

    for (const struct page *page = bench->reference.pages; page; page = page->next) {
        if ((uint64_t)page->address + PAGE_BYTES <= range->first || page->address >= range->end) {
            continue;
        }
        for (uint32_t offset = 0; offset < PAGE_BYTES; offset += block_bytes) {
            uint64_t block = page->address + offset;

            if (page->cells[offset].dirty && block + block_bytes > range->first &&
                block < range->end) {
                visit(bench, range, block);
            }
        }
    }
}

static bool drops(const struct bench *bench, const struct range *range, uint32_t block)
{
    return !(range->command & SPM_RANGE_CLEAN) && block >= range->first &&
           (uint64_t)block + bench->geometry.block_bytes <= range->end;
}

/* A copy would race with the command to clean or to drop the block. */
static void prepare_block(struct bench *bench, const struct range *range, uint32_t block)
{
    COVER(bench, CLEAN, range->command & SPM_RANGE_CLEAN);
    COVER(bench, INVALIDATE_PARTIAL,
          !(range->command & SPM_RANGE_CLEAN) && !drops(bench, range, block));
    for (uint32_t i = 0; i < bench->geometry.block_bytes && drops(bench, range, block); i++) {
        drive_wait_for_byte(bench, block + i, true);
    }
}

static void check_block(struct bench *bench, const struct range *range, uint32_t block)
{
    REQUIRE(bench, drops(bench, range, block), "the block at %08x was not cleaned", block);
    COVER(bench, INVALIDATE_DROPS, true);
    reference_drop(bench, block);
}

static void stamp_range(struct bench *bench, const struct range *range)
{
    uint32_t records = bench->tables.address + RECORDS_OFFSET, count = bench->memo.count;

    memo_stamp(bench, range->first, range->end - range->first);
    COVER(bench, RANGE_STAMPS, bench->memo.count != count);
    if (!(range->command & SPM_RANGE_CLEAN) && range->first < records + RECORDS_BYTES &&
        range->end > records) {
        memo_doubt(bench, range->command & SPM_RANGE_ALL ? MAY_BE_BROKEN : UNKNOWN);
    }
}

void drive_range(struct bench *bench, uint32_t address, uint32_t bytes, uint32_t command)
{
    bool all = command & SPM_RANGE_ALL;
    bool acts = command & (SPM_RANGE_CLEAN | SPM_RANGE_INVALIDATE) && (all || bytes != 0);
    struct range range = {all ? 0 : address, all ? 1ULL << 32 : (uint64_t)address + bytes, command};

    if (acts) {
        visit_dirty_blocks(bench, &range, prepare_block);
    }
    drive_write(bench, SPM_REG_RANGE_ADDRESS, address);
    drive_write(bench, SPM_REG_RANGE_BYTES, bytes);
    COVER(bench, RANGE_ALL, all);
    COVER(bench, RANGE_EMPTY, !all && bytes == 0);
    COVER(bench, RANGE_LARGE, !all && bytes > bench->geometry.size_bytes);
    COVER(bench, RANGE_WRAPS, range.end > 1ULL << 32);
    COVER(bench, RANGE_BUSY, bench->memory.read_count > 0);
    drive_write(bench, SPM_REG_RANGE_COMMAND, command);
    if (acts) {
        visit_dirty_blocks(bench, &range, check_block);
    }
    if (acts && command & SPM_RANGE_INVALIDATE) {
        stamp_range(bench, &range);
    }
}

void drive_foreign_write(struct bench *bench, uint32_t address, uint32_t bytes)
{
    if (bench->reference.finished != bench->reference.started) {
        drive_wait(bench, bench->reference.started);
    }
    drive_range(bench, address, bytes, SPM_RANGE_CLEAN);
    for (uint64_t at = address; at < (uint64_t)address + bytes && at <= UINT32_MAX; at++) {
        struct cell *cell = cell_at(bench, at);

        if (region_of(&bench->geometry, at) != DIRECT && !meets_reserved(bench, at, 1)) {
            REQUIRE(bench, cell->stored == cell->value, "a clean left %02x at %08x, not %02x",
                    cell->stored, (uint32_t)at, cell->value);
            cell->value = cell->stored = random_bits(&bench->random);
        }
    }
    COVER(bench, FOREIGN_WRITE, true);
    drive_range(bench, address, bytes, SPM_RANGE_INVALIDATE);
}
