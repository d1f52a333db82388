#include "spm.h"

#include "spm_rival.h"

enum {
    KNOWN_TILES = 8192,
    BLOCKS_AT_ONCE = 6 /* the prefetch queue is short, and other arrays use it too */
};

/* A tile is scanned once, which stands in for watching the assignments to the index array. Bounds
 * that are out of date cost only time. */
static struct bounds {
    unsigned tag, least, most;
} known[KNOWN_TILES];

static unsigned index_at(const struct spm_rival_array *array, unsigned address)
{
    return array->spm_index_bytes == 2 ? *(const spm_u16 *)address : *(const spm_u32 *)address;
}

static bool is_memory(unsigned first, unsigned end)
{
    const unsigned *bounds = spm_hint_memory;

    return first < end && ((first >= bounds[0] && end - bounds[0] <= bounds[1]) ||
                           (first >= bounds[2] && end <= bounds[3]));
}

/* The loop is at `index`, and may step over other members. */
static struct bounds bounds_of(const struct spm_rival_array *array, unsigned tile, unsigned index)
{
    unsigned step = array->spm_step, first = tile + (step - (tile - index) % step) % step;
    struct bounds *entry = &known[tile / array->spm_tile_bytes % KNOWN_TILES];
    struct bounds bounds = {tile + index_at(array, tile), -1U, 0};

    if (entry->tag != bounds.tag) {
        for (unsigned at = first; at < tile + array->spm_tile_bytes; at += step) {
            unsigned value = index_at(array, at & -array->spm_index_bytes);

            bounds.least = value < bounds.least ? value : bounds.least;
            bounds.most = value > bounds.most ? value : bounds.most;
        }
        *entry = bounds;
    }
    return *entry;
}

/* What the tile before has brought in is not copied again. */
static void start_tile(struct spm_rival_array *array, unsigned tile, unsigned index, unsigned base)
{
    array->spm_tile = tile;
    if (!is_memory(tile, tile + array->spm_tile_bytes)) {
        return;
    }

    struct bounds bounds = bounds_of(array, tile, index);
    unsigned first = base + bounds.least * array->spm_stride_bytes;
    unsigned end = base + bounds.most * array->spm_stride_bytes + array->spm_bytes;

    if (end - first > spm_read(SPM_REG_SIZE_BYTES) / 2) {
        return;
    }
    if (first > array->spm_next || end < array->spm_first) {
        array->spm_next = first & -spm_read(SPM_REG_BLOCK_BYTES);
    }
    array->spm_first = first;
    array->spm_end = end;
}

void spm_rival_range(struct spm_rival_array *spm_array, unsigned spm_index, unsigned spm_base)
{
    unsigned tile_bytes = spm_array->spm_tile_bytes;
    unsigned tile = (spm_index & -tile_bytes) + tile_bytes;

    spm_hint_prefetch(spm_index + 2 * tile_bytes + BLOCKS_AT_ONCE * SPM_RIVAL_PERIOD_BYTES);
    if (tile != spm_array->spm_tile) {
        start_tile(spm_array, tile, spm_index, spm_base);
    }
    for (int left = BLOCKS_AT_ONCE; left && spm_array->spm_next < spm_array->spm_end; left--) {
        spm_hint_prefetch(spm_array->spm_next);
        spm_array->spm_next += spm_read(SPM_REG_BLOCK_BYTES);
    }
}
