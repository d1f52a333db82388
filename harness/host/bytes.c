#include "harness/host/bytes.h"

#include <stdlib.h>
#include <string.h>

bool bytes_write(struct bytes *bytes, size_t position, const void *data, size_t count)
{
    if (count == 0) {
        return true;
    }
    if (position > BYTES_MOST || count > BYTES_MOST - position) {
        return false;
    }
    size_t end = position + count;
    if (end >= bytes->capacity) {
        size_t capacity = end + end / 2 + 64;
        char *grown = realloc(bytes->data, capacity);
        if (!grown) {
            return false;
        }
        bytes->data = grown;
        bytes->capacity = capacity;
    }
    if (position > bytes->count) {
        memset(bytes->data + bytes->count, 0, position - bytes->count);
    }
    memcpy(bytes->data + position, data, count);
    if (end > bytes->count) {
        bytes->count = end;
        bytes->data[end] = '\0';
    }
    return true;
}

bool bytes_append(struct bytes *bytes, const void *data, size_t count)
{
    return bytes_write(bytes, bytes->count, data, count);
}

size_t bytes_read(const struct bytes *bytes, size_t position, void *data, size_t count)
{
    if (position >= bytes->count) {
        return 0;
    }
    size_t left = bytes->count - position;
    size_t taken = count < left ? count : left;
    memcpy(data, bytes->data + position, taken);
    return taken;
}

void bytes_clear(struct bytes *bytes)
{
    free(bytes->data);
    *bytes = (struct bytes){0};
}
