/* Cleaning and invalidating ranges, and moving the split: the twin of spm_maintenance. */
#ifndef MODEL_MAINTENANCE_H
#define MODEL_MAINTENANCE_H

#include "model/types.h"

struct maintenance {
    uint32_t direct_ways;
    bool busy;
    bool visiting;
    bool by_way; /* the address of a visit is an offset in the SRAM */
    uint32_t visit_address;
    uint32_t last_visit;
    uint32_t command;
    uint32_t range_address;
    uint32_t range_bytes;
    uint32_t range_last;
};

/* What to do with the block that a visit found: RANGE_CLEAN, RANGE_INVALIDATE, both or neither. */
uint32_t maintenance_verdict(const struct subsystem *spm, uint32_t block_address);

void maintenance_visited(struct subsystem *spm);
void maintenance_read(const struct maintenance *maintenance, struct register_access *access);
void maintenance_write(struct subsystem *spm, struct register_access *access);

#endif
