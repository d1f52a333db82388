/* The twin of spm_front, spm_word_port and spm_memo_regs.
 *
 * The front works only while the core waits for it, so its state machines are plain calls here. */
#ifndef MODEL_FRONT_H
#define MODEL_FRONT_H

#include "model/dtlb.h"
#include "model/stamps.h"

struct front {
    bool active;    /* it translates or tracks */
    uint64_t cycle; /* of its next step */
    uint32_t satp;
    uint32_t directory;
    uint32_t fault;
    uint32_t operand;
    uint32_t since;
    struct dtlb dtlb;
    struct stamps stamps;
};

static inline bool front_translates(const struct front *front)
{
    return front->satp >> 31;
}

static inline bool front_tracks(const struct front *front)
{
    return front->directory & 1;
}

void front_start(struct front *front, const struct spmkit_config *config);
struct response front_access(struct subsystem *spm, const struct access *access);

/* The front's own accesses, from its cycle on. A failed read gives 0, and a failed write false. */
struct response front_read(struct subsystem *spm, uint32_t address);
bool front_write(struct subsystem *spm, uint32_t address, uint32_t data);

#endif
