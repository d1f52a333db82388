/* An allocator of a program's own, which stops at an object that is not its own. */
#include <stdlib.h>

static _Alignas(16) char pool[1 << 20];
static size_t used;

__attribute__((noipa)) void *pool_get(size_t bytes)
{
    bytes = (bytes + 15) & ~(size_t)15;
    used += bytes;
    return pool + used - bytes;
}

__attribute__((noipa)) void pool_free(void *object)
{
    if ((size_t)((char *)object - pool) >= sizeof pool) {
        abort();
    }
}
