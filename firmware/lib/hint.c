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

void spm_hint_start(void)
{
    uintptr_t first = (uintptr_t)(__spm_memory_start ? __spm_memory_start : __heap_start);
    uintptr_t end = __spm_memory_end ? (uintptr_t)__spm_memory_end
                    : &spm_heap_end  ? spm_heap_end
                                     : (uintptr_t)__heap_end;
    bool has_own_stack = !__spm_memory_end && &spm_heap_end;

    /* A range that holds the registers is not all memory. */
    if (first && first + SPM_HINT_OBJECT_BYTES < end &&
        (uintptr_t)__spm_registers - first >= end - first) {
        spm_hint_memory[0] = first;
        spm_hint_memory[2] = has_own_stack ? spm_stack_limit : first;
        spm_hint_memory[3] = has_own_stack ? spm_stack_top : end;
        spm_hint_memory[1] = end - first - SPM_HINT_OBJECT_BYTES;
    }
}
