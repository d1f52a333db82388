/* Region fetch: the twin of spm_region_fetch. */
#ifndef MODEL_REGION_H
#define MODEL_REGION_H

#include "model/trigger.h"

enum {
    REGION_ENTRY_BITS = 5,
    REGION_ZONE_BITS = 6,
    REGION_REQUESTS = 3
};

/* A span that the core has been in lately. */
struct region_entry {
    uint16_t tag;
    uint8_t offset; /* in blocks, of the latest trigger */
    bool valid;
    bool fetched;
    bool chained;
};

struct region_request {
    uint32_t address;
    uint32_t blocks;
};

struct region {
    uint64_t next_cycle;
    uint64_t trigger_cycle; /* the latest */
    uint32_t requested;
    uint32_t request_count;
    struct region_request requests[REGION_REQUESTS];
    uint32_t refusals;
    uint16_t debts[1 << REGION_ZONE_BITS];
    struct region_entry entries[1 << REGION_ENTRY_BITS];
};

void region_trigger(struct subsystem *spm, struct trigger trigger);
void region_issued(struct subsystem *spm, uint32_t address, uint64_t cycle);
void region_step(struct subsystem *spm);

#endif
