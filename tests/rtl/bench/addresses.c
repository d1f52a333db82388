#include "tests/rtl/bench/addresses.h"

#include "tests/rtl/bench/driver.h"

void addresses_choose(struct bench *bench, struct addresses *addresses)
{
    const struct geometry *geometry = &bench->geometry;
    uint64_t *random = &bench->random;
    uint32_t pages = (geometry->cacheable_last - geometry->cacheable_first) / PAGE_BYTES;
    uint32_t *anchors = addresses->anchors;

    /* The second differs from the first in one bit of its tag. */
    if (anchors[0] == 0 || chance(random, 20)) {
        anchors[0] = geometry->cacheable_first + below(random, pages + 1) * PAGE_BYTES;
        anchors[1] = anchors[0] ^ 1U << (12 + below(random, 20));
    }
    anchors[2] = ONE_OF(random, geometry->cacheable_first, geometry->cacheable_last + 1, 0);
    anchors[3] = ONE_OF(random, anchors[0], anchors[0], geometry->direct_base,
                        geometry->direct_base + geometry->size_bytes, geometry->register_base,
                        geometry->register_base + SPM_REGISTER_WINDOW_BYTES);
    addresses->spread_bytes = geometry->block_bytes * ONE_OF(random, 1, 1, 2, 4, 16);
    addresses->aliases = ONE_OF(random, 1, 2, geometry->ways + 1);
}

void addresses_note(struct bench *bench, struct addresses *addresses, uint32_t address)
{
    addresses->recent[below(&bench->random, COUNT_OF(addresses->recent))] = address;
}

static uint32_t near(struct bench *bench, uint32_t address, uint32_t spread_bytes)
{
    return address + below(&bench->random, 2 * spread_bytes) - spread_bytes;
}

static uint32_t near_recent(struct bench *bench, const struct addresses *addresses)
{
    uint32_t spread_bytes = ONE_OF(&bench->random, 2, 4, bench->geometry.block_bytes);

    return near(bench, addresses->recent[below(&bench->random, COUNT_OF(addresses->recent))],
                spread_bytes);
}

bool is_for_data(const struct bench *bench, uint32_t address)
{
    return region_of(&bench->geometry, address) != REGISTERS && !meets_reserved(bench, address, 1);
}

uint32_t memory_address(struct bench *bench, struct addresses *addresses)
{
    uint64_t *random = &bench->random;

    for (unsigned tries = 1;; tries++) {
        /* Every anchor may have fallen in a window or in reserved memory. */
        if (tries % 1000 == 0) {
            addresses_choose(bench, addresses);
        }

        uint32_t address = addresses->anchors[below(random, COUNT_OF(addresses->anchors))];

        address += below(random, addresses->aliases) * bench->geometry.way_bytes;
        address = chance(random, 30) ? near_recent(bench, addresses)
                                     : near(bench, address, addresses->spread_bytes);

        enum region region = region_of(&bench->geometry, address);
        if (is_for_data(bench, address) &&
            (region == MANAGED || (region == UNCACHED && chance(random, 40)))) {
            return address;
        }
    }
}

uint32_t direct_address(struct bench *bench, const struct addresses *addresses)
{
    const struct geometry *geometry = &bench->geometry;
    uint32_t direct_bytes = bench->reference.direct_ways * geometry->way_bytes;
    uint32_t edge = below(&bench->random, bench->reference.direct_ways + 1) * geometry->way_bytes;
    uint32_t offset = near(bench, edge, 4 * addresses->spread_bytes);

    return geometry->direct_base + offset % (direct_bytes == 0 || chance(&bench->random, 3)
                                                 ? geometry->size_bytes
                                                 : direct_bytes);
}

uint32_t any_address(struct bench *bench, struct addresses *addresses)
{
    uint32_t address = near_recent(bench, addresses);

    if (!is_for_data(bench, address) || chance(&bench->random, 60)) {
        address = chance(&bench->random, bench->reference.direct_ways > 0 ? 20 : 2)
                      ? direct_address(bench, addresses)
                      : memory_address(bench, addresses);
    }
    return address;
}
