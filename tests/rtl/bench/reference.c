#include <err.h>
#include <stdlib.h>
#include <string.h>

#include "tests/rtl/bench/bench.h"

static bool is_cacheable(const struct geometry *geometry, uint32_t address)
{
    return address >= geometry->cacheable_first && address <= geometry->cacheable_last;
}

enum region region_of(const struct geometry *geometry, uint32_t address)
{
    if (address - geometry->direct_base < geometry->size_bytes) {
        return DIRECT;
    }
    if (address - geometry->register_base < SPM_REGISTER_WINDOW_BYTES) {
        return REGISTERS;
    }
    return is_cacheable(geometry, address) ? MANAGED : UNCACHED;
}

uint8_t stored_at(const struct bench *bench, uint32_t address)
{
    const struct page *page = bench->reference.page_at[address / PAGE_BYTES];
    uint64_t state = bench->reference.salt + address;

    return page ? page->cells[address % PAGE_BYTES].stored : random_bits(&state);
}

static struct page *add_page(struct bench *bench, uint32_t address)
{
    struct page *page = malloc(sizeof *page);

    if (!page) {
        errx(EXIT_FAILURE, "out of memory");
    }
    page->address = address;
    page->next = bench->reference.pages;
    for (unsigned i = 0; i < PAGE_BYTES; i++) {
        uint8_t value = stored_at(bench, address + i);

        page->cells[i] = (struct cell){.value = value, .stored = value};
    }
    return bench->reference.pages = page;
}

struct cell *cell_at(struct bench *bench, uint32_t address)
{
    struct page **page = &bench->reference.page_at[address / PAGE_BYTES];

    if (!*page) {
        *page = add_page(bench, address & -PAGE_BYTES);
    }
    return &(*page)->cells[address % PAGE_BYTES];
}

struct cell *block_at(struct bench *bench, uint32_t address)
{
    return cell_at(bench, address & -bench->geometry.block_bytes);
}

void reference_reset(struct bench *bench)
{
    struct reference *reference = &bench->reference;

    for (struct page *page = reference->pages; page; page = page->next) {
        for (struct cell *cell = page->cells; cell < page->cells + PAGE_BYTES; cell++) {
            *cell = (struct cell){.value = cell->stored, .stored = cell->stored};
        }
    }
    memset(&reference->direct_ways, 0, sizeof *reference - offsetof(struct reference, direct_ways));
}

void reference_destroy(struct reference *reference)
{
    while (reference->pages) {
        struct page *page = reference->pages;

        reference->pages = page->next;
        free(page);
    }
}

void reference_drop(struct bench *bench, uint32_t block)
{
    struct cell *cells = block_at(bench, block);

    cells->dirty = false;
    for (uint32_t i = 0; i < bench->geometry.block_bytes; i++) {
        if (cells[i].unsaved) {
            cells[i].value = cells[i].stored;
            cells[i].unsaved = false;
        }
    }
}

static void allow_error(struct bench *bench, uint32_t bit, uint32_t address)
{
    struct reference *reference = &bench->reference;

    reference->errors_possible |= bit;
    if (reference->suspect_count < MOST_SUSPECTS) {
        reference->suspects[reference->suspect_count++] = address;
    }
    if (bit == SPM_ERROR_WRITE_BACK) {
        memo_doubt(bench, MAY_BE_BROKEN);
    }
}

void reference_expect_error(struct bench *bench, uint32_t bit, uint32_t address)
{
    allow_error(bench, bit, address);
    bench->reference.errors_coming |= bit;
}

static void expect_error_now(struct bench *bench, uint32_t bit, uint32_t address)
{
    reference_expect_error(bench, bit, address);
    bench->reference.errors_due |= bit;
}

/* A block whose fill has failed cannot be written back, so stores to its first words are lost. */
void reference_tick(struct bench *bench)
{
    unsigned oldest = (bench->cycle + 1) % LOSS_CYCLES;
    uint32_t block = bench->reference.recent_beats[oldest].block;

    if (bench->reference.recent_beats[oldest].failed && block_at(bench, block)->dirty) {
        COVER(bench, STORE_LOST, true);
        reference_drop(bench, block);
        reference_expect_error(bench, SPM_ERROR_WRITE_BACK, block);
    }
    bench->reference.recent_beats[oldest].failed = false;
}

