/* The direct ways, copies to and from them, and cleaning and invalidating the managed ways.
 *
 * One side of a copy lies in the direct window; if both do, the core copies. Copies take any
 * alignment, see what the core has stored, and finish in order. Leave both sides alone until the
 * copy has finished. */
#ifndef SPM_DMA_H
#define SPM_DMA_H

#include "spm.h"

/* Makes the direct window at least this large, in whole ways, and returns its address. Returns
 * NULL, and changes nothing, if that would leave no managed way. 0 gives every way back. */
void *spm_direct_split(size_t bytes);
size_t spm_direct_bytes(void);

typedef uint32_t spm_ticket;

/* Strides are in bytes, from the start of a row to the start of the next. Waits only while the
 * queue is full. In a subsystem without the copy engine, the core copies before it returns. */
spm_ticket spm_dma_copy_2d(void *destination, ptrdiff_t destination_stride, const void *source,
                           ptrdiff_t source_stride, size_t row_bytes, size_t rows);
spm_ticket spm_dma_copy(void *destination, const void *source, size_t bytes);

/* Whether this copy, and so every earlier one, has finished. */
static inline bool spm_dma_done(spm_ticket ticket)
{
    bool done = (int32_t)(spm_read(SPM_REG_DMA_FINISHED) - ticket) >= 0;
    spm_barrier();
    return done;
}

/* These return the SPM_ERROR_ bits that are set, so 0 means that all is well. */
uint32_t spm_dma_wait(spm_ticket ticket);
uint32_t spm_dma_wait_all(void);

/* Returns and clears the SPM_ERROR_ bits. `address`, unless NULL, gets the first failure's. */
uint32_t spm_take_errors(uintptr_t *address);

/* For memory that another bus manager shares: clean before it reads, and invalidate after it has
 * written. A flush does both. Each returns once memory has acknowledged its write-backs. */
void spm_clean(const void *address, size_t bytes);
void spm_invalidate(void *address, size_t bytes);
void spm_flush(const void *address, size_t bytes);
void spm_clean_all(void);
void spm_flush_all(void);

#endif
