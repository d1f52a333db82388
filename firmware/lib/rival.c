#include "spm_dma.h"
#include "spm_rival.h"

#include <string.h>

enum {
    ALIGNMENT = 8,
    ELEMENTS_AHEAD = 8
};

static bool is_memory(unsigned first, unsigned end)
{
    const unsigned *bounds = spm_hint_memory;

    return first < end && ((first >= bounds[0] && end - bounds[0] <= bounds[1]) ||
                           (first >= bounds[2] && end <= bounds[3]));
}

static unsigned index_at(const struct spm_rival_array *array, unsigned address)
{
    return array->spm_index_bytes == 2 ? *(const spm_u16 *)address : *(const spm_u32 *)address;
}

static bool has_indices(const struct spm_rival_array *array, unsigned first)
{
    return is_memory(first, array->spm_end) &&
           (first | array->spm_end) % array->spm_index_bytes == 0;
}

/* Scanning once stands in for watching the assignments to the index array. */
static void find_bounds(const struct spm_rival_array *array, struct spm_rival_bounds *bounds)
{
    unsigned least = -1U, most = 0;

    for (unsigned at = array->spm_first; at < array->spm_end; at += array->spm_index_bytes) {
        unsigned index = index_at(array, at);

        least = index < least ? index : least;
        most = index > most ? index : most;
    }
    *bounds = (struct spm_rival_bounds){array->spm_first, array->spm_end, least, most};
}

struct spm_rival_copy spm_rival_range(const struct spm_rival_array *spm_array,
                                      struct spm_rival_bounds *spm_bounds, unsigned spm_most_bytes)
{
    struct spm_rival_copy copy = {0};

    if (!has_indices(spm_array, spm_array->spm_first)) {
        return copy;
    }
    if (spm_bounds->spm_first != spm_array->spm_first ||
        spm_bounds->spm_end != spm_array->spm_end) {
        find_bounds(spm_array, spm_bounds);
    }

    unsigned stride = spm_array->spm_stride_bytes;
    unsigned first = (spm_array->spm_base + spm_bounds->spm_least * stride) & -ALIGNMENT;
    unsigned bytes =
        spm_array->spm_base + spm_bounds->spm_most * stride + spm_array->spm_bytes - first;
    bytes = bytes < spm_most_bytes ? bytes : spm_most_bytes;

    void *buffer = is_memory(first, first + bytes) ? spm_fit_acquire(bytes) : NULL;
    if (buffer) {
        spm_dma_wait(spm_dma_copy(buffer, (const void *)first, bytes));
        copy = (struct spm_rival_copy){
            (unsigned)buffer, first, bytes, (unsigned)buffer - first, first, first + bytes, 0, 0};
    }
    return copy;
}

/* The core copies, with prefetches ahead of it: for single elements that beats a DMA copy each. */
struct spm_rival_copy spm_rival_tile(const struct spm_rival_array *spm_array, unsigned spm_buffer,
                                     unsigned spm_index)
{
    const struct spm_rival_array array = *spm_array;
    struct spm_rival_copy copy = {spm_buffer, .spm_low = -1U, .spm_tile = spm_index};
    unsigned step = array.spm_index_bytes;
    spm_u32 *slot = (spm_u32 *)spm_buffer;

    if (!spm_buffer || !has_indices(&array, spm_index)) {
        return copy;
    }

    unsigned left = array.spm_end - spm_index;
    unsigned end = spm_index + (left < SPM_RIVAL_TILE * step ? left : SPM_RIVAL_TILE * step);
    for (unsigned at = spm_index; at < end; at += step) {
        unsigned address = array.spm_base + index_at(&array, at) * array.spm_stride_bytes;

        if (array.spm_end - at > ELEMENTS_AHEAD * step) {
            spm_hint_prefetch(array.spm_base + index_at(&array, at + ELEMENTS_AHEAD * step) *
                                                   array.spm_stride_bytes);
        }

        /* A slot that stands for itself moves no read. */
        slot[0] = (unsigned)(slot + 2);
        if (is_memory(address, address + array.spm_bytes)) {
            slot[0] = address;
            if ((address | array.spm_bytes) % sizeof *slot == 0) {
                for (unsigned word = 0; word < array.spm_bytes / sizeof *slot; word++) {
                    slot[2 + word] = ((const volatile spm_u32 *)address)[word];
                }
            } else {
                memcpy(slot + 2, (const void *)address, array.spm_bytes);
            }
            copy.spm_low = address < copy.spm_low ? address : copy.spm_low;
            copy.spm_high = address > copy.spm_high ? address : copy.spm_high;
        }
        slot += SPM_RIVAL_SLOT_WORDS(array.spm_bytes);
    }
    copy.spm_high += array.spm_bytes;
    copy.spm_bytes = array.spm_bytes;
    copy.spm_tile_bytes = end - spm_index;
    return copy;
}