/* The core's side. */

static bool is_arriving(const struct bench *bench, uint32_t address)
{
    for (unsigned i = 0; i < bench->memory.read_count; i++) {
        const struct burst *burst = &bench->memory.reads[i].burst;

        if (burst->id < copy_id(&bench->geometry) &&
            (burst->address ^ address) < bench->geometry.block_bytes) {
            return true;
        }
    }
    return false;
}

static void check_error(struct bench *bench, const struct request *request, enum region region)
{
    const struct geometry *geometry = &bench->geometry;
    bool expected = request->may_fail;

    if (region == DIRECT) {
        expected = request->address - geometry->direct_base >=
                   bench->reference.direct_ways * geometry->way_bytes;
        COVER(bench, PAST_DIRECT, expected);
        COVER(bench, DIRECT_ACCESS, !expected);
    } else if (region == UNCACHED) {
        REQUIRE(bench, request->transfers == 1, "an uncached access to %08x made %u transfers",
                request->address, request->transfers);
        COVER(bench, UNCACHED_LOAD, !request->write);
        COVER(bench, UNCACHED_STORE, request->write);
        COVER(bench, UNCACHED_LOAD_FAILED, expected && !request->write);
        COVER(bench, UNCACHED_STORE_FAILED, expected && request->write);
    } else {
        /* The word may have come before the failure, or with a second fill. */
        expected &= request->error;
        COVER(bench, DEMAND_FAILED, request->error);
        COVER(bench, FILL_RETRIED, request->saw_failure && !request->error);
        COVER(bench, LOAD, !request->error && !request->write);
        COVER(bench, STORE, !request->error && request->write);
        COVER(bench, WORD_BEFORE_BLOCK, !request->error && is_arriving(bench, request->address));
    }
    REQUIRE(bench, request->error == expected, "the access to %08x %s", request->address,
            expected ? "should have failed" : "failed without cause");
}

void reference_response(struct bench *bench, const struct request *request)
{
    struct reference *reference = &bench->reference;
    enum region region = region_of(&bench->geometry, request->address);
    uint32_t word = request->address & -4;

    if (region == REGISTERS && request->fault == 0) {
        memo_register(bench, request);
        return;
    }
    if (tables_refused(bench, request, request->fault)) {
        /* A store that failed behind the DTLB was stamped, and one whose walk failed was not. */
        if (request->fault == 0 && request->write && (request->may_fail || region == DIRECT)) {
            memo_doubt(bench, UNKNOWN);
        }
        return;
    }
    if (request->write) {
        memo_stamp(bench, word, 4);
    }
    check_error(bench, request, region);
    if (region == UNCACHED) {
        reference->counters[SPM_COUNTER_UNCACHED]++;
    } else if (request->error) {
        return;
    } else {
        reference->counters[request->write ? SPM_COUNTER_STORES : SPM_COUNTER_LOADS]++;
    }

    for (unsigned lane = 0; lane < 4; lane++) {
        struct cell *cell = cell_at(bench, word + lane);
        uint8_t byte = request->data >> 8 * lane;

        if (!(request->byte_enable >> lane & 1)) {
            bool beside = request->write && (cell->writer > reference->finished ||
                                             cell->reader > reference->finished);
            COVER(bench, BESIDE_COPY_DIRECT, beside && region == DIRECT);
            COVER(bench, BESIDE_COPY_MANAGED, beside && region == MANAGED);
        } else if (request->write || (region == DIRECT && !cell->known)) {
            cell->value = byte;
            cell->known = true;
            cell->unsaved = request->write && region == MANAGED;
            REQUIRE(bench, region != UNCACHED || cell->stored == byte,
                    "an uncached store did not reach %08x", word + lane);
        } else {
            REQUIRE(bench, request->error || cell->value == byte, "loaded %02x from %08x, not %02x",
                    byte, word + lane, cell->value);
        }
    }
    if (request->write && region == MANAGED) {
        block_at(bench, word)->dirty = true;
    }
}

