/* The two schemes for index arrays that the Markov paper compares itself with, as `spmkit optimize`
 * writes them. Both read from a copy in the direct ways. A read outside the copy goes to memory,
 * and a store into its original drops it, so neither depends on what may overlap. */
#ifndef SPM_RIVAL_H
#define SPM_RIVAL_H

#pragma GCC system_header

#include "spm_fit.h"
#include "spm_hint.h"

/* As spm_hint_gather() takes them. */
struct spm_rival_array {
    unsigned spm_first, spm_end, spm_index_bytes, spm_base, spm_stride_bytes, spm_bytes;
};

struct spm_rival_copy {
    unsigned spm_buffer; /* or 0 */
    unsigned spm_first, spm_bytes,
        spm_shift;                     /* what can be read now, and how far away its copy is */
    unsigned spm_low, spm_high;        /* around all that is copied */
    unsigned spm_tile, spm_tile_bytes; /* the indices whose elements are copied */
};

/* Which indices a loop was last seen to use. Being out of date costs only time. */
struct spm_rival_bounds {
    unsigned spm_first, spm_end, spm_least, spm_most;
};

#define SPM_RIVAL_TILE 64

/* An element's address, and from the third word on its copy. */
#define SPM_RIVAL_SLOT_WORDS(bytes) (2 + ((bytes) + 7) / 8 * 2)

#define SPM_RIVAL_COPY(name)                                                                       \
    struct spm_rival_copy name __attribute__((__cleanup__(spm_rival_leave))) = {0}

SPM_HINT_INLINE void spm_rival_leave(const struct spm_rival_copy *spm_copy)
{
    if (spm_copy->spm_buffer) {
        spm_fit_release();
    }
}

/* Alt-I: copies from the least index to the greatest, as far as that fits. */
struct spm_rival_copy spm_rival_range(const struct spm_rival_array *spm_array,
                                      struct spm_rival_bounds *spm_bounds, unsigned spm_most_bytes);

/* Alt-II: copies the elements of a tile of indices, from this one on. */
struct spm_rival_copy spm_rival_tile(const struct spm_rival_array *spm_array, unsigned spm_buffer,
                                     unsigned spm_index);

/* Alt-II: makes the element of the index at this address the one that can be read. */
SPM_HINT_INLINE void spm_rival_step(struct spm_rival_copy *spm_copy,
                                    const struct spm_rival_array *spm_array, unsigned spm_index,
                                    unsigned spm_index_bytes, unsigned spm_bytes)
{
    if (spm_index - spm_copy->spm_tile >= spm_copy->spm_tile_bytes) {
        *spm_copy = spm_rival_tile(spm_array, spm_copy->spm_buffer, spm_index);
    }
    if (spm_copy->spm_tile_bytes) {
        const spm_u32 *spm_slot =
            (const spm_u32 *)spm_copy->spm_buffer +
            (spm_index - spm_copy->spm_tile) / spm_index_bytes * SPM_RIVAL_SLOT_WORDS(spm_bytes);

        spm_copy->spm_first = *spm_slot;
        spm_copy->spm_shift = (unsigned)(spm_slot + 2) - *spm_slot;
    }
}

SPM_HINT_INLINE unsigned spm_rival_read(const struct spm_rival_copy *spm_copy, unsigned spm_address,
                                        unsigned spm_bytes)
{
    unsigned spm_offset = spm_address - spm_copy->spm_first;

    if (spm_offset < spm_copy->spm_bytes && spm_offset + spm_bytes <= spm_copy->spm_bytes) {
        spm_address += spm_copy->spm_shift;
    }
    __asm__("" : "+r"(spm_address));
    return spm_address;
}

SPM_HINT_INLINE void spm_rival_write(struct spm_rival_copy *spm_copy, unsigned spm_address,
                                     unsigned spm_bytes)
{
    if (spm_address < spm_copy->spm_high && spm_address + spm_bytes > spm_copy->spm_low) {
        spm_copy->spm_bytes = spm_copy->spm_tile_bytes = 0;
    }
}

#define SPM_RIVAL_READ(copy, place)                                                                \
    (*(__typeof__(&place))spm_rival_read(&copy, (unsigned)&place, sizeof place))

#define SPM_RIVAL_WRITE(copy, place)                                                               \
    (*__extension__({                                                                              \
        __auto_type spm_place = &place;                                                            \
        spm_rival_write(&copy, (unsigned)spm_place, sizeof *spm_place);                            \
        spm_place;                                                                                 \
    }))

#endif
