/* The register map for C, on the host and in firmware. */
#ifndef SPM_REGS_H
#define SPM_REGS_H

/* Byte offsets in the register window. Registers take whole-word accesses only. */
enum spm_register {
#define SPM_REGISTER(name, offset, words, access, meaning) SPM_REG_##name = (offset),
#include "spm_regs.def"
};

enum spm_register_words {
#define SPM_REGISTER(name, offset, words, access, meaning) SPM_WORDS_##name = (words),
#include "spm_regs.def"
};

enum spm_constant {
#define SPM_CONSTANT(name, value, meaning) SPM_##name = (value),
#include "spm_regs.def"
};

enum spm_counter {
#define SPM_COUNTER(constant, name, meaning) SPM_COUNTER_##constant,
#include "spm_regs.def"
    SPM_COUNTERS
};

enum {
    SPM_REGISTER_WINDOW_BYTES = 0x1000
};

#endif
