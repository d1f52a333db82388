/* The loads and stores that the threaded loop does not serve by itself, the atomics, and the
 * custom instructions. */
#include "harness/core/core.h"
#include "harness/core/decode.h"

#include <string.h>

/* One instruction's load or store, of 1, 2 or 4 bytes at any alignment. */
struct transfer {
    uint32_t address;
    uint32_t size_bytes;
    uint32_t data;
    bool write;
    uint8_t away_cycles; /* see struct access */
};

enum result {
    RESULT_DONE,
    RESULT_LOOK_UP, /* done, but an interrupt or the end of the run may now be due */
    RESULT_ERROR
};

enum {
    TOHOST_BYTES = 8
};

static inline bool look_aside(struct core *core, struct transfer *transfer)
{
    uint8_t *host = lookaside_word(&core->engine->lookaside, transfer->address,
                                   transfer->size_bytes, transfer->write, core->cycle);

    if (host == NULL) {
        return false;
    }

    unsigned shift = transfer->address % 4 * 8;
    uint32_t word;

    memcpy(&word, host, sizeof word);
    if (transfer->write) {
        uint32_t lanes = UINT32_MAX >> (32 - 8 * transfer->size_bytes) << shift;

        word = (word & ~lanes) | (transfer->data << shift & lanes);
        memcpy(host, &word, sizeof word);
    } else {
        transfer->data = word >> shift;
    }
    core->cycle += CYCLES_HIT;
    return true;
}

/* Keeps stores to `tohost` out of the lookaside, and tells the host of them. */
static enum result watch_tohost(struct core *core, const struct access *access)
{
    lookaside_entry(&core->engine->lookaside, access->address)->store_granule = LOOKASIDE_EMPTY;
    if (!access->write || access->address - core->tohost >= TOHOST_BYTES) {
        return RESULT_DONE;
    }
    host_htif_stored(core->options.host, access->address, core->cycle);
    return RESULT_LOOK_UP;
}

static inline bool shares_granule_with_tohost(const struct core *core, uint32_t address)
{
    return core->has_tohost &&
           (address ^ core->tohost) >> core->engine->lookaside.granule_bits == 0;
}

/* One transaction on the bus: the part of a transfer that lies in one word. */
static inline enum result transact(struct core *core, uint32_t address, uint32_t size_bytes,
                                   bool write, uint8_t away_cycles, uint32_t *data)
{
    unsigned shift = address % 4 * 8;
    struct access access = {
        .cycle = core->cycle,
        .address = address & ~3U,
        .data = *data << shift,
        .pc = core->pc,
        .byte_enable = (uint8_t)(((1U << size_bytes) - 1) << address % 4),
        .write = write,
        .away_cycles = away_cycles,
    };
    bool device = devices_claim(core->devices, address);
    struct response response = device ? devices_access(core->devices, &access)
                                      : core->engine->ops->access(core->engine, &access);

    core->idle.effects += device || write;
    if (__builtin_expect(response.error, 0)) {
        core->cycle = response.cycle > core->cycle ? response.cycle : core->cycle;
        return RESULT_ERROR;
    }
    core->stall_cycles += response.cycle + 1 - core->cycle - CYCLES_HIT;
    core->cycle = response.cycle + 1;
    if (!write) {
        *data = response.data >> shift;
    }
    if (device) {
        return RESULT_LOOK_UP;
    }
    return shares_granule_with_tohost(core, address) ? watch_tohost(core, &access) : RESULT_DONE;
}

/* For a transfer that crosses a word. After an error, its address is that of the failed part. */
__attribute__((noinline)) static enum result transact_twice(struct core *core,
                                                            struct transfer *transfer)
{
    uint32_t low_bytes = 4 - transfer->address % 4;
    uint32_t high_data = transfer->data >> 8 * low_bytes;
    enum result low =
        transact(core, transfer->address, low_bytes, transfer->write, 0, &transfer->data);

