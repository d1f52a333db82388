/* The Markov table's registers. */
#include "spm_markov.h"

enum spm_markov_scheme spm_markov_scheme(void)
{
    return spm_has(SPM_FEATURE_MARKOV) ? spm_read(SPM_REG_MARKOV_SCHEME) : SPM_MARKOV_OFF;
}

bool spm_markov_select(enum spm_markov_scheme scheme, uint32_t threshold_percent, uint32_t fanout)
{
    if (!spm_has(SPM_FEATURE_MARKOV) || (uint32_t)scheme > SPM_MARKOV_A4 ||
        threshold_percent > 100 || fanout < 1 || fanout > SPM_MARKOV_EDGES) {
        return false;
    }
    spm_write(SPM_REG_MARKOV_THRESHOLD, threshold_percent);
    spm_write(SPM_REG_MARKOV_FANOUT, fanout);
    spm_write(SPM_REG_MARKOV_SCHEME, scheme);
    return true;
}

/* The table learns from the core's accesses, so these writes keep their place among them. */
static void command(uint32_t offset, uint32_t value)
{
    if (spm_has(SPM_FEATURE_MARKOV)) {
        spm_barrier();
        spm_write(offset, value);
        spm_barrier();
    }
}

void spm_markov_mode(uint32_t mode)
{
    command(SPM_REG_MARKOV_MODE, mode);
}

void spm_markov_clear(void)
{
    command(SPM_REG_MARKOV_CLEAR, 1);
}

int spm_markov_register(const volatile void *first, size_t bytes)
{
    if (bytes == 0 || !spm_has(SPM_FEATURE_MARKOV)) {
        return -1;
    }
    SPM_MARK(SPM_MARKER_TRAINING_BEGIN);
    uint32_t taken = spm_read(SPM_REG_STRUCTURE_ENABLE);
    int structure = 0;
    while (taken >> structure & 1) {
        structure++;
    }
    if (structure < SPM_MARKOV_STRUCTURES) {
        uint32_t address = (uint32_t)(uintptr_t)first;
        uint32_t last = bytes - 1 > UINT32_MAX - address ? UINT32_MAX : address + (bytes - 1);
        spm_write(SPM_REG_STRUCTURE_FIRST + structure * sizeof(uint32_t), address);
        spm_write(SPM_REG_STRUCTURE_LAST + structure * sizeof(uint32_t), last);
        spm_write(SPM_REG_STRUCTURE_ENABLE, taken | 1u << structure);
    }
    SPM_MARK(SPM_MARKER_TRAINING_END);
    return structure < SPM_MARKOV_STRUCTURES ? structure : -1;
}

void spm_markov_unregister(int structure)
{
    if (structure >= 0 && structure < SPM_MARKOV_STRUCTURES) {
        command(SPM_REG_STRUCTURE_ENABLE, spm_read(SPM_REG_STRUCTURE_ENABLE) & ~(1u << structure));
    }
}

size_t spm_markov_next(const volatile void *address, uintptr_t blocks[SPM_MARKOV_EDGES])
{
    if (spm_markov_scheme() == SPM_MARKOV_OFF) {
        return 0;
    }
    command(SPM_REG_MARKOV_QUERY, (uint32_t)(uintptr_t)address);
    size_t count = spm_read(SPM_REG_MARKOV_ANSWER_COUNT);
    for (size_t i = 0; i < count; i++) {
        blocks[i] = spm_read(SPM_REG_MARKOV_ANSWER + i * sizeof(uint32_t));
    }
    return count;
}
