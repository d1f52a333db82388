#include "sim/bench/measure.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum {
    MOST_WORDS = 32,
    LINE_BYTES = 1024
};

static double seconds_of(struct timeval time)
{
    return (double)time.tv_sec + (double)time.tv_usec / 1e6;
}

static double wall_seconds(void)
{
    struct timespec now;

    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

/* With no shell in between, whose start-up would be timed too. Returns an errno value. */
static int start(const char *command, const char *elf, pid_t *child)
{
    const char *place = strstr(command, "{}");
    char line[LINE_BYTES];
    char *words[MOST_WORDS + 1] = {NULL};
    char *rest = line;
    posix_spawn_file_actions_t actions;

    snprintf(line, sizeof line, "%.*s%s%s", (int)(place - command), command, elf, place + 2);
    for (size_t i = 0; i < MOST_WORDS; i++) {
        words[i] = strsep(&rest, " ");
    }
    posix_spawn_file_actions_init(&actions);
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++) {
        posix_spawn_file_actions_addopen(&actions, stream, "/dev/null", O_RDWR, 0);
    }

    int failure = posix_spawnp(child, line, &actions, NULL, words, environ);

    posix_spawn_file_actions_destroy(&actions);
    return failure;
}

enum verdict measure(const char *command, const char *elf, struct measurement *measurement)
{
    double start_seconds = wall_seconds();
    pid_t child;
    int failure = start(command, elf, &child);
    int status;
    struct rusage usage;

    if (failure != 0) {
        return failure == ENOENT ? VERDICT_NOT_FOUND : VERDICT_FAILED;
    }
    if (wait4(child, &status, 0, &usage) != child || status != 0) {
        return VERDICT_FAILED;
    }
    measurement->wall_seconds = wall_seconds() - start_seconds;
    measurement->cpu_seconds = seconds_of(usage.ru_utime) + seconds_of(usage.ru_stime);
    measurement->peak_mib = (double)usage.ru_maxrss / 1024;
    return VERDICT_RAN;
}
