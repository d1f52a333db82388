#include "harness/core/core.h"
#include "harness/core/decode.h"

enum {
    MSTATUS_MPP_MACHINE = 3 << 11,
    MISA_RV32IMAC = 0x40001105,
    MIE_WRITABLE = 1 << INTERRUPT_SOFTWARE | 1 << INTERRUPT_TIMER | 1 << INTERRUPT_EXTERNAL,
    INHIBIT_CYCLE = 1,
    INHIBIT_INSTRET = 4
};

/* Bits 13 and 12 of the instruction. */
enum operation {
    OPERATION_WRITE = 1,
    OPERATION_SET = 2,
    OPERATION_CLEAR = 3
};

/* Registers that start-up code may touch, but that hold nothing here. */
static bool reads_as_zero(uint32_t number)
{
    static const struct {
        uint16_t first, last;
    } ranges[] = {
        {0x306, 0x306}, /* mcounteren */
        {0x310, 0x310}, /* mstatush */
        {0x323, 0x33f}, /* mhpmevent */
        {0x3a0, 0x3ef}, /* pmpcfg and pmpaddr */
        {0xb03, 0xb1f}, /* mhpmcounter */
        {0xb83, 0xb9f}, /* mhpmcounterh */
        {0xc03, 0xc1f}, /* hpmcounter */
        {0xc83, 0xc9f}, /* hpmcounterh */
        {0xf11, 0xf15}, /* mvendorid, marchid, mimpid, mhartid and mconfigptr */
    };

    for (size_t i = 0; i < sizeof ranges / sizeof *ranges; i++) {
        if (number >= ranges[i].first && number <= ranges[i].last) {
            return true;
        }
    }
    return false;
}

static uint64_t counter_value(const struct csr_counter *counter, uint64_t count)
{
    return counter->inhibited ? counter->base : counter->base + count;
}

/* The counter reads as `value` when the core's own count is `count`. */
static void counter_set(struct csr_counter *counter, uint64_t value, uint64_t count)
{
    counter->base = counter->inhibited ? value : value - count;
}

static void counter_inhibit(struct csr_counter *counter, bool inhibited, uint64_t count)
{
    uint64_t value = counter_value(counter, count);

    counter->inhibited = inhibited;
    counter_set(counter, value, count);
}

/* The next instruction sees the value written: this one does not count. */
static void counter_write(struct csr_counter *counter, uint32_t number, uint32_t half,
                          uint64_t count)
{
    uint64_t old = counter_value(counter, count);
    uint64_t value =
        number & CSR_HIGH ? (uint64_t)half << 32 | (uint32_t)old : old >> 32 << 32 | half;

    counter_set(counter, value, count + 1);
}

static bool read_counter(struct core *core, uint32_t number, uint32_t *value)
{
    uint64_t whole;

    switch (number & ~(uint32_t)CSR_HIGH) {
    case CSR_MCYCLE:
    case CSR_CYCLE:
        whole = host_clock(core->options.host, counter_value(&core->csrs.mcycle, core->cycle));
        break;
    case CSR_MINSTRET:
    case CSR_INSTRET:
        whole = counter_value(&core->csrs.minstret, core->instructions);
        break;
    case CSR_TIME:
        whole = devices_time(core->devices, core->cycle);
        break;
    default:
        *value = 0;
        return reads_as_zero(number);
    }
    *value = (uint32_t)(number & CSR_HIGH ? whole >> 32 : whole);
    return true;
}

/* A register that only holds what was written to its `writable` bits, or NULL. */
static uint32_t *plain_register(struct csrs *csrs, uint32_t number, uint32_t *writable)
{
    *writable = UINT32_MAX;
    switch (number) {
    case CSR_MSTATUS:
        *writable = MSTATUS_MIE | MSTATUS_MPIE;
        return &csrs->mstatus;
    case CSR_MIE:
        *writable = MIE_WRITABLE;
        return &csrs->mie;
    case CSR_MTVEC:
        *writable = ~2U;
        return &csrs->mtvec;
    case CSR_MSCRATCH:
        return &csrs->mscratch;
    case CSR_MEPC:
        *writable = ~1U;
        return &csrs->mepc;
    case CSR_MCAUSE:
        return &csrs->mcause;
    case CSR_MTVAL:
        return &csrs->mtval;
    default:
        return NULL;
    }
}

