/* The host's life, its status and its clock. */
#include "harness/error.h"
#include "harness/host/services.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

static bool add_word(struct host *host, const char *word)
{
    host->command_words++;
    return bytes_append(&host->command, word, strlen(word) + 1);
}

struct host *host_create(const struct spmkit_config *config, const char *program,
                         const spmkit_host_options *options, struct host_memory memory,
                         spmkit_error *error)
{
    struct host *host = calloc(1, sizeof *host);
    if (!host) {
        fail(error, "out of memory");
        return NULL;
    }
    host->config = config;
    host->memory = memory;
    host->options = *options;
    host->options.name = NULL;
    host->options.arguments = NULL;
    host->options.directories = NULL;
    for (int stream = 0; stream < HOST_FIRST_FILE; stream++) {
        host->files[stream] = host_console_file(stream);
    }

    bool stored = add_word(host, options->name ? options->name : program);
    for (size_t i = 0; i < options->argument_count && stored; i++) {
        stored = add_word(host, options->arguments[i]);
    }
    if (stored ? sandbox_open(&host->sandbox, options, error) : fail(error, "out of memory")) {
        return host;
    }
    host_destroy(host);
    return NULL;
}

void host_destroy(struct host *host)
{
    if (!host) {
        return;
    }
    for (uint32_t number = 0; number < HOST_FILES; number++) {
        host_close(host, number);
    }
    sandbox_close(&host->sandbox);
    bytes_clear(&host->command);
    bytes_clear(&host->semihost.features);
    free(host);
}

const struct host_status *host_status(const struct host *host)
{
    return &host->status;
}

void host_exit(struct host *host, int exit_code)
{
    host_flush(host);
    if (host->status.state == HOST_RUNNING) {
        host->status.state = HOST_EXITED;
        host->status.exit_code = exit_code & 0xff;
    }
}

void host_fail(struct host *host, const char *format, ...)
{
    if (host->status.state != HOST_RUNNING) {
        return;
    }
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(host->status.failure.message, sizeof host->status.failure.message, format, arguments);
    va_end(arguments);
    host->status.state = HOST_FAILED;
}

bool host_peek(struct host *host, uint32_t address, void *bytes, size_t count)
{
    return count == 0 || host->memory.peek(host->memory.context, address, bytes, count);
}

bool host_poke(struct host *host, uint32_t address, const void *bytes, size_t count)
{
    return count == 0 || host->memory.poke(host->memory.context, address, bytes, count);
}

uint64_t host_clock(struct host *host, uint64_t cycle)
{
    const spmkit_transcript *replay = host->options.replay;
    spmkit_transcript *transcript = host->options.transcript;
    if (replay) {
        /* A replay that reads the clock more often than the first run goes on from the last. */
        uint64_t reading;
        if (bytes_read(&replay->clock_readings, host->clock.replayed_bytes, &reading,
                       sizeof reading)) {
            host->clock.replayed_bytes += sizeof reading;
            host->clock.offset_cycles = reading - cycle;
        }
        cycle += host->clock.offset_cycles;
    }
    if (transcript && !bytes_append(&transcript->clock_readings, &cycle, sizeof cycle)) {
        host_fail(host, "the program read its clock too often to be replayed");
    }
    return cycle;
}

uint64_t host_microseconds(struct host *host, uint64_t cycle)
{
    uint64_t cycles = host_clock(host, cycle);
    uint64_t hertz = host->config->core_clock;
    return cycles / hertz * 1000000 + cycles % hertz * 1000000 / hertz;
}
