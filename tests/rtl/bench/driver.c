#include "tests/rtl/bench/driver.h"

void drive_wait_for_byte(struct bench *bench, uint32_t address, bool write)
{
    const struct cell *cell = cell_at(bench, address);
    uint32_t ticket = write && cell->reader > cell->writer ? cell->reader : cell->writer;

    if (ticket > bench->reference.finished) {
        drive_wait(bench, ticket);
    }
}

void drive_accesses(struct bench *bench, struct request *requests, size_t count)
{
    for (const struct request *request = requests; request < requests + count; request++) {
        for (unsigned lane = 0; lane < 4; lane++) {
            if (request->byte_enable >> lane & 1) {
                drive_wait_for_byte(bench, (request->address & -4) + lane, request->write);
            }
        }
    }
    port_serve(bench, requests, count);
}

static bool access_bytes(struct bench *bench, uint32_t address, uint32_t bytes, bool write)
{
    bool sound = true;

    while (bytes > 0) {
        uint32_t part = bytes < 4 - address % 4 ? bytes : 4 - address % 4;
        struct request request = {
            .address = address,
            .byte_enable = ((1U << part) - 1) << address % 4,
            .write = write,
            .data = random_bits(&bench->random),
        };

        drive_accesses(bench, &request, 1);
        sound &= !request.error;
        address += part;
        bytes -= part;
    }
    return sound;
}

bool drive_load(struct bench *bench, uint32_t address, uint32_t bytes)
{
    return access_bytes(bench, address, bytes, false);
}

bool drive_store(struct bench *bench, uint32_t address, uint32_t bytes)
{
    return access_bytes(bench, address, bytes, true);
}

/* Registers. */

static struct request access_register(struct bench *bench, uint32_t offset, bool write,
                                      uint32_t value)
{
    struct request request = {
        .address = bench->geometry.register_base + offset,
        .byte_enable = 0xf,
        .write = write,
        .data = value,
    };

    port_serve(bench, &request, 1);
    return request;
}

uint32_t drive_read(struct bench *bench, uint32_t offset)
{
    struct request request = access_register(bench, offset, false, 0);

    REQUIRE(bench, !request.error, "reading register %#x faults", offset);
    return request.data;
}

bool drive_try_read(struct bench *bench, uint32_t offset)
{
    return !access_register(bench, offset, false, 0).error;
}

bool drive_try_write(struct bench *bench, uint32_t offset, uint32_t value)
{
    return !access_register(bench, offset, true, value).error;
}

void drive_write(struct bench *bench, uint32_t offset, uint32_t value)
{
    REQUIRE(bench, drive_try_write(bench, offset, value), "writing register %#x faults", offset);
}

void drive_expect(struct bench *bench, uint32_t offset, uint32_t value)
{
    uint32_t got = drive_read(bench, offset);

    REQUIRE(bench, got == value, "register %#x holds %#x, not %#x", offset, got, value);
}

/* Errors and counters. */

uint32_t drive_peek_errors(struct bench *bench)
{
    uint32_t due = bench->reference.errors_due;
    uint32_t errors = drive_read(bench, SPM_REG_ERROR);

    REQUIRE(bench, (due & ~errors) == 0, "ERROR is %#x, and lacks some of %#x", errors, due);
    REQUIRE(bench, (errors & ~bench->reference.errors_possible) == 0, "ERROR is %#x without cause",
            errors);
    return errors;
}

/* It names a transfer, which may have begun well before the beat that failed. */
static void check_error_address(struct bench *bench)
{
    const struct reference *reference = &bench->reference;
    uint32_t address = drive_read(bench, SPM_REG_ERROR_ADDRESS);
    uint32_t span_bytes = bench->geometry.block_bytes > 512 ? bench->geometry.block_bytes : 512;
    bool plausible = reference->suspect_count == MOST_SUSPECTS;

    for (uint32_t i = 0; i < reference->suspect_count; i++) {
        plausible |= (reference->suspects[i] ^ address) < span_bytes;
    }
    REQUIRE(bench, plausible, "nothing failed at ERROR_ADDRESS, %08x", address);
    COVER(bench, ERROR_REPORTED, true);
}

