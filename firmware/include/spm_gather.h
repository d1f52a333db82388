/* Index gather: tells the subsystem about A[X[i]], so that it fetches A's elements ahead of a loop
 * that walks X upwards. See docs/predictors.md.
 *
 * It is a hint: where gather is not built in, the calls do nothing. */
#ifndef SPM_GATHER_H
#define SPM_GATHER_H

#include "spm.h"

enum {
    SPM_GATHER_DESCRIPTORS = SPM_WORDS_GATHER_FIRST
};

/* Describes array[indices[i]] for i below count. Returns what spm_gather_start() does. */
#define SPM_GATHER(array, indices, count)                                                          \
    spm_gather_start(indices, count, sizeof *(indices), array, sizeof *(array), sizeof *(array))

/* Index i selects the `bytes` at base + i * stride_bytes; at most 128 of them are fetched.
 *
 * Returns the descriptor's number. It is -1 if there is no gather, all descriptors are taken, an
 * index is not 2 or 4 bytes, the stride is above 65,535 or there is nothing to fetch. */
int spm_gather_start(const volatile void *indices, size_t count, size_t index_bytes,
                     const volatile void *base, size_t stride_bytes, size_t bytes);

/* Frees a descriptor. Takes -1 too. */
void spm_gather_stop(int descriptor);

#endif
