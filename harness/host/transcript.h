/* The inside of a transcript, and the private files that it lays over the host's. */
#ifndef HARNESS_HOST_TRANSCRIPT_H
#define HARNESS_HOST_TRANSCRIPT_H

#include "harness/host/bytes.h"
#include "spmkit.h"
#include "spmkit_host.h"

/* Entries are never freed during a run, so an open file outlives its name. */
struct private_file {
    struct private_file *next;
    char *path;   /* resolved; NULL once a newer entry has taken it */
    bool removed; /* hides the host's file */
    struct bytes content;
};

struct spmkit_transcript {
    struct bytes input, output, errors;
    struct bytes read_counts;    /* size_t: the bytes that each read of the input got */
    struct bytes clock_readings; /* uint64_t cycle counts */
    struct private_file *files;
    size_t file_bytes; /* of all their contents */
};

/* Paths are resolved ones. Those that return an int give 0 or an errno value. */

struct private_file *transcript_find(const spmkit_transcript *transcript, const char *path);

/* Takes SPM_OPEN_ bits. The host's file, if there is one, supplies the first content. */
int transcript_open(spmkit_transcript *transcript, const char *path, unsigned flags,
                    struct private_file **file);

/* False once the files together would pass BYTES_MOST. */
bool transcript_write(spmkit_transcript *transcript, struct bytes *content, size_t position,
                      const void *data, size_t count);

int transcript_remove(spmkit_transcript *transcript, const char *path);
int transcript_rename(spmkit_transcript *transcript, const char *path, const char *new_path);

#endif
