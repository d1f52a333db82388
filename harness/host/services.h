/* The host's state, and the services that its three doors share. */
#ifndef HARNESS_HOST_SERVICES_H
#define HARNESS_HOST_SERVICES_H

#include "harness/host/host.h"
#include "harness/host/sandbox.h"
#include "harness/host/transcript.h"

enum {
    HOST_INPUT,
    HOST_OUTPUT,
    HOST_ERRORS,
    HOST_FIRST_FILE,
    HOST_FILES = 256
};

struct host_file {
    enum {
        FILE_CLOSED,
        FILE_CONSOLE, /* `descriptor` is HOST_INPUT, HOST_OUTPUT or HOST_ERRORS */
        FILE_ON_DISK,
        FILE_IN_MEMORY
    } kind;
    unsigned flags; /* SPM_OPEN_ bits */
    int descriptor;
    struct bytes *content;
    size_t position;
};

struct host {
    struct host_status status;
    const struct spmkit_config *config;
    spmkit_host_options options; /* without its strings */
    struct host_memory memory;

    struct bytes command; /* argv's strings, each with its zero */
    uint32_t command_words;

    struct sandbox sandbox;
    bool told_of_refusal;
    struct host_file files[HOST_FILES];

    struct {
        char pending[4096];
        size_t next, end;
        bool ended, told_of_input;
        size_t replayed_bytes, replayed_counts_bytes;
        FILE *last_written;
    } console;

    struct {
        size_t replayed_bytes;
        uint64_t offset_cycles; /* from this run's count to the latest replayed one */
    } clock;

    struct {
        uint32_t arguments[SPM_MAILBOX_ARGUMENTS];
        int64_t result;
    } mailbox;

    struct {
        int error_number;
        unsigned reads_past_end;
        struct bytes features;
    } semihost;

    struct {
        uint32_t tohost, fromhost;
        unsigned words_written; /* bit 0: the low one */
    } htif;
};

/* Ends the run as HOST_FAILED, unless it has ended. */
void host_fail(struct host *host, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* In no time, and in ranges of any length. */
bool host_peek(struct host *host, uint32_t address, void *bytes, size_t count);
bool host_poke(struct host *host, uint32_t address, const void *bytes, size_t count);

uint64_t host_microseconds(struct host *host, uint64_t cycle);

/* Stops short only at the end of input, or where it pauses after a line, as a typist does. So how
 * a pipe cuts its data changes no result and no cycle count. */
size_t host_console_read(struct host *host, char *bytes, size_t count);
void host_console_write(struct host *host, int stream, const char *bytes, size_t count);

/* Files. Each takes simulated addresses, and returns a negated errno of the host on failure. */

int64_t host_open(struct host *host, uint32_t path_address, unsigned flags);
int64_t host_close(struct host *host, uint32_t number);
int64_t host_read(struct host *host, uint32_t number, uint32_t address, uint32_t count);
int64_t host_write(struct host *host, uint32_t number, uint32_t address, uint32_t count);
int64_t host_seek(struct host *host, uint32_t number, int32_t offset, uint32_t whence);
int64_t host_length(struct host *host, uint32_t number);
int64_t host_remove(struct host *host, uint32_t path_address);
int64_t host_rename(struct host *host, uint32_t path_address, uint32_t new_path_address);

/* Gives an open file its number. */
int64_t host_add_file(struct host *host, struct host_file file);
struct host_file host_console_file(int stream);

/* Returns 0 or an errno value. */
int host_peek_path(struct host *host, uint32_t address, char path[PATH_MAX]);

/* One of the above's results, with its errno in the numbering of picolibc and newlib. */
int64_t host_firmware_result(int64_t result);

#endif
