#include "tests/rtl/bench/operations.h"

static uint32_t random_stride(struct traffic *traffic, uint32_t bytes, uint32_t far_bytes)
{
    uint32_t stride =
        ONE_OF(traffic->random, 0, 1, bytes / 2, bytes, bytes, bytes + 1, bytes + 7, far_bytes);

    return chance(traffic->random, 25) ? -stride : stride;
}

static void copy_once(struct traffic *traffic)
{
    struct bench *bench = traffic->bench;
    const struct geometry *geometry = &bench->geometry;
    uint64_t *random = traffic->random;
    uint32_t direct = direct_address(bench, &traffic->addresses);
    uint32_t memory = memory_address(bench, &traffic->addresses);
    uint32_t bytes = 1 + mostly_small(random, ONE_OF(random, 16, 100, 100, 400, 2000));
    uint32_t rows = chance(random, 70) || bytes > 200 ? 1 : below(random, 6);

    if (chance(random, 6)) {
        bytes = ONE_OF(random, 0, 0, geometry->size_bytes, 2 * geometry->size_bytes + 1, ~0U);
    } else if (chance(random, 4)) {
        direct = ONE_OF(random, memory, geometry->register_base, geometry->direct_base - 1);
    } else if (chance(random, 4)) {
        memory =
            ONE_OF(random, direct, geometry->register_base - 1, geometry->direct_base - 1, ~0U);
    }

    uint32_t direct_stride = random_stride(traffic, bytes, geometry->way_bytes / 2);
    uint32_t memory_stride = random_stride(traffic, bytes, geometry->way_bytes);
    for (uint32_t row = 0; row < rows && bytes <= geometry->size_bytes; row++) {
        if (meets_reserved(bench, memory + row * memory_stride, bytes)) {
            return;
        }
    }

    /* More rows than the memo unit counts. The second leaves the direct ways, and is refused. */
    if (rows > 0 && region_of(geometry, direct) == DIRECT && chance(random, 2) &&
        may_stamp_all(traffic)) {
        rows = 1U << (16 + below(random, 16));
        direct_stride = geometry->size_bytes;
    }
    drive_copy(bench,
               chance(random, 50)
                   ? (struct copy){direct, memory, bytes, rows, direct_stride, memory_stride}
                   : (struct copy){memory, direct, bytes, rows, memory_stride, direct_stride});
    if (bytes < geometry->size_bytes) {
        addresses_note(bench, &traffic->addresses, direct + ONE_OF(random, 0, bytes));
        addresses_note(bench, &traffic->addresses, memory + ONE_OF(random, 0, bytes));
    }
}

/* Accesses the bytes around the newest copy that no copy owns, so without waiting for it. */
static void access_beside_copy(struct traffic *traffic)
{
    struct bench *bench = traffic->bench;
    const struct reference *reference = &bench->reference;
    const struct copy *copy = &reference->copies[reference->started % MOST_COPIES];

    for (unsigned left = below(traffic->random, 12); left > 0 && copy->bytes < 4096; left--) {
        uint32_t address = ONE_OF(traffic->random, copy->source, copy->destination);

        address += ONE_OF(traffic->random, -1, copy->bytes);
        const struct cell *word = cell_at(bench, address & -4);
        struct request request = random_request(traffic, address);
        request.byte_enable = 0;
        for (unsigned lane = 0; lane < 4; lane++) {
            request.byte_enable |= (word[lane].writer <= reference->finished &&
                                    (!request.write || word[lane].reader <= reference->finished))
                                   << lane;
        }
        if (request.byte_enable != 0 && is_for_data(bench, address)) {
            drive_accesses(bench, &request, 1);
        }
        bench_idle(bench, mostly_small(traffic->random, 8));
    }
}

void copy(struct traffic *traffic)
{
    struct bench *bench = traffic->bench;

    if (bench->geometry.copy_queue == 0) {
        REQUIRE(bench, !drive_try_write(bench, SPM_REG_DMA_START, 1),
                "a copy starts without a copy engine");
        return;
    }
    if (bench->reference.direct_ways == 0 && chance(traffic->random, 90)) {
        return;
    }
    for (unsigned left = chance(traffic->random, 8) ? bench->geometry.copy_queue + 4 : 1; left > 0;
         left--) {
        copy_once(traffic);
    }
    if (bench->memo.tracking && chance(traffic->random, 30)) {
        drive_num_stores(bench);
    }
    if (chance(traffic->random, 50)) {
        access_beside_copy(traffic);
    }
}

void follow_copies(struct traffic *traffic)
{
    struct bench *bench = traffic->bench;

    drive_expect(bench, SPM_REG_DMA_STARTED, bench->reference.started);
    if (chance(traffic->random, 50)) {
        drive_poll(bench);
    } else {
        drive_wait(bench, bench->reference.finished + below(traffic->random, 4));
    }
    drive_peek_errors(bench);
}
