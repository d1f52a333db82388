/* The register window: the twin of spm_regs and spm_counters, and the way to each block's own. */
#ifndef MODEL_REGS_H
#define MODEL_REGS_H

#include "model/access.h"
#include "model/types.h"

struct regs {
    uint32_t features;
    uint32_t latency_cycles;
    uint32_t read_limit;
    uint32_t errors;
    uint32_t error_address;
};

static inline void regs_raise(struct regs *regs, uint32_t error, uint32_t address)
{
    if (regs->errors == 0) {
        regs->error_address = address;
    }
    regs->errors |= error;
}

struct response regs_access(struct subsystem *spm, const struct access *access);

#endif
