/* The control and status registers of a hart that has machine mode only. */
#ifndef HARNESS_CORE_CSR_H
#define HARNESS_CORE_CSR_H

#include "harness/core/op.h"

struct core;

enum csr {
    CSR_MSTATUS = 0x300,
    CSR_MISA = 0x301,
    CSR_MIE = 0x304,
    CSR_MTVEC = 0x305,
    CSR_MCOUNTINHIBIT = 0x320,
    CSR_MSCRATCH = 0x340,
    CSR_MEPC = 0x341,
    CSR_MCAUSE = 0x342,
    CSR_MTVAL = 0x343,
    CSR_MIP = 0x344,
    CSR_MCYCLE = 0xb00,
    CSR_MINSTRET = 0xb02,
    CSR_CYCLE = 0xc00,
    CSR_TIME = 0xc01,
    CSR_INSTRET = 0xc02,
    CSR_HIGH = 0x080 /* added to a counter's number for its upper half */
};

enum {
    MSTATUS_MIE = 1 << 3,
    MSTATUS_MPIE = 1 << 7,
    MTVEC_VECTORED = 1
};

/* Reads as `base`, plus the core's own count unless it is inhibited. */
struct csr_counter {
    uint64_t base;
    bool inhibited;
};

struct csrs {
    uint32_t mstatus;
    uint32_t mie;
    uint32_t mtvec;
    uint32_t mscratch;
    uint32_t mepc;
    uint32_t mcause;
    uint32_t mtval;
    bool has_handler; /* mtvec has been written */
    struct csr_counter mcycle;
    struct csr_counter minstret;
};

/* Runs a Zicsr instruction. False, with nothing changed, if it is illegal. */
bool csr_execute(struct core *core, const struct op *op);

/* For a debugger. A register that does not exist reads as 0, and cannot be written. */
uint32_t csr_peek(const struct core *core, uint32_t number);
bool csr_poke(struct core *core, uint32_t number, uint32_t value);

#endif
