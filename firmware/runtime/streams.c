/* What standard C asks of streams and picolibc 1.8 leaves out: flushing at exit, fflush(NULL),
 * fgetpos, ftell after ungetc, and a last line that has no newline. spmkit.specs makes the linker
 * send calls of X to __wrap_X, and of __real_X to picolibc's X. */
#include "runtime.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

FILE *__real_fdopen(int file, const char *mode);
FILE *__wrap_fdopen(int file, const char *mode);
int __real_fclose(FILE *stream);
int __wrap_fclose(FILE *stream);
int __real_fflush(FILE *stream);
int __wrap_fflush(FILE *stream);
long __real_ftell(FILE *stream);
long __wrap_ftell(FILE *stream);

static struct open_stream {
    struct open_stream *next;
    FILE *stream;
} * open_streams;

/* fopen and tmpfile come through here too. */
FILE *__wrap_fdopen(int file, const char *mode)
{
    struct open_stream *entry = malloc(sizeof *entry);
    if (!entry) {
        close(file);
        return NULL;
    }
    FILE *stream = __real_fdopen(file, mode);
    if (!stream) {
        free(entry);
        return NULL;
    }
    stream->put = spm_put_buffered;
    *entry = (struct open_stream){open_streams, stream};
    open_streams = entry;
    return stream;
}

int __wrap_fclose(FILE *stream)
{
    for (struct open_stream **link = &open_streams; *link; link = &(*link)->next) {
        struct open_stream *entry = *link;
        if (entry->stream == stream) {
            *link = entry->next;
            free(entry);
            break;
        }
    }
    return __real_fclose(stream);
}

int __wrap_fflush(FILE *stream)
{
    if (stream) {
        return __real_fflush(stream);
    }
    int failed = __real_fflush(stdout) | __real_fflush(stderr);
    for (struct open_stream *entry = open_streams; entry; entry = entry->next) {
        if (entry->stream->flags & __SWR) {
            failed |= __real_fflush(entry->stream);
        }
    }
    return failed ? EOF : 0;
}

/* The lowest priority that a program may use runs last. */
__attribute__((destructor(101))) static void flush_at_exit(void)
{
    __wrap_fflush(NULL);
}

long __wrap_ftell(FILE *stream)
{
    long position = __real_ftell(stream);
    return position > 0 && stream->unget ? position - 1 : position;
}

REPLACEABLE int fgetpos(FILE *stream, fpos_t *position)
{
    *position = __wrap_ftell(stream);
    return *position < 0 ? -1 : 0;
}

REPLACEABLE int fsetpos(FILE *stream, fpos_t *position)
{
    return fseek(stream, (long)*position, SEEK_SET);
}

REPLACEABLE char *fgets(char *line, int size, FILE *stream)
{
    if (size <= 0) {
        return NULL;
    }
    int length = 0;
    int byte = 0;
    while (length < size - 1 && byte != '\n' && (byte = getc(stream)) != EOF) {
        line[length++] = (char)byte;
    }
    if (byte == EOF && length == 0) {
        return NULL;
    }
    line[length] = '\0';
    return line;
}

REPLACEABLE ssize_t getdelim(char **line, size_t *capacity, int delimiter, FILE *stream)
{
    size_t length = 0;
    for (int byte; (byte = getc(stream)) != EOF;) {
        if (!*line || length + 2 > *capacity) {
            size_t wanted = 2 * length + 128;
            char *grown = realloc(*line, wanted);
            if (!grown) {
                return -1;
            }
            *line = grown;
            *capacity = wanted;
        }
        (*line)[length++] = (char)byte;
        (*line)[length] = '\0';
        if (byte == (unsigned char)delimiter) {
            break;
        }
    }
    return length ? (ssize_t)length : -1;
}

REPLACEABLE ssize_t getline(char **line, size_t *capacity, FILE *stream)
{
    return getdelim(line, capacity, '\n', stream);
}
