/* The hits that a core may serve by itself, in a few host instructions.
 *
 * An entry says that accesses to one aligned granule of memory hit, change nothing but the data
 * and a count, and find that data at a host address. It holds for accesses requested before
 * `horizon_cycle`. An engine fills an entry only for the address of an access that it has just
 * served, and anyone may drop an entry at any time. */
#ifndef MODEL_LOOKASIDE_H
#define MODEL_LOOKASIDE_H

#include "model/access.h"

/* No granule starts here, and no address masked for a comparison equals it. */
#define LOOKASIDE_EMPTY UINT32_MAX

enum {
    LOOKASIDE_ENTRIES = 4096,
    LOOKASIDE_MOST_GRANULE_BITS = 12
};

struct lookaside_entry {
    uint32_t load_granule;  /* address of the granule, or LOOKASIDE_EMPTY */
    uint32_t store_granule; /* the same, if stores may use the entry too */
    uintptr_t host_offset;  /* host address minus simulated address */
};

struct lookaside {
    uint64_t horizon_cycle;
    uint64_t loads;        /* served through the entries; the engine adds them to its counters */
    uint64_t stores;       /* likewise */
    unsigned granule_bits; /* 4 to 12; fixed for the engine's life */
    struct lookaside_entry entries[LOOKASIDE_ENTRIES];
};

static inline struct lookaside_entry *lookaside_entry(struct lookaside *lookaside, uint32_t address)
{
    return &lookaside->entries[(address >> lookaside->granule_bits) % LOOKASIDE_ENTRIES];
}

/* False, with nothing changed, if no entry holds for the access. */
static inline bool lookaside_serve(struct lookaside *lookaside, const struct access *access,
                                   struct response *response)
{
    const struct lookaside_entry *entry = lookaside_entry(lookaside, access->address);
    uint32_t granule = access->address >> lookaside->granule_bits << lookaside->granule_bits;

    if (granule != (access->write ? entry->store_granule : entry->load_granule) ||
        access->cycle >= lookaside->horizon_cycle) {
        return false;
    }
    *(access->write ? &lookaside->stores : &lookaside->loads) += 1;
    response->cycle = access->cycle + 1;
    response->data = access_perform(access, (uint8_t *)(entry->host_offset + access->address));
    response->error = false;
    return true;
}

static inline void lookaside_drop(struct lookaside *lookaside, uint32_t address)
{
    struct lookaside_entry *entry = lookaside_entry(lookaside, address);

    entry->load_granule = LOOKASIDE_EMPTY;
    entry->store_granule = LOOKASIDE_EMPTY;
}

static inline void lookaside_drop_all(struct lookaside *lookaside)
{
    for (unsigned i = 0; i < LOOKASIDE_ENTRIES; i++) {
        lookaside_drop(lookaside, i << lookaside->granule_bits);
    }
}

#endif
