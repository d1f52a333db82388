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

/* These serve spm_fit_start(). The buffer's ways are managed between loops, unless they are kept.
 */
void spm_fit_divide(__SIZE_TYPE__ data_bytes, __SIZE_TYPE__ buffer_bytes);
void spm_fit_keep_buffer(void);

#endif
