/* The two schemes for index arrays that the Markov paper compares itself with, as `spmkit optimize`
 * writes them. Both copy into the managed ways, so nothing here can fault or change a result. */
#ifndef SPM_RIVAL_H
#define SPM_RIVAL_H

#pragma GCC system_header

#include "spm_hint.h"

/* Copying goes on each time that a loop has passed so many bytes of indices. */
#define SPM_RIVAL_PERIOD_BYTES 32

/* Keeps the index array ahead of a loop that is at `index`, and moves by `step` bytes. */
#define SPM_RIVAL_INDICES(index, step, ahead_bytes)                                                \
    if ((index) % SPM_RIVAL_PERIOD_BYTES < (step))                                                 \
    spm_hint_prefetch((index) + (ahead_bytes))

/* Index n selects spm_bytes at base + n * spm_stride_bytes. */
struct spm_rival_array {
    unsigned spm_step, spm_index_bytes, spm_tile_bytes, spm_stride_bytes, spm_bytes;
    unsigned spm_tile;                     /* the address of the next tile's indices */
    unsigned spm_first, spm_next, spm_end; /* its range, which is copied up to spm_next */
};

/* Alt-I: copies some more of the next tile's range, unless that is over half of the SRAM. */
void spm_rival_range(struct spm_rival_array *spm_array, unsigned spm_index, unsigned spm_base);

#define SPM_RIVAL_RANGE(index, step, index_bytes, tile_length, base, stride_bytes, bytes)          \
    if ((index) % SPM_RIVAL_PERIOD_BYTES < (step)) {                                               \
        static struct spm_rival_array spm_array = {                                                \
            step, index_bytes, (tile_length) * (index_bytes), stride_bytes, bytes};                \
        spm_rival_range(&spm_array, index, base);                                                  \
    }

#endif
