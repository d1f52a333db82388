#include "tests/rtl/bench/driver.h"

/* Whether the row has one side inside the direct ways, and the other outside both windows. */
static bool row_is_allowed(const struct bench *bench, uint32_t direct, uint32_t memory,
                           uint32_t bytes)
{
    const struct geometry *geometry = &bench->geometry;

    if ((uint64_t)(uint32_t)(direct - geometry->direct_base) + bytes >
            bench->reference.direct_ways * geometry->way_bytes ||
        (uint64_t)memory + bytes - 1 > UINT32_MAX) {
        return false;
    }
    for (uint32_t i = 0; i < bytes; i++) {
        enum region region = region_of(geometry, memory + i);

        if (region == DIRECT || region == REGISTERS) {
            return false;
        }
    }
    return true;
}

static bool is_outbound(const struct bench *bench, const struct copy *copy)
{
    return region_of(&bench->geometry, copy->source) == DIRECT;
}

static uint32_t source_row(const struct copy *copy, uint32_t row)
{
    return copy->source + row * copy->source_stride;
}

static uint32_t destination_row(const struct copy *copy, uint32_t row)
{
    return copy->destination + row * copy->destination_stride;
}

static uint32_t allowed_rows(const struct bench *bench, const struct copy *copy)
{
    uint32_t row = 0;

    for (; row < copy->rows && copy->bytes != 0; row++) {
        uint32_t source = source_row(copy, row), destination = destination_row(copy, row);

        if (!(is_outbound(bench, copy) ? row_is_allowed(bench, source, destination, copy->bytes)
                                       : row_is_allowed(bench, destination, source, copy->bytes))) {
            break;
        }
    }
    return row;
}

static bool is_refused(const struct copy *copy, uint32_t rows)
{
    return copy->bytes != 0 && rows < copy->rows;
}

/* What the direct ways held at first is learnt by loading it. */
static void learn_source(struct bench *bench, const struct copy *copy, uint32_t rows)
{
    for (uint32_t row = 0; row < rows; row++) {
        for (uint32_t i = 0; i < copy->bytes; i++) {
            uint32_t address = source_row(copy, row) + i;
            const struct cell *word = cell_at(bench, address & -4);
            struct request request = {.address = address};

            for (unsigned lane = 0; lane < 4; lane++) {
                request.byte_enable |=
                    (!word[lane].known && word[lane].writer <= bench->reference.finished) << lane;
            }
            if (request.byte_enable != 0) {
                port_serve(bench, &request, 1);
            }
            if (request.error && bench->tables.translating) {
                drive_translation(bench, false);
                port_serve(
                    bench,
                    &(struct request){.address = address, .byte_enable = request.byte_enable}, 1);
                drive_translation(bench, true);
            }
        }
    }
}

static void claim_row(struct bench *bench, const struct copy *copy, uint32_t row, uint32_t ticket)
{
    uint32_t memory = is_outbound(bench, copy) ? destination_row(copy, row) : source_row(copy, row);
    bool overlaps = false;

    for (uint32_t i = 0; i < copy->bytes; i++) {
        struct cell *source = cell_at(bench, source_row(copy, row) + i);
        struct cell *destination = cell_at(bench, destination_row(copy, row) + i);

        overlaps |= source->writer > bench->reference.finished;
        source->reader = destination->writer = ticket;
    }
    COVER(bench, COPY_OVERLAPS, overlaps);
    COVER(bench, COPY_CROSSES_PAGE, memory % PAGE_BYTES + copy->bytes > PAGE_BYTES);
    COVER(bench, COPY_UNCACHED, region_of(&bench->geometry, memory) == UNCACHED);
    COVER(bench, COPY_OF_DIRTY, block_at(bench, memory)->dirty);
}