static bool read_register(struct core *core, uint32_t number, uint32_t *value)
{
    uint32_t writable;
    const uint32_t *plain = plain_register(&core->csrs, number, &writable);

    if (plain != NULL) {
        *value = *plain | (number == CSR_MSTATUS ? MSTATUS_MPP_MACHINE : 0);
    } else if (number == CSR_MISA) {
        *value = MISA_RV32IMAC;
    } else if (number == CSR_MIP) {
        *value = trap_pending(core);
    } else if (number == CSR_MCOUNTINHIBIT) {
        *value = (core->csrs.mcycle.inhibited ? INHIBIT_CYCLE : 0) |
                 (core->csrs.minstret.inhibited ? INHIBIT_INSTRET : 0);
    } else {
        return read_counter(core, number, value);
    }
    return true;
}

static void write_register(struct core *core, uint32_t number, uint32_t value)
{
    struct csrs *csrs = &core->csrs;
    uint32_t writable;
    uint32_t *plain = plain_register(csrs, number, &writable);
    uint32_t low_half = number & ~(uint32_t)CSR_HIGH;

    if (plain != NULL) {
        *plain = value & writable;
        csrs->has_handler |= number == CSR_MTVEC;
    } else if (number == CSR_MCOUNTINHIBIT) {
        counter_inhibit(&csrs->mcycle, value & INHIBIT_CYCLE, core->cycle + 1);
        counter_inhibit(&csrs->minstret, value & INHIBIT_INSTRET, core->instructions + 1);
    } else if (low_half == CSR_MCYCLE) {
        counter_write(&csrs->mcycle, number, value, core->cycle);
    } else if (low_half == CSR_MINSTRET) {
        counter_write(&csrs->minstret, number, value, core->instructions);
    }
}

uint32_t csr_peek(const struct core *core, uint32_t number)
{
    uint32_t low_half = number & ~(uint32_t)CSR_HIGH;
    unsigned shift = number & CSR_HIGH ? 32 : 0;
    uint32_t value = 0;

    /* The program's own readings of the clocks go through the host, which may record them. */
    if (low_half == CSR_MCYCLE || low_half == CSR_CYCLE) {
        return (uint32_t)(counter_value(&core->csrs.mcycle, core->cycle) >> shift);
    }
    if (low_half == CSR_TIME) {
        return (uint32_t)(timer_time(&core->devices->timer, core->cycle) >> shift);
    }
    read_register((struct core *)core, number, &value);
    return value;
}

bool csr_poke(struct core *core, uint32_t number, uint32_t value)
{
    uint32_t writable;

    if (plain_register(&core->csrs, number, &writable) == NULL) {
        return false;
    }
    write_register(core, number, value);
    return true;
}

bool csr_execute(struct core *core, const struct op *op)
{
    uint32_t number = field(op->immediate, 31, 20);
    enum operation operation = field(op->immediate, 13, 12);
    uint32_t operand = field(op->immediate, 14, 14) ? op->rs1 : core->x[op->rs1];
    bool writes = operation == OPERATION_WRITE || op->rs1 != 0;
    bool read_only = field(number, 11, 10) == 3;
    uint32_t old;

    if ((writes && read_only) || !read_register(core, number, &old)) {
        return false;
    }
    if (writes) {
        uint32_t kept = operation == OPERATION_WRITE ? 0 : old & ~operand;

        write_register(core, number, operation == OPERATION_CLEAR ? kept : kept | operand);
    }

    bool flushes =
        writes && operation != OPERATION_CLEAR && (number == CSR_MSTATUS || number == CSR_MIE);

    core->x[op->rd] = old;
    core->pc += op->size_bytes;
    core_retire(core, flushes ? CYCLES_CSR_FLUSH : CYCLES_SIMPLE);
    if (flushes) {
        core->empty_cycle = core->cycle - CYCLES_REFILL;
        core->refilled_cycle = core->cycle;
    }
    return true;
}
