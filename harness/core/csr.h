/* The control and status registers of a hart that has machine mode only. */
#ifndef HARNESS_CORE_CSR_H
#define HARNESS_CORE_CSR_H

#include "harness/core/op.h"

struct core;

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

#endif
