#include "sw/simulate/process.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

pid_t process_start(const char *program, const char *const *words, struct process_streams streams)
{
    const int sources[] = {streams.input, streams.output, streams.errors};
    posix_spawn_file_actions_t actions;
    pid_t child;

    posix_spawn_file_actions_init(&actions);
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++) {
        if (sources[stream] == PROCESS_NOTHING) {
            posix_spawn_file_actions_addopen(&actions, stream, "/dev/null", O_RDWR, 0);
        } else if (sources[stream] != stream) {
            posix_spawn_file_actions_adddup2(&actions, sources[stream], stream);
        }
    }

    int failure = posix_spawnp(&child, program, &actions, NULL, (char *const *)words, environ);

    posix_spawn_file_actions_destroy(&actions);
    errno = failure;
    return failure == 0 ? child : -1;
}

int process_wait(pid_t child)
{
    int status = -1;

    while (child > 0 && waitpid(child, &status, 0) < 0 && errno == EINTR) {
    }
    return status;
}