    /* Ibex goes on to the second part even if the first fails, and traps at its response. */
    core->cycle += low == RESULT_ERROR;

    enum result high = transact(core, transfer->address + low_bytes,
                                transfer->size_bytes - low_bytes, transfer->write, 0, &high_data);

    if (low == RESULT_ERROR) {
        core->cycle -= high != RESULT_ERROR;
        return low;
    }
    if (high == RESULT_ERROR) {
        transfer->address += low_bytes;
    }
    transfer->data |= high_data << 8 * low_bytes;
    return high > low ? high : low;
}

static inline enum result transact_all(struct core *core, struct transfer *transfer)
{
    /* A miss here is often one in the host's caches too, which can overlap the engine's work. */
    __builtin_prefetch(core->options.engine.memory + transfer->address);
    if (__builtin_expect(transfer->address % 4 + transfer->size_bytes > 4, 0)) {
        return transact_twice(core, transfer);
    }
    return transact(core, transfer->address, transfer->size_bytes, transfer->write,
                    transfer->away_cycles, &transfer->data);
}

bool data_port_count_misses(struct core *core)
{
    uint64_t counters[SPM_COUNTERS];
    uint64_t before = core->observed_misses;

    core->engine->ops->counters(core->engine, counters);
    core->observed_misses = counters[SPM_COUNTER_MISSES];
    return core->observed_misses != before;
}

/* The threaded loop leaves the lookaside alone while accesses are observed. */
__attribute__((noinline, flatten)) static enum result transact_observed(struct core *core,
                                                                        struct transfer *transfer)
{
    uint64_t stall_cycles = core->stall_cycles;
    spmkit_access access = {
        .cycle = core->cycle,
        .pc = core->pc,
        .address = transfer->address,
        .size_bytes = transfer->size_bytes,
        .write = transfer->write,
    };
    enum result result = look_aside(core, transfer) ? RESULT_DONE : transact_all(core, transfer);

    if (result != RESULT_ERROR) {
        access.stall_cycles = (uint32_t)(core->stall_cycles - stall_cycles);
        access.missed = access.stall_cycles != 0 && data_port_count_misses(core);
        core->observers.on_access(core->observers.context, &access);
    }
    return result;
}

static void take_error(struct core *core, uint32_t cause, uint32_t address)
{
    if (core->engine->failed) {
        core_stop(core, SPMKIT_FAILED, core->engine->failure.message);
    } else {
        trap_take(core, cause, address);
    }
}

/* A load's data may have other bytes above it. An error traps with `cause`. */
static inline enum result perform(struct core *core, struct transfer *transfer, uint32_t cause)
{
    enum result result = core->observers.on_access ? transact_observed(core, transfer)
                                                   : transact_all(core, transfer);

    if (__builtin_expect(result == RESULT_ERROR, 0)) {
        take_error(core, cause, transfer->address);
    }
    return result;
}

static inline bool finish(struct core *core, const struct op *op, enum result result)
{
    core->instructions++;
    if (result == RESULT_LOOK_UP) {
        core->pc = op[1].pc;
    }
    return result == RESULT_DONE;
}

/* With this promise, a block whose last beats are still landing can enter the lookaside at once. */
static inline uint8_t away_cycles(const struct op *next)
{
    return next->kind < OP_LB || (next->kind > OP_SW && next->kind < OP_CONTINUE);
}

static inline struct transfer transfer_of(const struct core *core, const struct op *op)
{
    return (struct transfer){
        .address = core->x[op->rs1] + op->immediate,
        .away_cycles = away_cycles(op + 1),
        .size_bytes = op_access_bytes(op),
    };
}

__attribute__((flatten)) bool data_port_load(struct core *core, const struct op *op)
{
    struct transfer load = transfer_of(core, op);
    enum result result = perform(core, &load, TRAP_LOAD_FAULT);

    if (result == RESULT_ERROR) {
        return false;
    }

    unsigned width = 8 * load.size_bytes;

    core->x[op->rd] = op->kind == OP_LBU || op->kind == OP_LHU ? field(load.data, width - 1, 0)
                                                               : sign_extend(load.data, width);
    return finish(core, op, result);
}

