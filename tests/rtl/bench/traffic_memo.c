#include "tests/rtl/bench/operations.h"

/* Translation. */

static struct alias *random_alias(struct traffic *traffic)
{
    return &traffic->bench->tables.aliases[below(traffic->random, ALIASES)];
}

static uint32_t alias_address(struct traffic *traffic)
{
    const struct alias *alias = random_alias(traffic);

    return alias->address + any_address(traffic->bench, &traffic->addresses) % alias->bytes;
}

/* Mostly `sound`, and else wrong in one bit or in many. */
static uint32_t entry_bits(struct traffic *traffic, uint32_t sound, uint32_t ignored)
{
    uint32_t noise = random_bits(traffic->random);
    uint32_t bit = 1U << ONE_OF(traffic->random, 0, 1, 2, 4, 6, 7, 7, 30, 31);

    return (sound | (noise & ignored)) ^ ONE_OF(traffic->random, 0, 0, 0, 0, bit, bit, noise >> 22);
}

void remap(struct traffic *traffic)
{
    struct bench *bench = traffic->bench;
    struct alias *alias = random_alias(traffic);
    uint32_t physical = chance(traffic->random, 8) ? bench->geometry.register_base
                                                   : any_address(bench, &traffic->addresses);

    if (chance(traffic->random, 85)) {
        drive_map(bench, alias, physical, entry_bits(traffic, PTE_OPEN, PTE_IGNORED));
    } else if (alias->bytes == PAGE_BYTES) {
        drive_root_entry(bench, alias, entry_bits(traffic, PTE_VALID, 0x320));
    } else {
        drive_root_entry(bench, alias, PTE_OPEN | 1U << (10 + below(traffic->random, 10)));
    }
}

/* A load may come first, and leave an entry that must not let a store through. */
void access_refused(struct traffic *traffic)
{
    struct bench *bench = traffic->bench;
    uint32_t address = alias_address(traffic);

    for (unsigned left = 3; left > 0; left--) {
        struct request request = random_request(traffic, 0);
        struct translation translation = tables_translate(bench, address, request.write);

        request.address = translation.physical;
        request.virtual_address = address;
        request.fault = translation.fault;
        if (request.fault != 0 || is_for_data(bench, request.address)) {
            drive_accesses(bench, &request, 1);
        }
    }
    drive_read(bench, SPM_REG_DTLB_FAULT);
}

/* Stamps. */

void track(struct traffic *traffic)
{
    drive_track(traffic->bench, any_address(traffic->bench, &traffic->addresses));
}

static uint32_t random_structures(struct traffic *traffic)
{
    uint32_t structures = 0;

    for (unsigned left = 1 + below(traffic->random, 4); left > 0; left--) {
        uint8_t index = random_index(traffic->bench);

        structures = structures << 8 | (index == 0 ? random_index(traffic->bench) : index);
    }
    return structures;
}

struct request random_instruction(struct traffic *traffic)
{
    struct bench *bench = traffic->bench;
    uint64_t *random = traffic->random;
    struct request request = {.is_instruction = true};

    request.funct3 = below(random, chance(random, 10) ? 8 : CHK_UPDATES + 1);
    request.rs2 = random_bits(random) << 8;
    request.rs2 |= random_index(bench);
    if (request.funct3 == CHK_UPDATES) {
        request.rs1 = random_structures(traffic);

        uint32_t stamp = bench->memo.structures[request.rs1 % 256];
        request.rs2 = ONE_OF(random, stamp - 1, stamp, stamp, bench->memo.count, request.rs2);
    } else if (request.funct3 == LAST_UPDATE && request.rs2 & 1) {
        request.rs1 = random_structures(traffic);
    } else if (bench->tables.translating && chance(random, 15)) {
        request.rs1 = alias_address(traffic);
    } else {
        request.rs1 = tables_virtual_address(bench, any_address(bench, &traffic->addresses), false);
    }
    return request;
}

/* The reference checks whatever is read. */
void use_memo_registers(struct traffic *traffic)
{
    struct bench *bench = traffic->bench;
    struct request operands = random_instruction(traffic);

    drive_write(bench, SPM_REG_MEMO_OPERAND, operands.rs1);
    drive_write(bench, SPM_REG_MEMO_SINCE, operands.rs2);
    if (operands.funct3 == STORE_INDEX) {
        drive_try_write(bench, SPM_REG_MEMO_INDEX, operands.rs2);
    }
    drive_try_read(bench, operands.funct3 == CHK_UPDATES ? SPM_REG_MEMO_CHECK
                          : operands.funct3 == GET_INDEX ? SPM_REG_MEMO_INDEX
                                                         : SPM_REG_MEMO_SUB_PAGE_UPDATE);
    drive_try_read(bench, SPM_REG_DTLB_SATP + 4 * below(traffic->random, 16));
    drive_read(bench, SPM_REG_MEMO_STRUCTURE_UPDATE + 4 * random_index(bench));
}

void start_dtlb_phase(struct traffic *traffic, unsigned on_percent)
{
    struct bench *bench = traffic->bench;
    uint64_t *random = traffic->random;
    bool tracks = chance(random, on_percent);
    bool is_spent = bench->memo.doubt != EXACT || bench->memo.record_count == MOST_RECORDS ||
                    bench->memo.count == memo_never(bench) - 1;

    drive_translation(bench, chance(random, on_percent * 3 / 4));
    if (tracks != bench->memo.tracking || chance(random, is_spent ? 80 : 10)) {
        drive_tracking(bench, tracks);
    }
    for (unsigned i = 0; i < 4; i++) {
        track(traffic);
        if (bench->tables.translating) {
            remap(traffic);
        }
    }
}