static void check_counters(struct bench *bench)
{
    static const enum spm_counter exact[] = {
        SPM_COUNTER_LOADS,       SPM_COUNTER_STORES,     SPM_COUNTER_UNCACHED,
        SPM_COUNTER_WRITE_BACKS, SPM_COUNTER_READ_BYTES, SPM_COUNTER_WRITE_BYTES,
        SPM_COUNTER_COPY_BYTES,  SPM_COUNTER_STAMPS,
    };
    struct reference *reference = &bench->reference;
    unsigned bits = bench->geometry.counter_bits;

    for (size_t i = 0; i < COUNT_OF(exact); i++) {
        uint32_t offset = SPM_REG_COUNTER + 8 * exact[i];

        if (reference->unknown_counters >> exact[i] & 1) {
            reference->counters[exact[i]] = drive_read(bench, offset);
        }
        drive_expect(bench, offset,
                     reference->counters[exact[i]] & (bits < 32 ? (1U << bits) - 1 : ~0U));
    }
    if (!bench->tables.translating && !bench->memo.tracking) {
        reference->unknown_counters = 0;
    } else if (bench->memo.doubt == EXACT) {
        reference->unknown_counters &= ~(1U << SPM_COUNTER_STAMPS);
    }
    for (unsigned i = 0; i < SPM_COUNTERS; i++) {
        drive_expect(bench, SPM_REG_COUNTER + 8 * i + 4, 0);
        bench->coverage->counters[i] += drive_read(bench, SPM_REG_COUNTER + 8 * i);
    }
}

uint32_t drive_audit(struct bench *bench)
{
    struct reference *reference = &bench->reference;

    bench_settle(bench);
    REQUIRE(bench, drive_poll(bench), "the subsystem is at rest with a copy unfinished");
    check_counters(bench);

    reference->errors_due = reference->errors_coming;
    uint32_t errors = drive_peek_errors(bench);
    if (errors != 0) {
        check_error_address(bench);
    }
    for (uint32_t left = errors; left != 0;) {
        uint32_t cleared = random_bits(&bench->random);

        REQUIRE(bench, bench->pins.error_o, "error_o is low with ERROR at %#x", left);
        drive_write(bench, SPM_REG_ERROR, cleared);
        left &= ~cleared;
        drive_expect(bench, SPM_REG_ERROR, left);
    }
    REQUIRE(bench, !bench->pins.error_o, "error_o is high with ERROR clear");
    reference->errors_due = reference->errors_coming = reference->errors_possible = 0;
    reference->suspect_count = 0;
    return errors;
}

void drive_final_checks(struct bench *bench)
{
    const struct geometry *geometry = &bench->geometry;

    drive_audit(bench);
    for (uint32_t offset = 0; offset < bench->reference.direct_ways * geometry->way_bytes;
         offset += 4) {
        const struct cell *cells = cell_at(bench, geometry->direct_base + offset);

        if (cells[0].known || cells[1].known || cells[2].known || cells[3].known) {
            drive_load(bench, geometry->direct_base + offset, 4);
        }
    }

    drive_range(bench, 0, 0, SPM_RANGE_ALL | SPM_RANGE_CLEAN);
    drive_audit(bench);
    for (const struct page *page = bench->reference.pages; page; page = page->next) {
        for (uint32_t i = 0; i < PAGE_BYTES; i++) {
            const struct cell *cell = &page->cells[i];

            REQUIRE(bench,
                    cell->stored == cell->value || region_of(geometry, page->address + i) == DIRECT,
                    "memory ends with %02x at %08x, not %02x", cell->stored, page->address + i,
                    cell->value);
        }
    }
}
