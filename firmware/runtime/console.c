/* stdin, stdout and stderr.
 *
 * Output is unbuffered: one store to the mailbox costs less than filling a buffer, and a program
 * that crashes has printed all that it meant to. The streams are buffered ones underneath, because
 * freopen and fileno take no others. */
#include "runtime.h"

#include <stdio-bufio.h>
#include <unistd.h>

enum {
    INPUT_BYTES = 256,
    REOPENED_OUTPUT_BYTES = 64
};

/* Out of line, so that put needs no stack frame. */
__attribute__((noinline)) static int put_without_host(char byte)
{
    spm_board_put(byte);
    return (unsigned char)byte;
}

static int put(char byte, FILE *stream)
{
    int file = ((struct __file_bufio *)stream)->fd;
    if (file > STDERR_FILENO) {
        return spm_put_buffered(byte, stream);
    }
    if (!spm_has_host) {
        return put_without_host(byte);
    }
    if (file == STDOUT_FILENO) {
        MAILBOX(OUTPUT) = byte;
    } else {
        MAILBOX(ERRORS) = byte;
    }
    return (unsigned char)byte;
}

/* Closing only flushes: picolibc's own would pass the stream to free. */
#define STANDARD_STREAM(file, buffer, direction)                                                   \
    {                                                                                              \
        .xfile = FDEV_SETUP_EXT(put, __bufio_get, __bufio_flush, __bufio_flush, __bufio_seek,      \
                                __bufio_setvbuf, (direction) | __SBUF),                            \
        .fd = (file), .buf = (buffer), .size = sizeof(buffer), .read = read, .write = write,       \
    }

static char input_buffer[INPUT_BYTES];
static char output_buffer[REOPENED_OUTPUT_BYTES];
static char errors_buffer[1];

static struct __file_bufio input = STANDARD_STREAM(STDIN_FILENO, input_buffer, __SRD);
static struct __file_bufio output = STANDARD_STREAM(STDOUT_FILENO, output_buffer, __SWR);
static struct __file_bufio errors = STANDARD_STREAM(STDERR_FILENO, errors_buffer, __SWR);

REPLACEABLE FILE *const stdin = &input.xfile.cfile.file;
REPLACEABLE FILE *const stdout = &output.xfile.cfile.file;
REPLACEABLE FILE *const stderr = &errors.xfile.cfile.file;
