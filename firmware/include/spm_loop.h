/* The markers that spmkit puts around loops and expressions, for `spmkit profile` and the memo
 * pass. Each is a hint of spm_marker.h with an operand in a0, so a marked program runs on any core.
 * Like spm_memo.h, this can come first in any C file. */
#ifndef SPM_LOOP_H
#define SPM_LOOP_H

#include "spm_memo.h"

/* Tells `spmkit profile` to watch every access. */
__asm__(".weak __spm_loops_are_marked\n.set __spm_loops_are_marked, 1");

#define SPM_LOOP_MARK(marker, operand)                                                             \
    do {                                                                                           \
        register spm_word spm_operand __asm__("a0") = (spm_word)(operand);                         \
        __asm__ __volatile__("slti x0, x0, " #marker : : "r"(spm_operand) : "memory");             \
    } while (0)

/* `site` is a string that names it: see sw/profile/loops/observer.h. */
SPM_MEMO_INLINE const char *spm_loop_entrance(const char *site)
{
    SPM_LOOP_MARK(9, site);
    return site;
}

/* As a variable's clean-up function, it runs on every way out of the loop. */
SPM_MEMO_INLINE void spm_loop_exit(const char *const *site)
{
    SPM_LOOP_MARK(10, *site);
}

/* Before the entrance: the key that a memo would have. */
SPM_MEMO_INLINE void spm_loop_inputs(const spm_word *key, spm_word words)
{
    spm_word word;
    SPM_MEMO_UNROLL
    for (word = 0; word < words; word++) {
        SPM_LOOP_MARK(11, key[word]);
    }
}

/* Before the entrance: a word of memory that is part of the key or the value, not of a structure.
 */
SPM_MEMO_INLINE void spm_loop_scalar(const void *variable, spm_word offset)
{
    SPM_LOOP_MARK(12, (const char *)variable + offset);
}

/* Keeps what depends on the variable after this point, and what it depends on before. */
#define SPM_LOOP_PIN(variable) __asm__ __volatile__("" : "+m"(variable))

#endif
