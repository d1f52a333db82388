#include "harness/memory/backing.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>

#include "harness/error.h"

#define MEMORY_BYTES ((size_t)1 << 32)

uint8_t *backing_create(spmkit_error *error)
{
    void *memory = mmap(NULL, MEMORY_BYTES, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);

    if (memory == MAP_FAILED) {
        fail(error, "cannot reserve 4 GiB of address space: %s; check `ulimit -v`",
             strerror(errno));
        return NULL;
    }
    return memory;
}

void backing_destroy(uint8_t *memory)
{
    if (memory != NULL) {
        munmap(memory, MEMORY_BYTES);
    }
}
