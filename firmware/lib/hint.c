/* The memory that prefetching code may read. */
#include "spm.h"
#include "spm_hint.h"

_Static_assert(SPM_HINT_PREFETCH == SPM_REG_PREFETCH &&
                   SPM_HINT_MARKOV_PREFETCH == SPM_REG_MARKOV_PREFETCH &&
                   SPM_MARKER_PREFETCH_BEGIN == 5 && SPM_MARKER_PREFETCH_END == 6,
               "spm_hint.h must agree with the register map and the markers");

#define OPTIONAL __attribute__((weak))

extern char __spm_memory_start[] OPTIONAL, __spm_memory_end[] OPTIONAL;
extern char __heap_start[] OPTIONAL, __heap_end[] OPTIONAL;
extern uintptr_t spm_heap_end OPTIONAL, spm_stack_limit OPTIONAL, spm_stack_top OPTIONAL;

unsigned spm_hint_memory[4];
const spm_u64 spm_hint_zeros[SPM_HINT_OBJECT_BYTES / sizeof(spm_u64)] = {0};

/* A range that holds the registers is not all memory. */
static void allow(unsigned *bounds, uintptr_t first, uintptr_t end)
{
    if (first && first < end && end - first > SPM_HINT_OBJECT_BYTES &&
        (uintptr_t)__spm_registers - first >= end - first) {
        bounds[0] = first;
        bounds[1] = end - first - SPM_HINT_OBJECT_BYTES;
    }
}

void spm_hint_start(void)
{
    char *first = __spm_memory_start ? __spm_memory_start : __heap_start;

    if (__spm_memory_end) {
        allow(spm_hint_memory, (uintptr_t)first, (uintptr_t)__spm_memory_end);
    } else if (&spm_heap_end) {
        allow(spm_hint_memory, (uintptr_t)first, spm_heap_end);
        allow(spm_hint_memory + 2, spm_stack_limit, spm_stack_top);
    } else {
        allow(spm_hint_memory, (uintptr_t)first, (uintptr_t)__heap_end);
    }
}
