/* The event counters by name. */
#include "rtl/regs/spm_regs.h"
#include "spmkit.h"

#include <string.h>

_Static_assert((int)SPM_COUNTERS <= (int)SPMKIT_MAX_COUNTERS, "spmkit_totals holds every counter");

static const struct {
    const char *name;
    const char *meaning;
} counters[SPM_COUNTERS] = {
#define SPM_COUNTER(constant, name, meaning) {#name, meaning},
#include "rtl/regs/spm_regs.def"
};

size_t spmkit_counter_count(void)
{
    return SPM_COUNTERS;
}

const char *spmkit_counter_name(size_t index)
{
    return index < SPM_COUNTERS ? counters[index].name : NULL;
}

const char *spmkit_counter_meaning(size_t index)
{
    return index < SPM_COUNTERS ? counters[index].meaning : NULL;
}

uint64_t spmkit_counter(const spmkit_totals *totals, const char *name)
{
    for (size_t i = 0; i < SPM_COUNTERS; i++) {
        if (strcmp(counters[i].name, name) == 0) {
            return totals->counters[i];
        }
    }
    return 0;
}
