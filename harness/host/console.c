/* Standard input, output and error. */
#include "harness/host/services.h"

#include <errno.h>
#include <poll.h>
#include <string.h>
#include <unistd.h>

enum {
    FOREVER = -1,
    PAUSE_MILLISECONDS = 50
};

static void fail_to_write(struct host *host)
{
    host_fail(host, "cannot write the program's output: %s", strerror(errno));
}

void host_flush(struct host *host)
{
    if (host->console.last_written && fflush(host->console.last_written) != 0) {
        fail_to_write(host);
    }
    host->console.last_written = NULL;
}

void host_console_write(struct host *host, int stream, const char *bytes, size_t count)
{
    spmkit_transcript *transcript = host->options.transcript;
    if (transcript &&
        !bytes_append(stream == HOST_OUTPUT ? &transcript->output : &transcript->errors, bytes,
                      count)) {
        host_fail(host, "the program printed more than the %d MiB that can be compared",
                  BYTES_MOST >> 20);
    }

    FILE *file = stream == HOST_OUTPUT ? host->options.output : host->options.errors;
    if (!file) {
        return;
    }
    if (file != host->console.last_written) {
        host_flush(host); /* keeps the order where both streams lead to one place */
        host->console.last_written = file;
    }
    if (fwrite(bytes, 1, count, file) != count) {
        fail_to_write(host);
    }
}

void host_console_put(struct host *host, uint8_t byte)
{
    host_console_write(host, HOST_OUTPUT, (const char *)&byte, 1);
}

static size_t receive(struct host *host, int milliseconds)
{
    char *pending = host->console.pending;
    if (host->options.on_input && !host->console.told_of_input) {
        host->console.told_of_input = true;
        host->options.on_input(host->options.context, "/dev/stdin", false);
    }
    if (host->options.replay) {
        size_t count = bytes_read(&host->options.replay->input, host->console.replayed_bytes,
                                  pending, sizeof host->console.pending);
        host->console.replayed_bytes += count;
        return count;
    }
    if (!host->options.input || host->console.ended) {
        return 0;
    }

    if (milliseconds == FOREVER) {
        host_flush(host); /* shows the prompt */
    }
    /* Unlike read, poll is never restarted after a signal, so Ctrl-C gets through. */
    struct pollfd input = {.fd = fileno(host->options.input), .events = POLLIN};
    if (poll(&input, 1, milliseconds) <= 0) {
        return 0;
    }
    ssize_t count = read(input.fd, pending, sizeof host->console.pending);
    host->console.ended = count <= 0;
    return count > 0 ? (size_t)count : 0;
}

static bool has_pending(struct host *host, int milliseconds)
{
    if (host->console.next < host->console.end) {
        return true;
    }
    host->console.next = 0;
    host->console.end = receive(host, milliseconds);
    spmkit_transcript *transcript = host->options.transcript;
    if (transcript && !bytes_append(&transcript->input, host->console.pending, host->console.end)) {
        host_fail(host, "the program read more than the %d MiB that can be replayed",
                  BYTES_MOST >> 20);
    }
    return host->console.end > 0;
}

bool host_console_ready(struct host *host)
{
    return has_pending(host, 0);
}

int host_console_get(struct host *host)
{
    return has_pending(host, FOREVER) ? (uint8_t)host->console.pending[host->console.next++] : -1;
}

size_t host_console_read(struct host *host, char *bytes, size_t count)
{
    const spmkit_transcript *replay = host->options.replay;
    size_t replayed_count;
    if (replay && bytes_read(&replay->read_counts, host->console.replayed_counts_bytes,
                             &replayed_count, sizeof replayed_count)) {
        host->console.replayed_counts_bytes += sizeof replayed_count;
        count = replayed_count < count ? replayed_count : count;
    }

    size_t taken = 0;
    for (int patience = FOREVER; taken < count && has_pending(host, patience);) {
        char byte = bytes[taken++] = host->console.pending[host->console.next++];
        patience = byte == '\n' ? PAUSE_MILLISECONDS : FOREVER;
    }

    spmkit_transcript *transcript = host->options.transcript;
    if (transcript && !bytes_append(&transcript->read_counts, &taken, sizeof taken)) {
        host_fail(host, "the program read its input too often to be replayed");
    }
    return taken;
}
