#include "sw/simulate/progress.h"

#include <pthread.h>
#include <stdbool.h>
#include <time.h>
#include <unistd.h>

#include "sw/cli/message.h"
#include "sw/report/format.h"

#define FIRST_SECONDS 1.0
#define REFRESH_SECONDS 0.25

/* A process has one terminal. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct {
    bool enabled;
    bool shown;
    bool in_program_line; /* the program has begun a line and not ended it */
    double start, next_refresh;
    uint64_t cycles;
    size_t runs, finished_runs;
} line;

double wall_seconds(void)
{
    struct timespec now;

    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static void erase(void)
{
    if (line.shown) {
        fputs("\r\033[K", stderr);
        line.shown = false;
    }
}

void progress_begin(size_t runs)
{
    pthread_mutex_lock(&lock);
    line.enabled = isatty(STDERR_FILENO);
    line.start = wall_seconds();
    line.next_refresh = line.start + FIRST_SECONDS;
    line.cycles = 0;
    line.runs = runs;
    line.finished_runs = 0;
    pthread_mutex_unlock(&lock);
}

void progress_add(uint64_t cycles, size_t finished_runs)
{
    double now = wall_seconds();

    pthread_mutex_lock(&lock);
    line.cycles += cycles;
    line.finished_runs += finished_runs;
    if (line.enabled && !line.in_program_line && now >= line.next_refresh) {
        fputc('\r', stderr);
        if (line.runs > 1) {
            fprintf(stderr, "%zu of %zu runs done, ", line.finished_runs, line.runs);
        }
        fprintf(stderr, "%s cycles in %.0f s\033[K", format_count(line.cycles).text,
                now - line.start);
        line.shown = true;
        line.next_refresh = now + REFRESH_SECONDS;
    }
    pthread_mutex_unlock(&lock);
}

void progress_end(void)
{
    pthread_mutex_lock(&lock);
    erase();
    if (line.in_program_line) {
        fputc('\n', stderr);
        line.in_program_line = false;
    }
    pthread_mutex_unlock(&lock);
}

static ssize_t write_through(void *stream, const char *bytes, size_t count)
{
    pthread_mutex_lock(&lock);
    erase();
    size_t written = fwrite(bytes, 1, count, stream);
    fflush(stream);
    if (written) {
        line.in_program_line = bytes[written - 1] != '\n';
    }
    pthread_mutex_unlock(&lock);
    return (ssize_t)written;
}

FILE *progress_stream(FILE *stream)
{
    if (!isatty(STDERR_FILENO) || !isatty(fileno(stream))) {
        return stream;
    }
    FILE *wrapper =
        allocated(fopencookie(stream, "w", (cookie_io_functions_t){.write = write_through}));

    setvbuf(wrapper, NULL, _IONBF, 0);
    return wrapper;
}

void progress_notice(void *context, const char *message)
{
    (void)context;
    progress_end();
    complain("%s", message);
}
