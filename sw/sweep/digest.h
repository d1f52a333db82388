/* Digests of what a result depends on: 128 bits of XXH3, in hexadecimal. */
#ifndef SW_SWEEP_DIGEST_H
#define SW_SWEEP_DIGEST_H

#include <stdbool.h>
#include <stdio.h>

struct digest {
    char text[33];
};

struct digest digest_bytes(const void *bytes, size_t count);
bool digest_is(struct digest digest, const char *text);

/* The files that runs read, each read again only once it has changed. Any thread may use it. */
struct inputs;

struct inputs *inputs_create(void);
void inputs_destroy(struct inputs *inputs);

/* What the digest of a pipe or a device is: a second run would not get the same bytes. */
#define DIGEST_OF_A_STREAM "stream"

/* Of the file as it is now. A missing one has a digest too. The first call for "/dev/stdin" reads
 * standard input to its end, unless that is a terminal. */
struct digest inputs_digest(struct inputs *inputs, const char *path);

/* A stream at the start of standard input, which is there once its digest has been taken. */
FILE *inputs_open_standard(struct inputs *inputs);

#endif
