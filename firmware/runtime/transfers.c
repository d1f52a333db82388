/* Fast paths through a file's buffer. picolibc 1.8 takes a lock and makes four calls for each
 * byte, about a hundred instructions. What the buffer cannot serve goes its way. */
#include "runtime.h"

#include <stdio-bufio.h>
#include <string.h>

#undef getc
#undef putc

static inline struct __file_bufio *buffer_of(FILE *stream, uint8_t direction)
{
    struct __file_bufio *file = (struct __file_bufio *)stream;
    uint8_t flags = __SBUF | direction;
    return (stream->flags & flags) == flags && file->dir == direction ? file : NULL;
}

__attribute__((noinline)) static int get_slowly(FILE *stream)
{
    if (!(stream->flags & __SRD)) {
        return EOF;
    }
    int byte = stream->unget ? (unsigned char)stream->unget : stream->get(stream);
    stream->unget = 0;
    if (byte < 0) {
        stream->flags |= byte == _FDEV_ERR ? __SERR : __SEOF;
        return EOF;
    }
    return byte;
}

static inline int get(FILE *stream)
{
    struct __file_bufio *file = buffer_of(stream, __SRD);
    if (file && !stream->unget && file->off < file->len) {
        return (unsigned char)file->buf[file->off++];
    }
    return get_slowly(stream);
}

REPLACEABLE int fgetc(FILE *stream)
{
    return get(stream);
}

REPLACEABLE int getc(FILE *stream)
{
    return get(stream);
}

int spm_put_buffered(char byte, FILE *stream)
{
    struct __file_bufio *file = (struct __file_bufio *)stream;
    if (file->dir == __SWR && file->len + 1 < file->size && !(file->bflags & __BLBF)) {
        file->buf[file->len++] = byte;
        return (unsigned char)byte;
    }
    return __bufio_put(byte, stream);
}

/* Returns how many bytes it could read without picolibc. */
static size_t read_run(FILE *stream, char *to, size_t count)
{
    struct __file_bufio *file = buffer_of(stream, __SRD);
    if (!file || stream->unget) {
        return 0;
    }
    size_t held = file->len - file->off;
    if (held == 0 && count >= (size_t)file->size && stream != stdin) {
        ssize_t got = file->read(file->fd, to, count);
        file->pos += got > 0 ? got : 0;
        return got > 0 ? got : 0;
    }
    count = count < held ? count : held;
    memcpy(to, file->buf + file->off, count);
    file->off += count;
    return count;
}

REPLACEABLE size_t fread(void *items, size_t size, size_t count, FILE *stream)
{
    char *to = items;
    size_t total = size * count;
    size_t done = 0;
    while (done < total) {
        size_t run = read_run(stream, to + done, total - done);
        done += run;
        if (run == 0) {
            int byte = get_slowly(stream);
            if (byte == EOF) {
                return done / size;
            }
            to[done++] = (char)byte;
        }
    }
    return size ? count : 0;
}

/* The same for writing. It leaves room for a byte, since picolibc flushes only after a put. */
static size_t write_run(FILE *stream, const char *from, size_t count)
{
    struct __file_bufio *file = buffer_of(stream, __SWR);
    if (!file || (file->bflags & __BLBF)) {
        return 0;
    }
    if (file->len == 0 && count >= (size_t)file->size) {
        ssize_t put = file->write(file->fd, from, count);
        file->pos += put > 0 ? put : 0;
        return put > 0 ? put : 0;
    }
    size_t room = file->size - file->len - 1;
    count = count < room ? count : room;
    memcpy(file->buf + file->len, from, count);
    file->len += count;
    return count;
}

REPLACEABLE size_t fwrite(const void *items, size_t size, size_t count, FILE *stream)
{
    const char *from = items;
    size_t total = size * count;
    if (total == 0 || !(stream->flags & __SWR)) {
        return 0;
    }
    for (size_t done = 0; done < total;) {
        size_t run = write_run(stream, from + done, total - done);
        done += run;
        if (run == 0 && stream->put(from[done++], stream) < 0) {
            stream->flags |= __SERR;
            return (done - 1) / size;
        }
    }
    return count;
}
