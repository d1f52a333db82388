#include "spm_dma.h"

#include <string.h>

enum {
    MOST_WINDOW_BYTES = 1 << 24
};

static uint32_t way_bytes(void)
{
    return spm_read(SPM_REG_SIZE_BYTES) / spm_read(SPM_REG_WAYS);
}

void *spm_direct_split(size_t bytes)
{
    uint32_t each = way_bytes();
    uint32_t ways = bytes / each + (bytes % each != 0);
    if (ways >= spm_read(SPM_REG_WAYS)) {
        return NULL;
    }
    spm_barrier();
    spm_write(SPM_REG_DIRECT_WAYS, ways);
    spm_barrier();
    return (void *)spm_read(SPM_REG_DIRECT_BASE);
}

size_t spm_direct_bytes(void)
{
    return spm_read(SPM_REG_DIRECT_WAYS) * way_bytes();
}

/* The engine cannot copy within the direct window, where a hot heap may have put the other side. */
static bool engine_can_copy(const void *destination, const void *source)
{
    uintptr_t apart = (uintptr_t)destination ^ (uintptr_t)source;
    if (apart < MOST_WINDOW_BYTES) {
        uintptr_t base = spm_read(SPM_REG_DIRECT_BASE);
        if ((apart | ((uintptr_t)source ^ base)) < spm_read(SPM_REG_SIZE_BYTES)) {
            spm_dma_wait_all();
            return false;
        }
    }
    return spm_has(SPM_FEATURE_COPY);
}

static spm_ticket start(void *destination, const void *source, size_t row_bytes, size_t rows)
{
    spm_write(SPM_REG_DMA_SOURCE, (uintptr_t)source);
    spm_write(SPM_REG_DMA_DESTINATION, (uintptr_t)destination);
    spm_write(SPM_REG_DMA_BYTES, row_bytes);
    spm_write(SPM_REG_DMA_ROWS, rows);
    spm_barrier();
    spm_write(SPM_REG_DMA_START, 1);
    return spm_read(SPM_REG_DMA_STARTED);
}

spm_ticket spm_dma_copy_2d(void *destination, ptrdiff_t destination_stride, const void *source,
                           ptrdiff_t source_stride, size_t row_bytes, size_t rows)
{
    if (engine_can_copy(destination, source)) {
        spm_write(SPM_REG_DMA_SOURCE_STRIDE, source_stride);
        spm_write(SPM_REG_DMA_DESTINATION_STRIDE, destination_stride);
        return start(destination, source, row_bytes, rows);
    }
    for (ptrdiff_t row = 0; (size_t)row < rows; row++) {
        memcpy((char *)destination + row * destination_stride,
               (const char *)source + row * source_stride, row_bytes);
    }
    return spm_read(SPM_REG_DMA_FINISHED);
}

spm_ticket spm_dma_copy(void *destination, const void *source, size_t bytes)
{
    if (engine_can_copy(destination, source)) {
        return start(destination, source, bytes, 1);
    }
    return spm_dma_copy_2d(destination, 0, source, 0, bytes, 1);
}

uint32_t spm_dma_wait(spm_ticket ticket)
{
    spm_write(SPM_REG_DMA_WAIT, ticket);
    spm_barrier();
    return spm_read(SPM_REG_ERROR);
}

uint32_t spm_dma_wait_all(void)
{
    return spm_dma_wait(spm_read(SPM_REG_DMA_STARTED));
}

uint32_t spm_take_errors(uintptr_t *address)
{
    uint32_t errors = spm_read(SPM_REG_ERROR);
    if (address) {
        *address = spm_read(SPM_REG_ERROR_ADDRESS);
    }
    spm_write(SPM_REG_ERROR, errors);
    return errors;
}

static void act_on_range(const void *address, size_t bytes, uint32_t command)
{
    spm_write(SPM_REG_RANGE_ADDRESS, (uintptr_t)address);
    spm_write(SPM_REG_RANGE_BYTES, bytes);
    spm_barrier();
    spm_write(SPM_REG_RANGE_COMMAND, command);
    spm_barrier();
}

void spm_clean(const void *address, size_t bytes)
{
    act_on_range(address, bytes, SPM_RANGE_CLEAN);
}

void spm_invalidate(void *address, size_t bytes)
{
    act_on_range(address, bytes, SPM_RANGE_INVALIDATE);
}

void spm_flush(const void *address, size_t bytes)
{
    act_on_range(address, bytes, SPM_RANGE_CLEAN | SPM_RANGE_INVALIDATE);
}

void spm_clean_all(void)
{
    act_on_range(NULL, 0, SPM_RANGE_ALL | SPM_RANGE_CLEAN);
}

void spm_flush_all(void)
{
    act_on_range(NULL, 0, SPM_RANGE_ALL | SPM_RANGE_CLEAN | SPM_RANGE_INVALIDATE);
}
