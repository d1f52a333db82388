/* The twin of spm_dtlb and spm_dtlb_refill. */
#ifndef MODEL_DTLB_H
#define MODEL_DTLB_H

#include "model/stamp_format.h"
#include "model/types.h"

enum need {
    NEED_LOAD,
    NEED_STORE,
    NEED_STAMPS,
    NEED_PHYSICAL
};

struct translation {
    uint32_t page_mask; /* the bits of an address that name its page or megapage */
    uint32_t page;
    uint32_t frame;
    uint8_t good_for; /* one bit for each need; none if it is not valid */
};

struct dtlb {
    uint32_t count;
    uint32_t victim;
    uint32_t holds; /* one bit for each entry, as are the dirty bits */
    uint32_t dirty;
    uint32_t records[MOST_DTLB_ENTRIES];
    struct translation entries[MOST_DTLB_ENTRIES];
};

struct lookup {
    bool hit;
    bool keeps_offset;
    bool holds;
    uint32_t entry;
    uint32_t physical;
};

struct refill {
    uint32_t fault; /* an SPM_FAULT_ value, or 0 */
    uint32_t entry;
    bool holds;
    bool mega;
};

struct lookup dtlb_look(const struct subsystem *spm, uint32_t address, enum need need);
void dtlb_flush(struct subsystem *spm);

/* Starts in the front's cycle, and leaves that at the cycle after its last. */
struct refill dtlb_refill(struct subsystem *spm, uint32_t address, enum need need);

#endif
