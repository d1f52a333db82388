/* Which off-chip blocks the managed ways hold: the twin of spm_block_map. */
#ifndef MODEL_BLOCK_MAP_H
#define MODEL_BLOCK_MAP_H

#include <stddef.h>

#include "model/types.h"

/* No block starts here. */
#define LINE_EMPTY UINT32_MAX

enum {
    MOST_WAYS = 16
};

struct line {
    uint32_t address; /* of the block, or LINE_EMPTY */
    uint8_t way;
    uint8_t source;
    bool dirty;
    uint64_t ready_cycle; /* the first in which no beat is pending; NEVER until that is known */
};

/* The latest write through one of the RAM's ports. */
struct map_write {
    uint64_t cycle;
    const struct line *set;
};

struct block_map {
    struct line *lines; /* set after set, each most recently used first */
    struct map_write core_write;
    struct map_write probe_write;
    struct line outdated[MOST_WAYS]; /* the set that the probe read, as the core writes it */
};

static inline struct line *block_map_set(const struct block_map *map,
                                         const struct geometry *geometry, uint32_t address)
{
    size_t set = (address & (geometry->way_bytes - 1)) >> geometry->block_bits;

    return map->lines + (set << geometry->ways_bits);
}

/* NULL for a miss. */
static inline struct line *block_map_find(struct line *set, const struct geometry *geometry,
                                          uint32_t address)
{
    uint32_t block = address & -geometry->block_bytes;

    for (struct line *line = set; line != set + geometry->ways; line++) {
        if (line->address == block) {
            return line;
        }
    }
    return NULL;
}

static inline struct line *block_map_way(struct line *set, uint32_t way)
{
    while (set->way != way) {
        set++;
    }
    return set;
}

/* Among the managed ways that are not pending: the lowest empty one, or else the oldest. */
static inline struct line *block_map_victim(struct line *set, const struct geometry *geometry,
                                            uint32_t direct_ways, uint64_t cycle)
{
    struct line *oldest = NULL;
    struct line *empty = NULL;

    for (struct line *line = set; line != set + geometry->ways; line++) {
        if (line->way < direct_ways || line->ready_cycle > cycle) {
            continue;
        }
        oldest = line;
        if (line->address == LINE_EMPTY && (empty == NULL || line->way < empty->way)) {
            empty = line;
        }
    }
    return empty != NULL ? empty : oldest;
}

/* Makes a line the most recent, which moves it to the head of its set. */
static inline void block_map_use(struct line *set, struct line *line)
{
    struct line carried = *line;

    for (; set <= line; set++) {
        struct line displaced = *set;

        *set = carried;
        carried = displaced;
    }
}

/* Where the line's way keeps the byte at an address. */
static inline uint32_t line_offset(const struct line *line, const struct geometry *geometry,
                                   uint32_t address)
{
    return line->way * geometry->way_bytes + (address & (geometry->way_bytes - 1));
}

#endif
