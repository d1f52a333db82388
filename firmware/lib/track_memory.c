/* For a program with another runtime than ours, which takes this memory from the heap's end. With
 * 16 sub-pages it is enough for about 2 MB. */
#include "spm_track.h"

enum {
    PAGE_BYTES = 4096,
    POOL_BYTES = 11 * PAGE_BYTES
};

__attribute__((weak)) void *spm_track_memory(size_t bytes)
{
    static _Alignas(PAGE_BYTES) char pool[POOL_BYTES];
    static size_t used_bytes;

    if (bytes > POOL_BYTES - used_bytes) {
        return NULL;
    }
    used_bytes += bytes;
    return pool + used_bytes - bytes;
}
