#include "sw/trace/address_map.h"

#include "rtl/regs/spm_regs.h"
#include "sw/simulate/config.h"

#define FREE UINT64_MAX
#define RESERVED (UINT64_MAX - 1)

enum {
    /* Odd, so it visits every slot, and long, so neighbours that move stay neighbours. */
    PROBE_STEP = 1597
};

static void reserve(struct address_map *map, uint64_t address, uint64_t size_bytes)
{
    for (uint64_t done = 0; done < size_bytes; done += 1U << map->segment_bits) {
        map->owners[(address + done) >> map->segment_bits] = RESERVED;
    }
}

void address_map_start(struct address_map *map, const spmkit_config *config)
{
    uint64_t size_bytes = config_value(config, "spm.size");

    map->segment_bits = ADDRESS_MAP_LEAST_SEGMENT_BITS;
    while (UINT64_C(1) << map->segment_bits < size_bytes) {
        map->segment_bits++;
    }
    map->direct_address = config_value(config, "map.direct");
    map->direct_bytes = config_value(config, "spm.direct");
    map->cacheable_first = config_value(config, "map.cacheable_first");
    map->cacheable_last = config_value(config, "map.cacheable_last");
    for (size_t slot = 0; slot < ADDRESS_MAP_MOST_SLOTS; slot++) {
        map->owners[slot] = FREE;
    }
    reserve(map, map->direct_address, size_bytes);
    reserve(map, config_value(config, "map.registers"), SPM_REGISTER_WINDOW_BYTES);
    reserve(map, config_value(config, "history.address"), config_value(config, "history.size"));
}

uint32_t address_map_place(struct address_map *map, uint64_t address, uint32_t *placed)
{
    const uint32_t segment_bytes = 1U << map->segment_bits;
    const uint32_t slots = 1U << (32 - map->segment_bits);
    const uint64_t segment = address >> map->segment_bits;
    const uint32_t offset = address & (segment_bytes - 1);

    if (address - map->direct_address < map->direct_bytes) {
        *placed = (uint32_t)address;
        return (uint32_t)(map->direct_address + map->direct_bytes - address);
    }
    for (uint32_t probe = 0; probe < slots; probe++) {
        uint32_t slot = (segment + probe * PROBE_STEP) & (slots - 1);
        uint32_t first = slot << map->segment_bits;

        /* A segment that moves must not lose the cache by it. */
        if (map->owners[slot] == FREE &&
            (slot == segment || (first >= map->cacheable_first &&
                                 first + (segment_bytes - 1) <= map->cacheable_last))) {
            map->owners[slot] = segment;
        }
        if (map->owners[slot] == segment) {
            *placed = first + offset;
            return segment_bytes - offset;
        }
    }
    return 0;
}