uint32_t drive_copy(struct bench *bench, struct copy copy)
{
    struct reference *reference = &bench->reference;
    uint32_t rows = allowed_rows(bench, &copy);
    uint32_t ticket = reference->started + 1;

    REQUIRE(bench, ticket <= UINT16_MAX, "the scenario has more copies than a cell can number");
    if (ticket - reference->finished > MOST_COPIES) {
        drive_wait(bench, ticket - MOST_COPIES);
    }
    if (is_outbound(bench, &copy)) {
        learn_source(bench, &copy, rows);
    }
    drive_write(bench, SPM_REG_DMA_SOURCE, copy.source);
    drive_write(bench, SPM_REG_DMA_DESTINATION, copy.destination);
    drive_write(bench, SPM_REG_DMA_BYTES, copy.bytes);
    drive_write(bench, SPM_REG_DMA_ROWS, copy.rows);
    drive_write(bench, SPM_REG_DMA_SOURCE_STRIDE, copy.source_stride);
    drive_write(bench, SPM_REG_DMA_DESTINATION_STRIDE, copy.destination_stride);

    for (uint32_t row = 0; row < rows; row++) {
        claim_row(bench, &copy, row, ticket);
    }
    if (is_refused(&copy, rows)) {
        reference_expect_error(bench, SPM_ERROR_COPY_REFUSED, source_row(&copy, rows));
    }
    reference->copies[ticket % MOST_COPIES] = copy;
    reference->started = ticket;
    reference->counters[SPM_COUNTER_COPY_BYTES] += rows * copy.bytes;

    uint64_t cycle = bench->cycle;
    drive_write(bench, SPM_REG_DMA_START, 1);
    memo_copy_started(bench, &copy, ticket);
    COVER(bench, COPY_QUEUE_FULL, bench->cycle - cycle > 2 && !bench->memo.tracking);
    COVER(bench, COPY_IN, rows > 0 && !is_outbound(bench, &copy));
    COVER(bench, COPY_OUT, rows > 0 && is_outbound(bench, &copy));
    COVER(bench, COPY_2D, rows > 1);
    COVER(bench, COPY_BACKWARDS, rows > 1 && (copy.source_stride | copy.destination_stride) >> 31);
    COVER(bench, COPY_EMPTY, copy.bytes == 0 || copy.rows == 0);
    COVER(bench, COPY_REFUSED, is_refused(&copy, rows) && rows == 0);
    COVER(bench, COPY_REFUSED_LATER, is_refused(&copy, rows) && rows > 0);
    return ticket;
}

static void finish_copy(struct bench *bench)
{
    struct reference *reference = &bench->reference;
    uint32_t ticket = ++reference->finished;
    const struct copy *copy = &reference->copies[ticket % MOST_COPIES];
    uint32_t rows = allowed_rows(bench, copy);

    if (is_refused(copy, rows)) {
        reference->errors_due |= SPM_ERROR_COPY_REFUSED;
    }
    for (uint32_t row = 0; row < rows; row++) {
        for (uint32_t i = 0; i < copy->bytes; i++) {
            struct cell *cell = cell_at(bench, destination_row(copy, row) + i);

            cell->value = cell_at(bench, source_row(copy, row) + i)->value;
            cell->known = true;
        }
    }
    for (uint32_t row = 0; row < rows && is_outbound(bench, copy); row++) {
        for (uint32_t i = 0; i < copy->bytes; i++) {
            uint32_t address = destination_row(copy, row) + i;
            const struct cell *cell = cell_at(bench, address);

            REQUIRE(bench, cell->writer != ticket || cell->stored == cell->value,
                    "copy %u has finished, and memory holds %02x at %08x, not %02x", ticket,
                    cell->stored, address, cell->value);
        }
    }
}

void drive_wait(struct bench *bench, uint32_t ticket)
{
    drive_write(bench, SPM_REG_DMA_WAIT, ticket);
    while (bench->reference.finished < ticket &&
           bench->reference.finished < bench->reference.started) {
        finish_copy(bench);
    }
}

bool drive_poll(struct bench *bench)
{
    const struct reference *reference = &bench->reference;
    uint32_t finished = drive_read(bench, SPM_REG_DMA_FINISHED);

    REQUIRE(bench, finished >= reference->finished && finished <= reference->started,
            "DMA_FINISHED is %u, not from %u to %u", finished, reference->finished,
            reference->started);
    while (reference->finished < finished) {
        finish_copy(bench);
    }
    return finished == reference->started;
}
