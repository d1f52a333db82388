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

/* Four ways are the most common, and a loop of a known length is unrolled. */
#define FOR_WAYS(function, geometry, ...)                                                          \
    ((geometry)->ways == 4 ? function(4, __VA_ARGS__) : function((geometry)->ways, __VA_ARGS__))

static inline struct line *find_among(uint32_t ways, struct line *set, uint32_t block)
{
#pragma GCC unroll 4
    for (struct line *line = set; line != set + ways; line++) {
        if (line->address == block) {
            return line;
        }
    }
    return NULL;
}

/* NULL for a miss. */
static inline struct line *block_map_find(struct line *set, const struct geometry *geometry,
                                          uint32_t address)
{
    return FOR_WAYS(find_among, geometry, set, address & -geometry->block_bytes);
}

static inline struct line *block_map_way(struct line *set, const struct geometry *geometry,
                                         uint32_t way)
{
    struct line *line = set + geometry->ways - 1;

    while (line->way != way) {
        line--;
    }
    return line;
}

/* Among the managed ways that are not pending: the lowest empty one, or else the oldest. */
static inline struct line *block_map_victim(struct line *set, const struct geometry *geometry,
                                            uint32_t direct_ways, uint64_t cycle)
{
    struct line *oldest = set + geometry->ways - 1;
    struct line *empty = NULL;

    if (oldest->way >= direct_ways && oldest->ready_cycle <= cycle &&
        FOR_WAYS(find_among, geometry, set, LINE_EMPTY) == NULL) {
        return oldest;
    }
    oldest = NULL;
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

/* Makes a line the most recent, which moves it to the head of its set. Change it there: the host
 * stalls if it reads a line whole just after writing a part. */
static inline void block_map_use(struct line *set, struct line *line)
{
    typedef uint8_t whole_line __attribute__((vector_size(sizeof *line), may_alias));
    whole_line carried = *(whole_line *)line;

    do {
        whole_line displaced = *(whole_line *)set;

        *(whole_line *)set = carried;
        carried = displaced;
    } while (set++ != line);
}

/* Where the line's way keeps the byte at an address. */
static inline uint32_t line_offset(const struct line *line, const struct geometry *geometry,
                                   uint32_t address)
{
    return line->way * geometry->way_bytes + (address & (geometry->way_bytes - 1));
}

#endif
