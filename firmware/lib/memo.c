/* The lock of a memo, and its verdicts on itself. */
#include "spm_memo.h"

#include "spm.h"

#include <errno.h>

enum {
    FIRST_REST_TRIALS = 2,
    MOST_DOUBLINGS = 6
};

/* A trial is long enough to fill the history and then to see a hit. */
static bool should_rest(const struct spm_memo *memo)
{
    struct spm_memo_state *state = memo->state;
    spm_word trial_misses = 8 + 2 * (memo->history + memo->worth);
    if (++state->misses < trial_misses) {
        return false;
    }
    bool pays = (uint64_t)state->hits * memo->worth >= state->misses;
    state->hits = state->misses = 0;
    if (pays) {
        state->failures = 0;
        return false;
    }
    state->rest = FIRST_REST_TRIALS * trial_misses << state->failures;
    state->failures += state->failures < MOST_DOUBLINGS;
    return true;
}

int spm_memo_lock(const struct spm_memo *memo)
{
    struct spm_memo_state *state = memo->state;
    uint32_t interrupts = spm_interrupts_off();
    spm_word version = state->version;
    state->version = (version & ~SPM_MEMO_READY) | SPM_MEMO_BUSY;
    spm_interrupts_restore(interrupts);
    if (version & SPM_MEMO_BUSY) {
        return false;
    }
    if (should_rest(memo)) {
        spm_barrier();
        state->version = version & ~SPM_MEMO_READY;
        return false;
    }
    return true;
}

spm_word spm_memo_errno(void)
{
    return (spm_word)errno;
}
