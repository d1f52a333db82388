#include "tests/rtl/bench/traffic.h"

#include "tests/rtl/bench/operations.h"

enum {
    PHASES = 12,
    PHASE_CYCLES = 2500,
    MOST_REQUESTS = 6
};

/* Loads and stores. */

struct request random_request(struct traffic *traffic, uint32_t address)
{
    struct request request = {.address = address};

    request.byte_enable = ONE_OF(traffic->random, 0xf, 0xf, 0x3 << (address & 2), 1 << address % 4,
                                 1 << address % 4, 1 + below(traffic->random, 15));
    request.write = chance(traffic->random, traffic->store_percent);

    /* Noise, an index or a pointer. */
    request.data = ONE_OF(traffic->random, ~0U, ~0U, 0x3f, 0) & random_bits(traffic->random);
    if (request.data == 0) {
        request.data = memory_address(traffic->bench, &traffic->addresses) & -4;
    }
    return request;
}

static void access_anywhere(struct traffic *traffic)
{
    struct request requests[MOST_REQUESTS];
    size_t count = 1 + below(traffic->random, MOST_REQUESTS);

    for (size_t i = 0; i < count; i++) {
        if (chance(traffic->random, traffic->instruction_percent)) {
            requests[i] = random_instruction(traffic);
        } else {
            requests[i] = random_request(traffic, any_address(traffic->bench, &traffic->addresses));
            addresses_note(traffic->bench, &traffic->addresses, requests[i].address);
        }
    }
    drive_accesses(traffic->bench, requests, count);
}

/* A constant stride, which predictors can learn. */
static void walk(struct traffic *traffic)
{
    const struct geometry *geometry = &traffic->bench->geometry;
    uint32_t address = memory_address(traffic->bench, &traffic->addresses);
    uint32_t stride = ONE_OF(traffic->random, 4, geometry->block_bytes / 2, geometry->block_bytes,
                             -geometry->block_bytes, 3 * geometry->block_bytes);

    for (unsigned left = below(traffic->random, 16);
         left > 0 && is_for_data(traffic->bench, address); left--, address += stride) {
        struct request request = random_request(traffic, address);

        drive_accesses(traffic->bench, &request, 1);
    }
}

static void rest(struct traffic *traffic)
{
    bench_idle(traffic->bench, mostly_small(traffic->random, 100));
}

/* Maintenance. */

bool may_stamp_all(struct traffic *traffic)
{
    return !traffic->bench->memo.tracking || chance(traffic->random, 15);
}

static uint32_t random_range_bytes(struct traffic *traffic)
{
    const struct geometry *geometry = &traffic->bench->geometry;

    return ONE_OF(traffic->random, 0, 1, geometry->block_bytes, 2 * geometry->block_bytes) +
           (chance(traffic->random, 50) ? below(traffic->random, 3 * geometry->block_bytes) : 0);
}

static void act_on_range(struct traffic *traffic)
{
    const struct geometry *geometry = &traffic->bench->geometry;
    uint64_t *random = traffic->random;
    uint32_t address = any_address(traffic->bench, &traffic->addresses);
    uint32_t bytes = random_range_bytes(traffic);
    uint32_t command = ONE_OF(random, SPM_RANGE_CLEAN, SPM_RANGE_CLEAN, SPM_RANGE_INVALIDATE,
                              SPM_RANGE_INVALIDATE, SPM_RANGE_CLEAN | SPM_RANGE_INVALIDATE, 0);

    if (chance(random, 40)) {
        address &= -geometry->block_bytes;
    }
    if (chance(random, 4) && may_stamp_all(traffic)) {
        command |= SPM_RANGE_ALL;
    } else if (chance(random, 8)) {
        bytes = geometry->size_bytes + below(random, 2);
        bytes = chance(random, 33) && may_stamp_all(traffic) ? ~0U : bytes;
        address -= chance(random, 40) ? bytes : 0;
    }
    drive_range(traffic->bench, address, bytes, command);
    drive_peek_errors(traffic->bench);
}

static void write_as_another_manager(struct traffic *traffic)
{
    uint32_t address = memory_address(traffic->bench, &traffic->addresses);

    drive_foreign_write(traffic->bench, address, random_range_bytes(traffic));
    drive_load(traffic->bench, address, 1);
}