/* Memory's side. */

void reference_burst(struct bench *bench, const struct burst *burst)
{
    const struct geometry *geometry = &bench->geometry;
    uint32_t last = burst->address + burst->beats * burst->beat_bytes - 1;

    for (uint32_t address = burst->address; address - 1 != last; address += burst->beat_bytes) {
        enum region region = region_of(geometry, address);

        REQUIRE(bench, region == MANAGED || region == UNCACHED, "a burst enters a window at %08x",
                address);
    }
    REQUIRE(bench, burst->address % burst->beat_bytes == 0, "a burst starts inside a beat");
    REQUIRE(bench, burst->cacheable == is_cacheable(geometry, burst->address),
            "the burst at %08x has the wrong cache attribute", burst->address);
}

/* A device may act on every byte that is accessed, so the transfer is no wider than it must be. */
static bool is_transfer_of(const struct bench *bench, const struct request *request,
                           const struct burst *burst, bool write)
{
    if (!request || request->is_instruction || request->fault != 0 || request->write != write ||
        burst->beats != 1 || region_of(&bench->geometry, request->address) != UNCACHED) {
        return false;
    }
    unsigned lanes = request->byte_enable;
    unsigned lowest = __builtin_ctz(lanes);
    uint32_t bytes = lanes == 1U << lowest ? 1 : lanes == 0x3 || lanes == 0xc ? 2 : 4;
    return burst->beat_bytes == bytes &&
           burst->address == (((request->address & -4) + lowest) & -bytes);
}

static bool is_lent(const struct reference *reference, const struct burst *burst)
{
    uint64_t offset = (uint32_t)(burst->address - reference->lent_address);

    return offset + burst->beats * burst->beat_bytes <= reference->lent_bytes;
}

static void check_table_word(struct bench *bench, const struct burst *burst)
{
    REQUIRE(bench, bench->port.outstanding && burst->beats == 1 && burst->beat_bytes == 4,
            "the DTLB has no cause for the transfer at %08x", burst->address);
    COVER(bench, UNCACHED_TABLES, true);
    bench->reference.counters[SPM_COUNTER_UNCACHED]++;
}

void reference_read(struct bench *bench, const struct burst *burst)
{
    const struct geometry *geometry = &bench->geometry;
    struct request *request = bench->port.outstanding;

    bench->reference.counters[SPM_COUNTER_READ_BYTES] += burst->beats * geometry->beat_bytes;
    if (burst->id < copy_id(geometry)) {
        REQUIRE(bench, burst->cacheable, "a fill of %08x, which is uncached", burst->address);
    } else if (burst->id == copy_id(geometry)) {
        for (uint32_t beat = 0; beat < burst->beats; beat++) {
            const struct cell *cells = cell_at(bench, burst->address + beat * burst->beat_bytes);
            bool wanted = false;

            for (uint32_t i = 0; i < burst->beat_bytes; i++) {
                wanted |= cells[i].reader > bench->reference.finished;
            }
            REQUIRE(bench, wanted, "no copy needs beat %u from %08x", beat, burst->address);
        }
    } else if (burst->id == log_id(geometry)) {
        REQUIRE(bench, is_lent(&bench->reference, burst), "the history log reads %08x",
                burst->address);
    } else if (is_in_tables(bench, burst->address)) {
        check_table_word(bench, burst);
    } else {
        REQUIRE(bench, is_transfer_of(bench, request, burst, false),
                "no load asked for the uncached read of %08x", burst->address);
        request->transfers++;
    }
}

