#include "tests/rtl/bench/bench.h"

void tables_poke(struct bench *bench, uint32_t address, uint32_t word)
{
    struct cell *cells = cell_at(bench, address);

    for (unsigned lane = 0; lane < 4; lane++) {
        cells[lane].value = cells[lane].stored = word >> 8 * lane;
    }
}

uint32_t tables_peek(const struct bench *bench, uint32_t address)
{
    uint32_t word = 0;

    for (unsigned lane = 0; lane < 4; lane++) {
        word |= (uint32_t)stored_at(bench, address + lane) << 8 * lane;
    }
    return word;
}

void tables_lay_out(struct bench *bench, bool cacheable)
{
    struct tables *tables = &bench->tables;
    uint64_t *random = &bench->random;

    tables->bytes = TABLES_BYTES;
    tables->address = 0x40000 + (cacheable ? bench->geometry.cacheable_first
                                           : bench->geometry.cacheable_last + 1);
    for (uint32_t i = 0; i < 1024; i++) {
        tables_poke(bench, tables->address + 4 * i,
                    i << 20 | PTE_OPEN | (random_bits(random) & PTE_IGNORED));
    }
    for (uint32_t offset = LEAVES_OFFSET; offset < RECORDS_OFFSET; offset += 4) {
        tables_poke(bench, tables->address + offset, random_bits(random) & ~1U);
    }
    for (uint32_t i = 0; i < ALIASES; i++) {
        uint32_t megapage = ALIAS_BASE + i % 4 * MEGAPAGE_BYTES;
        uint32_t leaves = tables->address + LEAVES_OFFSET + i % 2 * PAGE_BYTES;

        tables_poke(bench, tables->address + (megapage >> 20), leaves >> 2 | PTE_VALID);
        tables->aliases[i] =
            i % 4 < 2 ? (struct alias){megapage + below(random, 1024) * PAGE_BYTES, PAGE_BYTES, 0}
                      : (struct alias){megapage, MEGAPAGE_BYTES, 0};
    }
}

bool is_in_tables(const struct bench *bench, uint32_t address)
{
    return address - bench->tables.address < bench->tables.bytes;
}

bool is_in_records(const struct bench *bench, uint32_t address)
{
    return is_in_tables(bench, address) && address - bench->tables.address >= RECORDS_OFFSET;
}

static unsigned leaf_fault(const struct bench *bench, uint32_t pte, uint32_t address,
                           uint32_t leaf_bytes, bool write)
{
    uint32_t frame = pte >> 10 << 12;
    uint32_t needed = write ? PTE_OPEN : PTE_READ | PTE_ACCESSED;

    if (frame % leaf_bytes != 0) {
        return SPM_FAULT_UNMAPPED;
    }
    if ((pte & needed) != needed ||
        (bench->geometry.register_base - frame < leaf_bytes && address - frame >= leaf_bytes)) {
        return SPM_FAULT_DENIED;
    }
    return pte >> 30 ? SPM_FAULT_WALK : 0;
}

/* Sv32, where hardware sets neither A nor D. */
struct translation tables_translate(const struct bench *bench, uint32_t address, bool write)
{
    uint32_t table = bench->tables.address;

    if (!bench->tables.translating) {
        return (struct translation){address, 0};
    }
    for (uint32_t bytes = MEGAPAGE_BYTES;; bytes /= 1024) {
        uint32_t pte = tables_peek(bench, table + address / bytes % 1024 * 4);

        table = pte >> 10 << 12;
        if (!(pte & PTE_VALID) || (pte & (PTE_READ | PTE_WRITE)) == PTE_WRITE) {
            return (struct translation){0, SPM_FAULT_UNMAPPED};
        }
        if (pte & (PTE_READ | PTE_EXECUTE)) {
            return (struct translation){table + address % bytes,
                                        leaf_fault(bench, pte, address, bytes, write)};
        }
        if (bytes == PAGE_BYTES || pte & (PTE_USER | PTE_ACCESSED | PTE_DIRTY)) {
            return (struct translation){0, SPM_FAULT_UNMAPPED};
        }
        if (pte >> 30) {
            return (struct translation){0, SPM_FAULT_WALK};
        }
    }
}

uint32_t tables_virtual_address(struct bench *bench, uint32_t physical, bool write)
{
    if (!bench->tables.translating || region_of(&bench->geometry, physical) == REGISTERS) {
        return physical;
    }
    for (uint32_t i = below(&bench->random, ALIASES); i < ALIASES; i++) {
        const struct alias *alias = &bench->tables.aliases[i];

        if (physical - alias->target < alias->bytes) {
            uint32_t address = alias->address + (physical - alias->target);
            struct translation translation = tables_translate(bench, address, write);

            if (translation.fault == 0 && translation.physical == physical) {
                COVER(bench, PAGE_ALIAS, alias->bytes == PAGE_BYTES);
                COVER(bench, MEGAPAGE_ALIAS, alias->bytes == MEGAPAGE_BYTES);
                COVER(bench, OFFSET_MOVES, (address - physical) % bench->geometry.way_bytes);
                return address;
            }
        }
    }
    return physical;
}

bool tables_refused(struct bench *bench, const struct request *request, unsigned fault)
{
    unsigned walk = request->walk_may_fail && request->transfers == 0 ? 1 << SPM_FAULT_WALK : 0;

    if (fault != 0) {
        REQUIRE(bench, request->error, "the DTLB passes what it must refuse with fault %u", fault);
        COVER(bench, FAULT_UNMAPPED, fault == SPM_FAULT_UNMAPPED);
        COVER(bench, FAULT_DENIED, fault == SPM_FAULT_DENIED);
        COVER(bench, FAULT_BEYOND, fault == SPM_FAULT_WALK);
        COVER(bench, FAULT_NO_RECORD, fault == SPM_FAULT_NO_RECORD);
        bench->tables.faults = 1 << fault | walk;
    } else if (request->error && walk) {
        COVER(bench, WALK_FAILED, true);
        bench->tables.faults |= walk;
    }
    return fault != 0 || (request->error && walk);
}

void tables_read_failed(struct bench *bench, uint32_t address)
{
    if (address - bench->tables.address >= DIRECTORY_OFFSET) {
        COVER(bench, DIRECTORY_FAILED, bench->memo.tracking && !is_in_records(bench, address));
        COVER(bench, RECORD_FAILED, bench->memo.tracking && is_in_records(bench, address));
        memo_doubt(bench, MAY_BE_BROKEN);
    } else if (bench->port.outstanding) {
        bench->port.outstanding->walk_may_fail = true;
    }
}
