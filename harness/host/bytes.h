/* A growing run of bytes. All zero is empty. */
#ifndef HARNESS_HOST_BYTES_H
#define HARNESS_HOST_BYTES_H

#include <stdbool.h>
#include <stddef.h>

enum {
    BYTES_MOST = 1 << 30
};

struct bytes {
    char *data; /* NULL, or followed by a zero */
    size_t count, capacity;
};

/* A gap before `position` is filled with zeros. False past BYTES_MOST or the host's memory. */
bool bytes_write(struct bytes *bytes, size_t position, const void *data, size_t count);
bool bytes_append(struct bytes *bytes, const void *data, size_t count);

/* Returns how many there were. */
size_t bytes_read(const struct bytes *bytes, size_t position, void *data, size_t count);

void bytes_clear(struct bytes *bytes);

#endif