void reference_read_failed(struct bench *bench, const struct burst *burst, uint32_t address)
{
    const struct geometry *geometry = &bench->geometry;
    struct request *request = bench->port.outstanding;

    if (is_in_tables(bench, address)) {
        tables_read_failed(bench, address);
        if (burst->cacheable && is_in_records(bench, address)) {
            allow_error(bench, SPM_ERROR_WRITE_BACK, address);
        }
    } else if (burst->id < copy_id(geometry)) {
        bool awaited = request && (request->address ^ address) < geometry->block_bytes;

        COVER(bench, PREFETCH_FAILED, !awaited);
        bench->reference.recent_beats[bench->cycle % LOSS_CYCLES].failed = true;
        bench->reference.recent_beats[bench->cycle % LOSS_CYCLES].block =
            address & -geometry->block_bytes;
        if (awaited) {
            request->saw_failure = true;
            request->may_fail |= burst->accept_cycle > request->grant_cycle;
        }
    } else if (burst->id == copy_id(geometry)) {
        COVER(bench, COPY_READ_FAILED, true);
        expect_error_now(bench, SPM_ERROR_COPY_READ, address);
    } else if (burst->id == log_id(geometry)) {
        COVER(bench, LOG_READ_FAILED, true);
    } else {
        REQUIRE(bench, request, "an uncached load was answered before its data came");
        request->may_fail = true;
    }
}

static void check_write_back(struct bench *bench, const struct burst *burst, uint32_t count)
{
    uint32_t end = burst->address % bench->geometry.block_bytes + count;

    REQUIRE(bench, count == burst->beats * burst->beat_bytes && end <= bench->geometry.block_bytes,
            "a write to %08x passes the write-back of its block", burst->address);
    for (uint32_t i = 0; i < count; i++) {
        cell_at(bench, burst->address + i)->unsaved = false;
    }
    if (end == bench->geometry.block_bytes) {
        COVER(bench, WRITE_BACK, true);
        bench->reference.counters[SPM_COUNTER_WRITE_BACKS]++;
        block_at(bench, burst->address)->dirty = false;
    }
}

static bool stores_exactly(const struct request *request, const struct written_byte *bytes,
                           uint32_t count)
{
    unsigned lanes = 0;

    for (uint32_t i = 0; i < count; i++) {
        lanes |= 1U << bytes[i].address % 4;
    }
    return lanes == request->byte_enable;
}

void reference_write(struct bench *bench, const struct burst *burst,
                     const struct written_byte *bytes, uint32_t count, bool failed)
{
    struct request *request = bench->port.outstanding;

    bench->reference.counters[SPM_COUNTER_WRITE_BYTES] += burst->beats * bench->geometry.beat_bytes;
    if (is_lent(&bench->reference, burst) || is_in_records(bench, burst->address)) {
        for (uint32_t i = 0; i < count; i++) {
            cell_at(bench, bytes[i].address)->value = bytes[i].value;
        }
    }
    if (is_transfer_of(bench, request, burst, true) && stores_exactly(request, bytes, count)) {
        request->transfers++;
        request->may_fail = failed;
    } else if (is_lent(&bench->reference, burst)) {
        COVER(bench, LOG_WRITE_FAILED, failed);
    } else if (is_in_records(bench, burst->address) && !burst->cacheable) {
        check_table_word(bench, burst);
        memo_doubt(bench, failed ? MAY_BE_BROKEN : EXACT);
    } else if (is_in_records(bench, burst->address) || block_at(bench, burst->address)->dirty) {
        COVER(bench, RECORD_WRITTEN, is_in_records(bench, burst->address));
        check_write_back(bench, burst, count);
        COVER(bench, WRITE_BACK_FAILED, failed);
        if (failed) {
            expect_error_now(bench, SPM_ERROR_WRITE_BACK, burst->address);
        }
    } else {
        for (uint32_t i = 0; i < count; i++) {
            REQUIRE(bench, cell_at(bench, bytes[i].address)->writer > bench->reference.finished,
                    "nothing asked for the write to %08x", bytes[i].address);
        }
        COVER(bench, COPY_WRITE_FAILED, failed);
        if (failed) {
            expect_error_now(bench, SPM_ERROR_COPY_WRITE, burst->address);
        }
    }
}
