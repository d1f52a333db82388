/* The direct ways of an optimized program: its own data first, and then the loops' buffer. */
#include "spm_dma.h"
#include "spm_fit.h"

enum {
    BUFFER_ALIGNMENT = 32
};

static size_t buffer_offset, buffer_size;
static bool is_kept;
static volatile char is_held;

static bool resize(size_t bytes)
{
    size_t present = spm_direct_bytes();
    size_t way = spm_read(SPM_REG_SIZE_BYTES) / spm_read(SPM_REG_WAYS);

    return (bytes <= present && present - bytes < way) || spm_direct_split(bytes);
}

void spm_fit_divide(size_t data_bytes, size_t buffer_bytes)
{
    buffer_offset = (data_bytes + BUFFER_ALIGNMENT - 1) & -(size_t)BUFFER_ALIGNMENT;
    buffer_size = buffer_bytes;
    resize(buffer_offset);
}

void spm_fit_keep_buffer(void)
{
    is_kept = resize(buffer_offset + buffer_size);
}

void *spm_fit_acquire(size_t bytes)
{
    if (bytes > buffer_size || !spm_claim(&is_held)) {
        return NULL;
    }
    if (!is_kept && !resize(buffer_offset + bytes)) {
        is_held = 0;
        return NULL;
    }
    return (char *)(uintptr_t)spm_read(SPM_REG_DIRECT_BASE) + buffer_offset;
}

void spm_fit_release(void)
{
    spm_barrier();
    if (!is_kept) {
        resize(buffer_offset);
    }
    is_held = 0;
}
