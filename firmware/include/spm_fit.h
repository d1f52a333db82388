/* What the sources that `spmkit optimize` writes need at run time. It includes no header, so it can
 * come before a file's feature macros. */
#ifndef SPM_FIT_H
#define SPM_FIT_H

/* Sets the registers and fills the direct ways. Call it once, before anything else in main. */
void spm_fit_start(void);

/* The buffer in the direct ways that transformed loops share, aligned to 32 bytes. It is null while
 * another task or an outer loop holds it, or if it is smaller: then run the original loop. */
void *spm_fit_acquire(__SIZE_TYPE__ bytes);
void spm_fit_release(void);

/* Sets a flag, and says whether it was clear. No interrupt comes in between. */
static __inline__ int spm_fit_claim(volatile char *spm_flag)
{
    unsigned spm_status;
    int spm_was_clear;

    /* csrrci and csrrs on mstatus.MIE, spelled so that any -march takes them. */
    __asm__ __volatile__(".insn i 0x73, 7, %0, x8, 0x300" : "=r"(spm_status) : : "memory");
    spm_was_clear = !*spm_flag;
    *spm_flag = 1;
    __asm__ __volatile__(".insn i 0x73, 2, x0, %0, 0x300" : : "r"(spm_status & 8) : "memory");
    return spm_was_clear;
}

/* These serve spm_fit_start(). The buffer's ways are managed between loops, unless they are kept.
 */
void spm_fit_divide(__SIZE_TYPE__ data_bytes, __SIZE_TYPE__ buffer_bytes);
void spm_fit_keep_buffer(void);

#endif
