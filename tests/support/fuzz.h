/* Seeded fuzzing. Each round has its own seed, which is printed if the round fails, crashes or
 * hangs. FUZZ_SEED is the first seed, and FUZZ_SCALE multiplies the number of rounds. */
#ifndef TESTS_SUPPORT_FUZZ_H
#define TESTS_SUPPORT_FUZZ_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "greatest.h"

/* Calls `round` until it fails. */
greatest_test_res fuzz(greatest_test_res (*round)(void), unsigned rounds);

/* Defines a test. The body that follows is one round. */
#define FUZZER(name, rounds)                                                                       \
    TEST name##_round(void);                                                                       \
    TEST name(void)                                                                                \
    {                                                                                              \
        return fuzz(name##_round, rounds);                                                         \
    }                                                                                              \
    TEST name##_round(void)

uint32_t fuzz_bits(void);
uint32_t fuzz_below(uint32_t limit);

/* Mostly small, or near a power of two or the end of the address space. */
uint32_t fuzz_word(void);

#define FUZZ_PICK(array) ((array)[fuzz_below(sizeof(array) / sizeof *(array))])

enum {
    FUZZ_TEXT_BYTES = 1 << 19
};

struct fuzz_text {
    size_t count;
    char bytes[FUZZ_TEXT_BYTES + 1]; /* with a NUL after them */
};

/* What does not fit is dropped. */
void fuzz_add(struct fuzz_text *text, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* Changes, drops and repeats a few parts, and puts in words from a list of one or more that
 * ends in NULL. */
void fuzz_damage(struct fuzz_text *text, const char *const *words);

void fuzz_save(const char *path, const void *bytes, size_t count);

#endif
