#include "model/front.h"

#include "model/horizon.h"

#define SATP_BITS 0x800fffffU
#define DIRECTORY_BITS 0xfffff001U

enum {
    OWN_REGISTER_BYTES = 64
};

void front_start(struct front *front, const struct spmkit_config *config)
{
    front->dtlb.count = config->dtlb_entries;
    front->stamps.sub_pages = config->memo_sub_pages;
    front->stamps.never = (1U << config->memo_counter_bits) - 1;
}

static struct response access_word(struct subsystem *spm, uint32_t address, bool write,
                                   uint32_t data)
{
    struct access access = {spm->front.cycle, address, data, .byte_enable = 0xf, .write = write};
    struct response response = core_port_access(spm, &access);

    lookaside_drop(spm->lookaside, address);
    spm->front.cycle = response.cycle + 2;
    response.data = response.error ? 0 : response.data;
    return response;
}

struct response front_read(struct subsystem *spm, uint32_t address)
{
    return access_word(spm, address, false, 0);
}

bool front_write(struct subsystem *spm, uint32_t address, uint32_t data)
{
    return !access_word(spm, address, true, data).error;
}

static struct response answer(const struct front *front, uint32_t data)
{
    return (struct response){.cycle = front->cycle, .data = data};
}

static struct response refuse(struct front *front, uint32_t fault)
{
    front->fault = fault;
    return (struct response){.cycle = front->cycle, .error = true};
}

/* After a miss in the front's cycle. Returns the fault, or 0 once the entry has been looked up. */
static uint32_t refill(struct subsystem *spm, uint32_t address, enum need need,
                       struct lookup *lookup)
{
    spm->front.cycle++;
    spm->counters[SPM_COUNTER_DTLB_MISSES]++;

    uint32_t fault = dtlb_refill(spm, address, need).fault;

    *lookup = dtlb_look(spm, address, need);
    return fault;
}

static bool passes_unchanged(const struct lookup *lookup, uint32_t address)
{
    return lookup->hit && lookup->keeps_offset && lookup->physical == address;
}

/* The core asks the lookaside by virtual address, and neither waits nor stamps. */
static void limit_lookaside(struct subsystem *spm, uint32_t address)
{
    struct lookaside_entry *entry = lookaside_entry(spm->lookaside, address);

    if (entry->load_granule != (address & -spm->geometry.block_bytes)) {
        return;
    }

    struct lookup load = dtlb_look(spm, address, NEED_LOAD);

    if (!passes_unchanged(&load, address)) {
        lookaside_drop(spm->lookaside, address);
    } else if (entry->store_granule != LOOKASIDE_EMPTY) {
        struct lookup store = dtlb_look(spm, address, NEED_STORE);

        if (!passes_unchanged(&store, address) || store.holds) {
            entry->store_granule = LOOKASIDE_EMPTY;
        }
    }
}

static struct response access_memory(struct subsystem *spm, const struct access *access)
{
    struct front *front = &spm->front;
    enum need need = access->write ? NEED_STORE : NEED_LOAD;
    struct lookup lookup = dtlb_look(spm, access->address, need);
    bool replays = !lookup.hit || !lookup.keeps_offset;
    uint32_t fault = lookup.hit ? 0 : refill(spm, access->address, need, &lookup);

    if (fault != 0) {
        return refuse(front, fault);
    }
    if (access->write && lookup.holds) {
        stamps_stamp(spm, lookup.entry, access->address);
    }

    struct access physical = *access;

    physical.address = lookup.physical;
    physical.cycle = front->cycle + replays;

    struct response response = core_port_access(spm, &physical);

    limit_lookaside(spm, physical.address);
    return response;
}

static bool copies_are_idle(struct subsystem *spm)
{
    subsystem_run_until(spm, spm->front.cycle);
    horizon_set(spm);
    return copy_engine_finished(&spm->copy_engine, spm->front.cycle) == spm->copy_engine.started;
}

static uint32_t if_trusted(const struct front *front, uint32_t stamp)
{
    uint32_t never = front->stamps.never;

    return front_tracks(front) && !front->stamps.broken ? stamp & never : never;
}

static struct response operate_on_sub_page(struct subsystem *spm, enum instruction instruction,
                                           uint32_t address, uint32_t index)
{
    struct front *front = &spm->front;
    struct lookup lookup = {0};

    front->cycle++;
    if (front_tracks(front)) {
        lookup = dtlb_look(spm, address, NEED_STAMPS);

        uint32_t fault = lookup.hit ? 0 : refill(spm, address, NEED_STAMPS, &lookup);

        if (fault != 0) {
            return refuse(front, fault);
        }
        front->cycle++;
    }

    uint32_t word = lookup.holds ? *stamps_word(&front->stamps, lookup.entry, address) : 0;
    uint32_t owner = word >> STAMP_INDEX_SHIFT;

    if (instruction == INSTRUCTION_GET_INDEX) {
        return answer(front, owner);
    }
    if (instruction == INSTRUCTION_LAST_UPDATE) {
        return answer(front, if_trusted(front, owner != 0 ? word : UINT32_MAX));
    }
    if (!lookup.holds) {
        return refuse(front, SPM_FAULT_NO_RECORD);
    }
    stamps_assign(spm, lookup.entry, address, (uint8_t)index);
    return answer(front, 0);
}

static uint32_t structure_update(struct front *front, uint32_t index)
{
    front->cycle++;
    return if_trusted(front, front->stamps.structures[index % STAMP_STRUCTURES]);
}

