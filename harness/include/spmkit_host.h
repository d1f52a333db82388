/* What a simulated program sees of the host. spmkit.h includes this file. */
#ifndef SPMKIT_HOST_H
#define SPMKIT_HOST_H

#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

#ifdef __cplusplus
extern "C" {
#endif

struct spmkit_error;

/* All that one run read from its standard input and clocks, printed, and wrote to files. */
typedef struct spmkit_transcript spmkit_transcript;

/* All zero gives a program with no arguments, no input and no console. Strings are copied. */
typedef struct spmkit_host_options {
    const char *name;             /* argv[0]; NULL is the program's path */
    const char *const *arguments; /* what follows argv[0] */
    size_t argument_count;
    const char *const *directories; /* granted beside the working directory */
    size_t directory_count;

    FILE *input; /* read through its descriptor; NULL is an empty input */
    FILE *output;
    FILE *errors;

    /* A new transcript, which the run fills. The files that the run writes, renames or removes
     * then change only in the transcript, never on disk. */
    spmkit_transcript *transcript;

    /* A finished run's transcript, which supplies standard input and clock readings. Runs in
     * several threads may share it. */
    const spmkit_transcript *replay;

    /* Told, in one line, of the first file that the program was refused. May be NULL. */
    void (*notice)(void *context, const char *message);

    /* Told, before the program gets it, of each path on whose file the run depends, as the program
     * spells it. Standard input is "/dev/stdin". May be NULL. */
    void (*on_input)(void *context, const char *path, bool refused);
    void *context;
} spmkit_host_options;

spmkit_transcript *spmkit_transcript_create(struct spmkit_error *error);
void spmkit_transcript_destroy(spmkit_transcript *transcript);

/* What the run printed. The text is followed by a zero, and lasts as long as the transcript. */
const char *spmkit_transcript_output(const spmkit_transcript *transcript, size_t *bytes);
const char *spmkit_transcript_errors(const spmkit_transcript *transcript, size_t *bytes);

/* Whether two runs printed the same and left the same files. If not, names the first difference. */
bool spmkit_transcript_same(const spmkit_transcript *first, const spmkit_transcript *second,
                            struct spmkit_error *difference);

#ifdef __cplusplus
}
#endif

#endif