static void split(struct traffic *traffic)
{
    uint32_t ways = traffic->bench->geometry.ways;

    drive_split(traffic->bench, chance(traffic->random, 10)
                                    ? ONE_OF(traffic->random, ways, 16, 1U << 31)
                                    : below(traffic->random, ways));
}

static void lend(struct traffic *traffic)
{
    drive_lend(traffic->bench, ONE_OF(traffic->random, 4096, 4096, 4096, LENDABLE_BYTES, 0, 100));
}

static void audit(struct traffic *traffic)
{
    drive_audit(traffic->bench);
}

/* Policies. Those of a block that is left out are written too, though less often. */

struct policy {
    uint32_t offset, words, feature, limit;
};

static const struct policy settings[] = {
#define SETTING(name, feature, limit) {SPM_REG_##name, SPM_WORDS_##name, feature, limit},
#include "tests/rtl/bench/policies.def"
};

static const struct policy hints[] = {
#define HINT(name, feature) {SPM_REG_##name, SPM_WORDS_##name, feature, 0},
#include "tests/rtl/bench/policies.def"
};

static const struct policy *random_policy(struct traffic *traffic, const struct policy *policies,
                                          size_t count)
{
    for (;;) {
        const struct policy *policy = &policies[below(traffic->random, count)];

        if ((policy->feature & ~traffic->bench->features) == 0 || chance(traffic->random, 5)) {
            return policy;
        }
    }
}

static void write_policy(struct traffic *traffic, const struct policy *policy, uint32_t value)
{
    drive_write(traffic->bench, policy->offset + 4 * below(traffic->random, policy->words), value);
}

static void set(struct traffic *traffic, const struct policy *setting)
{
    COVER(traffic->bench, POLICY_BUSY, traffic->bench->memory.read_count > 0);
    write_policy(traffic, setting,
                 below(traffic->random, chance(traffic->random, 5) ? UINT32_MAX : setting->limit));
}

static void change_policy(struct traffic *traffic)
{
    set(traffic, random_policy(traffic, settings, COUNT_OF(settings)));
}

static void hint(struct traffic *traffic)
{
    const struct policy *policy = random_policy(traffic, hints, COUNT_OF(hints));

    write_policy(traffic, policy,
                 chance(traffic->random, 2) ? traffic->bench->geometry.register_base
                                            : any_address(traffic->bench, &traffic->addresses));
}

/* Consecutive blocks, which merge into one fill, and can overflow the queue. */
static void prefetch_run(struct traffic *traffic)
{
    uint32_t address = memory_address(traffic->bench, &traffic->addresses);

    for (unsigned left = chance(traffic->random, 10) ? 40 : below(traffic->random, 6); left > 0;
         left--, address += traffic->bench->geometry.block_bytes) {
        drive_write(traffic->bench, SPM_REG_PREFETCH, address);
        addresses_note(traffic->bench, &traffic->addresses, address);
    }
}

/* Reading any register does nothing. Nor does an access to part of one, which faults. The reference
 * checks the two that translate an address. */
static void touch_register(struct traffic *traffic)
{
    uint32_t offset = 4 * mostly_small(traffic->random, SPM_REGISTER_WINDOW_BYTES / 4 - 1);
    struct request request =
        random_request(traffic, traffic->bench->geometry.register_base + offset);

    request.write &= request.byte_enable != 0xf;
    port_serve(traffic->bench, &request, 1);
    COVER(traffic->bench, PARTIAL_REGISTER, request.error);
    REQUIRE(traffic->bench,
            request.error == (request.byte_enable != 0xf) ||
                (request.error &&
                 (offset == SPM_REG_MEMO_INDEX || offset == SPM_REG_MEMO_SUB_PAGE_UPDATE)),
            "lanes %x of register %#x give the wrong response", request.byte_enable, offset);
}

/* Phases. */

