/* Markers tell the simulator which part of a program is running. Each is the hint
 * `slti x0, x0, MARKER`, which takes one cycle and does nothing on any core. */
#ifndef SPM_MARKER_H
#define SPM_MARKER_H

enum spm_marker {
    SPM_MARKER_REGION_BEGIN = 1,
    SPM_MARKER_REGION_END = 2,
    SPM_MARKER_TRAINING_BEGIN = 3,
    SPM_MARKER_TRAINING_END = 4,
    SPM_MARKER_PREFETCH_BEGIN = 5,
    SPM_MARKER_PREFETCH_END = 6,
    SPM_MARKER_WAVE_BEGIN = 7, /* for `spmkit run --wave-marker wave` */
    SPM_MARKER_WAVE_END = 8,
    SPM_MARKER_LOOP_ENTRANCE = 9, /* these four are spm_loop.h's */
    SPM_MARKER_LOOP_EXIT = 10,
    SPM_MARKER_LOOP_INPUT = 11,
    SPM_MARKER_LOOP_SCALAR = 12
};

#ifdef __riscv
#define SPM_MARK(marker) __asm__ volatile("slti x0, x0, %0" : : "i"(marker) : "memory")
#else
#define SPM_MARK(marker) ((void)0)
#endif

/* The region of interest, which reports show beside the whole program. It may be entered often. */
static inline void spm_region_begin(void)
{
    SPM_MARK(SPM_MARKER_REGION_BEGIN);
}

static inline void spm_region_end(void)
{
    SPM_MARK(SPM_MARKER_REGION_END);
}

#endif