__attribute__((flatten)) bool data_port_store(struct core *core, const struct op *op)
{
    struct transfer store = transfer_of(core, op);

    store.write = true;
    store.data = core->x[op->rs2];

    enum result result = perform(core, &store, TRAP_STORE_FAULT);

    return result != RESULT_ERROR && finish(core, op, result);
}

static uint32_t combine(enum atomic operation, uint32_t old, uint32_t operand)
{
    switch (operation) {
    case ATOMIC_ADD:
        return old + operand;
    case ATOMIC_XOR:
        return old ^ operand;
    case ATOMIC_OR:
        return old | operand;
    case ATOMIC_AND:
        return old & operand;
    case ATOMIC_MIN:
        return (int32_t)old < (int32_t)operand ? old : operand;
    case ATOMIC_MAX:
        return (int32_t)old > (int32_t)operand ? old : operand;
    case ATOMIC_MINU:
        return old < operand ? old : operand;
    case ATOMIC_MAXU:
        return old > operand ? old : operand;
    default:
        return operand;
    }
}

/* There is one hart, so an atomic is a load and then a store. */
void data_port_atomic(struct core *core, const struct op *op)
{
    enum atomic operation = field(op->immediate, 31, 27);
    struct transfer word = {.address = core->x[op->rs1], .size_bytes = 4};
    bool stores = operation != ATOMIC_LOAD_RESERVED;
    uint32_t cause = stores ? TRAP_STORE_FAULT : TRAP_LOAD_FAULT;
    uint32_t answer;

    if (word.address % 4 != 0) {
        trap_take(core, stores ? TRAP_STORE_MISALIGNED : TRAP_LOAD_MISALIGNED, word.address);
        return;
    }
    if (operation == ATOMIC_STORE_CONDITIONAL) {
        stores = core->reserved && core->reserved_address == word.address;
        answer = !stores;
        core->reserved = false;
        core->cycle += stores ? 0 : CYCLES_SIMPLE;
    } else if (perform(core, &word, cause) != RESULT_ERROR) {
        answer = word.data;
    } else {
        return;
    }
    if (operation == ATOMIC_LOAD_RESERVED) {
        core->reserved = true;
        core->reserved_address = word.address;
    }
    word.write = true;
    word.data = combine(operation, answer, core->x[op->rs2]);
    if (stores && perform(core, &word, cause) == RESULT_ERROR) {
        return;
    }
    core->x[op->rd] = answer;
    core->instructions++;
    core->pc += 4;
}

void data_port_custom(struct core *core, const struct op *op)
{
    const struct spmkit_config *config = core->options.engine.config;
    uint32_t bits = op->immediate;
    struct access access = {
        .cycle = core->cycle,
        .address = core->x[op->rs1],
        .data = core->x[field(bits, 24, 20)],
        .pc = core->pc,
        .instruction = (uint8_t)(field(bits, 14, 12) + 1),
    };

    if (config->dtlb_entries == 0 || config->spm_ideal) {
        trap_take(core, TRAP_ILLEGAL, bits);
        return;
    }
    if (access.instruction == INSTRUCTION_LAST_UPDATE) {
        access.data = field(bits, 20, 20);
    }
    access.write = access.instruction == INSTRUCTION_STORE_INDEX;

    struct response response = core->engine->ops->access(core->engine, &access);

    core->idle.effects++;
    core->cycle = response.cycle;
    if (response.error) {
        take_error(core, access.write ? TRAP_STORE_FAULT : TRAP_LOAD_FAULT, access.address);
        return;
    }
    core->stall_cycles += response.cycle + 1 - access.cycle - CYCLES_HIT;
    core->x[op->rd] = access.write ? 0 : response.data;
    core->pc += 4;
    core_retire(core, CYCLES_SIMPLE);
}