static const struct {
    operation *run;
    unsigned weight, feature;
} operations[] = {
    {access_anywhere, 80, 0},
    {walk, 8, 0},
    {rest, 16, 0},
    {copy, 24, 0},
    {follow_copies, 6, 0},
    {act_on_range, 6, 0},
    {write_as_another_manager, 2, 0},
    {split, 2, 0},
    {lend, 1, 0},
    {audit, 1, 0},
    {change_policy, 4, 0},
    {hint, 24, 0},
    {prefetch_run, 8, 0},
    {touch_register, 3, 0},
    {remap, 2, SPM_FEATURE_DTLB},
    {access_refused, 4, SPM_FEATURE_DTLB},
    {track, 2, SPM_FEATURE_DTLB},
    {use_memo_registers, 4, SPM_FEATURE_DTLB},
};

static void choose_memory(struct traffic *traffic)
{
    struct bench *bench = traffic->bench;
    struct temper *temper = &bench->memory.temper;

    *temper = hostile_random_temper(traffic->random);
    if (chance(traffic->random, 40)) {
        temper->read_failures = ONE_OF(traffic->random, 0, 30, 200, 1500, 5000);
        temper->write_failures = ONE_OF(traffic->random, 0, 200, 2000);
    }
    if (chance(traffic->random, 20)) {
        temper->bad_address = memory_address(bench, &traffic->addresses);
        temper->bad_bytes = 1 + below(traffic->random, 3 * bench->geometry.block_bytes);
    }
}

static void run_phase(struct traffic *traffic)
{
    struct bench *bench = traffic->bench;
    uint64_t *random = traffic->random;
    unsigned bounds[COUNT_OF(operations)], total = 0;

    /* Some phases spend their cycles in the DTLB, and few on waiting for memory. */
    bool is_for_dtlb = bench->features & SPM_FEATURE_DTLB && chance(random, 30);

    addresses_choose(bench, &traffic->addresses);
    choose_memory(traffic);
    if (is_for_dtlb) {
        bench->memory.temper.read_delay_cycles = bench->memory.temper.write_delay_cycles = 0;
        bench->memory.temper.ar_stall_percent = bench->memory.temper.r_stall_percent = 0;
    }
    traffic->store_percent = ONE_OF(random, 10, 50, 50, 90);
    for (size_t i = 0; i < COUNT_OF(operations); i++) {
        unsigned favour = is_for_dtlb && (i == 0 || operations[i].feature != 0) ? 8 : 1;

        if ((operations[i].feature & ~bench->features) == 0) {
            total += favour * operations[i].weight * (i == 0 ? 1 : ONE_OF(random, 0, 1, 1, 4));
        }
        bounds[i] = total;
    }
    if (bench->reference.direct_ways == 0 && chance(random, 70)) {
        split(traffic);
    }
    if (bench->reference.lent_bytes == 0) {
        lend(traffic);
    }
    for (size_t i = 0; i < COUNT_OF(settings); i++) {
        if (chance(random, 40)) {
            set(traffic, &settings[i]);
        }
    }
    if (bench->features & SPM_FEATURE_DTLB) {
        start_dtlb_phase(traffic, is_for_dtlb ? 85 : 25);
    }
    traffic->instruction_percent = bench->memo.tracking ? ONE_OF(random, 10, 40) : 2;

    /* Large blocks take longer to do as much. */
    uint32_t cycles = PHASE_CYCLES + 64 * bench->geometry.block_bytes / bench->geometry.beat_bytes;
    bench->reset_cycle = chance(random, 15) ? bench->cycle + below(random, cycles) : 0;
    for (uint64_t end = bench->cycle + cycles; bench->cycle < end;) {
        unsigned drawn = below(random, total);
        size_t i = 0;

        while (drawn >= bounds[i]) {
            i++;
        }
        operations[i].run(traffic);
    }
}

static void run_until_reset(struct traffic *traffic)
{
    if (setjmp(traffic->bench->after_reset) == 0) {
        if (traffic->bench->features & SPM_FEATURE_DTLB) {
            tables_lay_out(traffic->bench, chance(traffic->random, 75));
        }
        while (traffic->phase++ < PHASES) {
            run_phase(traffic);
        }
    }
}

void random_traffic(struct bench *bench)
{
    struct traffic traffic = {.bench = bench, .random = &bench->random};

    bench->patience_cycles = 3000000;
    while (traffic.phase <= PHASES) {
        run_until_reset(&traffic);
    }
}
