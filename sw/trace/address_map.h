/* Places a trace's addresses, which may have 64 bits, in the subsystem's 32.
 *
 * Whole segments move, so each address keeps its set. A segment stays at its low 32 bits unless the
 * registers, the direct window, the history log or another segment are there. */
#ifndef SW_TRACE_ADDRESS_MAP_H
#define SW_TRACE_ADDRESS_MAP_H

#include "spmkit.h"

enum {
    ADDRESS_MAP_LEAST_SEGMENT_BITS = 20,
    ADDRESS_MAP_MOST_SLOTS = 1 << (32 - ADDRESS_MAP_LEAST_SEGMENT_BITS)
};

struct address_map {
    unsigned segment_bits;
    uint64_t direct_address;
    uint64_t direct_bytes; /* in the direct ways, which a trace can use */
    uint64_t cacheable_first;
    uint64_t cacheable_last;
    uint64_t owners[ADDRESS_MAP_MOST_SLOTS];
};

void address_map_start(struct address_map *map, const spmkit_config *config);

/* Returns how many bytes from the address on lie together at `*placed`: 0 if the map is full. */
uint32_t address_map_place(struct address_map *map, uint64_t address, uint32_t *placed);

#endif
