/* Gather descriptors, as the code of `spmkit optimize` takes and returns them. */
#include "spm_gather.h"
#include "spm_hint.h"

unsigned spm_hint_gather(unsigned spm_first, unsigned spm_end, unsigned spm_index_bytes,
                         unsigned spm_base, unsigned spm_stride_bytes, unsigned spm_bytes)
{
    size_t count = spm_end > spm_first ? (spm_end - spm_first) >> (spm_index_bytes / 2) : 0;
    int descriptor = spm_gather_start((const void *)spm_first, count, spm_index_bytes,
                                      (const void *)spm_base, spm_stride_bytes, spm_bytes);

    return descriptor < 0 ? 0 : 1U << descriptor;
}

void spm_hint_release(unsigned spm_held)
{
    if (spm_held) {
        spm_write(SPM_REG_GATHER_ENABLE, spm_read(SPM_REG_GATHER_ENABLE) & ~spm_held);
    }
}
