/* What the model's blocks share.
 *
 * The model is the RTL's twin, but it does not tick. Each block knows the next cycle in which it
 * acts, and whatever will happen by itself is stored as the first cycle in which it shows. Within a
 * cycle the core acts first, then the predictors, the copy walker, and last the sequencer. */
#ifndef MODEL_TYPES_H
#define MODEL_TYPES_H

#include <stdbool.h>
#include <stdint.h>

#include "harness/memory/offchip.h"
#include "rtl/regs/spm_regs.h"

struct subsystem;

enum {
    MOST_CHUNK_BYTES = 32
};

struct geometry {
    uint32_t size_bytes;
    uint32_t block_bytes;
    uint32_t ways;
    uint32_t way_bytes;
    uint32_t span_bytes;  /* no transfer leaves an aligned span */
    uint32_t chunk_bytes; /* that a peek reads */
    uint32_t beat_bytes;
    uint32_t burst_bytes;
    uint32_t reads;
    uint32_t writes;
    uint32_t direct_base;
    uint32_t register_base;
    uint32_t cacheable_first;
    uint32_t cacheable_last;
    unsigned block_bits;
    unsigned beat_bits;
    unsigned ways_bits;
};

/* Who asked for a block. A line keeps its source until the core first uses it. */
enum source {
    SOURCE_DEMAND,
    SOURCE_HINT, /* firmware, the next line or the Markov table */
    SOURCE_REGION,
    SOURCE_DELTA,
    SOURCE_GATHER,
    SOURCE_POINTER,
    SOURCE_HISTORY,
    SOURCE_PLUGIN /* a predictor that has no RTL */
};

/* The part of a copy that lies in one span of memory. */
struct piece {
    uint32_t first;
    uint32_t last;
    uint32_t offset; /* of `first` in the SRAM */
    bool outbound;
    bool ends_copy;
};

/* The core's access to a register. A block that stalls it moves `cycle` on. */
struct register_access {
    uint64_t cycle; /* of the response */
    uint32_t offset;
    uint32_t data;
    uint32_t stalls; /* steps that it has waited for copies */
    bool error;
};

static inline bool same_unit(uint32_t a, uint32_t b, uint32_t unit_bytes)
{
    return (a ^ b) < unit_bytes;
}

static inline uint32_t piece_beats(const struct geometry *geometry, const struct piece *piece)
{
    return (piece->last >> geometry->beat_bits) - (piece->first >> geometry->beat_bits) + 1;
}

static inline bool is_direct(const struct geometry *geometry, uint32_t address)
{
    return address - geometry->direct_base < geometry->size_bytes;
}

static inline bool is_register(const struct geometry *geometry, uint32_t address)
{
    return address - geometry->register_base < SPM_REGISTER_WINDOW_BYTES;
}

static inline bool is_managed(const struct geometry *geometry, uint32_t address)
{
    return address >= geometry->cacheable_first && address <= geometry->cacheable_last &&
           !is_direct(geometry, address) && !is_register(geometry, address);
}

#endif