static struct response execute(struct subsystem *spm, enum instruction instruction, uint32_t rs1,
                               uint32_t rs2)
{
    struct front *front = &spm->front;
    bool changed;

    switch (instruction) {
    case INSTRUCTION_NUM_STORES:
        return answer(front,
                      copies_are_idle(spm) ? front->stamps.count : front->stamps.before_copies);
    case INSTRUCTION_CHK_UPDATES:
        do {
            changed = structure_update(front, rs1) > rs2;
            rs1 >>= 8;
        } while (!changed && rs1 != 0);
        return answer(front, changed);
    case INSTRUCTION_LAST_UPDATE:
        if (rs2 & 1) {
            return answer(front, structure_update(front, rs1));
        }
        return operate_on_sub_page(spm, instruction, rs1, rs2);
    case INSTRUCTION_GET_INDEX:
    case INSTRUCTION_STORE_INDEX:
        return operate_on_sub_page(spm, instruction, rs1, rs2);
    default:
        return (struct response){.cycle = front->cycle, .error = true};
    }
}

static struct response read_register(struct subsystem *spm, uint32_t offset)
{
    struct front *front = &spm->front;

    switch (offset) {
    case SPM_REG_DTLB_SATP:
        return answer(front, front->satp);
    case SPM_REG_DTLB_FAULT:
        return answer(front, front->fault);
    case SPM_REG_MEMO_DIRECTORY:
        return answer(front, front->directory);
    case SPM_REG_MEMO_SUB_PAGE_BYTES:
        return answer(front, (1U << PAGE_BITS) / front->stamps.sub_pages);
    case SPM_REG_MEMO_NEVER:
        return answer(front, front->stamps.never);
    case SPM_REG_MEMO_OPERAND:
        return answer(front, front->operand);
    case SPM_REG_MEMO_SINCE:
        return answer(front, front->since);
    case SPM_REG_MEMO_INDEX:
        return execute(spm, INSTRUCTION_GET_INDEX, front->operand, 0);
    case SPM_REG_MEMO_SUB_PAGE_UPDATE:
        return execute(spm, INSTRUCTION_LAST_UPDATE, front->operand, 0);
    case SPM_REG_MEMO_CHECK:
        return execute(spm, INSTRUCTION_CHK_UPDATES, front->operand, front->since);
    case SPM_REG_MEMO_STORES:
        return execute(spm, INSTRUCTION_NUM_STORES, 0, 0);
    default:
        return offset >= SPM_REG_MEMO_STRUCTURE_UPDATE
                   ? execute(spm, INSTRUCTION_LAST_UPDATE, offset / 4, 1)
                   : answer(front, 0);
    }
}

static struct response write_register(struct subsystem *spm, uint32_t offset, uint32_t data)
{
    struct front *front = &spm->front;

    switch (offset) {
    case SPM_REG_DTLB_SATP:
        front->satp = data & SATP_BITS;
        dtlb_flush(spm);
        break;
    case SPM_REG_DTLB_FLUSH:
        dtlb_flush(spm);
        break;
    case SPM_REG_MEMO_DIRECTORY:
        front->directory = data & DIRECTORY_BITS;
        front->dtlb.holds = front->dtlb.dirty = 0;
        front->cycle += STAMP_STRUCTURES;
        dtlb_flush(spm);
        stamps_restart(&front->stamps);
        break;
    case SPM_REG_MEMO_OPERAND:
        front->operand = data;
        break;
    case SPM_REG_MEMO_SINCE:
        front->since = data;
        break;
    case SPM_REG_MEMO_INDEX:
        return execute(spm, INSTRUCTION_STORE_INDEX, front->operand, data);
    default:
        break;
    }
    front->active = front_translates(front) || front_tracks(front);
    return answer(front, 0);
}

static struct response change_memory(struct subsystem *spm, const struct access *access)
{
    struct front *front = &spm->front;
    struct access replay = *access;

    if (access->address - spm->geometry.register_base == SPM_REG_DMA_START &&
        copies_are_idle(spm)) {
        front->stamps.before_copies = front->stamps.count;
    }
    front->cycle++;
    stamps_stamp_range(spm, access);
    replay.cycle = front->cycle;
    return core_port_access(spm, &replay);
}

static struct response access_register(struct subsystem *spm, const struct access *access)
{
    uint32_t offset = access->address - spm->geometry.register_base;
    bool is_own = offset - SPM_REG_DTLB_SATP < OWN_REGISTER_BYTES ||
                  offset - SPM_REG_MEMO_STRUCTURE_UPDATE < 4 * SPM_WORDS_MEMO_STRUCTURE_UPDATE;
    bool changes_memory = front_tracks(&spm->front) && access->write &&
                          (offset == SPM_REG_DMA_START || offset == SPM_REG_RANGE_COMMAND ||
                           offset == SPM_REG_DIRECT_WAYS);

    if (access->byte_enable != 0xf || !(is_own || changes_memory)) {
        return core_port_access(spm, access);
    }
    spm->front.cycle++;
    if (changes_memory) {
        return change_memory(spm, access);
    }
    return access->write ? write_register(spm, offset, access->data) : read_register(spm, offset);
}

struct response front_access(struct subsystem *spm, const struct access *access)
{
    spm->front.cycle = access->cycle;
    if (access->instruction != INSTRUCTION_NONE) {
        spm->front.cycle++;
        return execute(spm, spm->front.dtlb.count > 0 ? access->instruction : INSTRUCTION_NONE,
                       access->address, access->data);
    }
    return is_register(&spm->geometry, access->address) ? access_register(spm, access)
                                                        : access_memory(spm, access);
}
