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

/* Counts an aligned access that an entry allows, and returns its word. Otherwise NULL. */
static inline uint8_t *lookaside_word(struct lookaside *lookaside, uint32_t address,
                                      uint32_t size_bytes, bool write, uint64_t cycle)
{
    const struct lookaside_entry *entry = lookaside_entry(lookaside, address);
    uint32_t mask = UINT32_MAX << lookaside->granule_bits | (size_bytes - 1);

    if ((address & mask) != (write ? entry->store_granule : entry->load_granule) ||
        cycle >= lookaside->horizon_cycle) {
        return NULL;
    }
    *(write ? &lookaside->stores : &lookaside->loads) += 1;
    return (uint8_t *)(entry->host_offset + (address & ~3U));
}

/* False, with nothing changed, if no entry holds for the access. */
static inline bool lookaside_serve(struct lookaside *lookaside, const struct access *access,
                                   struct response *response)
{
    uint8_t *word =
        access->instruction != INSTRUCTION_NONE
            ? NULL
            : lookaside_word(lookaside, access->address, 4, access->write, access->cycle);

    if (word != NULL) {
        response->cycle = access->cycle + 1;
        response->data = access_perform(access, word);
        response->error = false;
    }
    return word != NULL;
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
