/* Commands and scratch files for tests. Tests run in the project's root.
 *
 * These helpers end the test program if the host fails them, and what they return stays valid
 * until it ends. */
#ifndef TESTS_SUPPORT_SHELL_H
#define TESTS_SUPPORT_SHELL_H

#include <stddef.h>
#include <string.h>

#define PRINTF_LIKE __attribute__((format(printf, 1, 2)))

struct outcome {
    int status; /* 128 plus the signal's number, if one ended the command */
    const char *out;
    const char *err;
};

/* Runs a command line with sh. build/, or $PROGRAM_FOLDER, is first on its PATH. $ROOT is the
 * project's root, and $SCRATCH is a folder that is removed when the test program ends. */
struct outcome shell(const char *format, ...) PRINTF_LIKE;

const char *formatted(const char *format, ...) PRINTF_LIKE;

/* Returns its argument, which a leak checker will then not report. */
void *keep_reachable(void *memory);

/* The absolute path of a name in the scratch folder. */
const char *scratch_path(const char *name);

/* Writes a file there, and returns its path. */
const char *scratch_file(const char *name, const char *text);

/* A file's contents, with a NUL after them. `size` may be NULL. */
const char *file_contents(const char *path, size_t *size);

/* Builds C source text with `spmkit cc -O2 -g OPTIONS`, and returns the path of NAME.elf. */
const char *compile_firmware(const char *name, const char *source, const char *options);

/* Fails the test, showing the text, unless it holds `part`. */
#define ASSERT_CONTAINS(text, part) ASSERTm(text, strstr(text, part) != NULL)

#endif
