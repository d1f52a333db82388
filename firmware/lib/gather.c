#include <spm_gather.h>

enum {
    MOST_STRIDE_BYTES = 0xffff,
    MOST_FETCHED_BYTES = 128
};

int spm_gather_start(const volatile void *indices, size_t count, size_t index_bytes,
                     const volatile void *base, size_t stride_bytes, size_t bytes)
{
    uint32_t enabled = spm_read(SPM_REG_GATHER_ENABLE);
    int descriptor = __builtin_ctz(~enabled);

    if (!spm_has(SPM_FEATURE_GATHER) || descriptor >= SPM_GATHER_DESCRIPTORS || count == 0 ||
        (index_bytes != 2 && index_bytes != 4) || stride_bytes > MOST_STRIDE_BYTES || bytes == 0) {
        return -1;
    }

    uint32_t offset = (uint32_t)descriptor * sizeof(uint32_t);
    uint32_t fetched = bytes < MOST_FETCHED_BYTES ? (uint32_t)bytes : MOST_FETCHED_BYTES;

    spm_write(SPM_REG_GATHER_FIRST + offset, (uint32_t)(uintptr_t)indices);
    spm_write(SPM_REG_GATHER_LAST + offset,
              (uint32_t)((uintptr_t)indices + count * index_bytes - 1));
    spm_write(SPM_REG_GATHER_BASE + offset, (uint32_t)(uintptr_t)base);
    spm_write(SPM_REG_GATHER_SHAPE + offset, (uint32_t)stride_bytes | (fetched - 1) << 16 |
                                                 (index_bytes == 2 ? SPM_SHAPE_HALFWORD : 0));
    spm_write(SPM_REG_GATHER_ENABLE, enabled | 1U << descriptor);
    return descriptor;
}

void spm_gather_stop(int descriptor)
{
    if (descriptor >= 0 && descriptor < SPM_GATHER_DESCRIPTORS) {
        spm_write(SPM_REG_GATHER_ENABLE, spm_read(SPM_REG_GATHER_ENABLE) & ~(1U << descriptor));
    }
}
