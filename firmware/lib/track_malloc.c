#include "spm_track.h"

#include <stdlib.h>

void *spm_track_malloc(size_t bytes)
{
    size_t unit = spm_has(SPM_FEATURE_DTLB) ? spm_sub_page_bytes() : 1;

    return unit == 1 || bytes > SIZE_MAX - unit ? malloc(bytes)
                                                : aligned_alloc(unit, (bytes + unit - 1) & -unit);
}

void spm_track_free(void *block, size_t bytes)
{
    spm_untrack(block, bytes);
    free(block);
}
