#include "sw/report/output.h"

#include <errno.h>
#include <libgen.h>
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "sw/cli/message.h"

static void require(bool success, const char *path)
{
    if (!success) {
        give_up("cannot write %s: %s", path, strerror(errno));
    }
}

/* A device, a pipe or an open descriptor is written to, never replaced. */
static bool is_stream(const char *path)
{
    struct stat status;

    return strncmp(path, "/dev/std", strlen("/dev/std")) == 0 ||
           strncmp(path, "/dev/fd/", strlen("/dev/fd/")) == 0 ||
           (stat(path, &status) == 0 && !S_ISREG(status.st_mode));
}

void output_check(const char *path)
{
    struct stat status;

    if (strcmp(path, "-") == 0) {
        return;
    }
    if (stat(path, &status) == 0) {
        errno = EISDIR;
        require(!S_ISDIR(status.st_mode) && access(path, W_OK) == 0, path);
    } else {
        require(errno == ENOENT && *path && path[strlen(path) - 1] != '/', path);
    }
    if (!is_stream(path)) {
        char *copy = allocated(strdup(path));

        require(access(dirname(copy), W_OK) == 0, path);
        free(copy);
    }
}

void output_spare(const char *path, const char *input_path)
{
    struct stat output, input;

    if (path && input_path && stat(path, &output) == 0 && stat(input_path, &input) == 0 &&
        output.st_dev == input.st_dev && output.st_ino == input.st_ino) {
        give_up("%s is an input of this command; write the results to another file", path);
    }
}

static mode_t mask;

/* Reading the mask changes it for a moment, so it is read before there are threads. */
__attribute__((constructor)) static void read_mask(void)
{
    mask = umask(0);
    umask(mask);
}

/* An existing file keeps its permissions. */
static mode_t permissions(const char *path)
{
    struct stat status;

    return stat(path, &status) == 0 ? status.st_mode & 0777 : 0666 & ~mask;
}

static void replace(const char *path, const char *bytes, size_t count)
{
    char resolved[PATH_MAX];
    char temporary[PATH_MAX + sizeof ".XXXXXX"];
    const char *target = realpath(path, resolved) ? resolved : path;

    snprintf(temporary, sizeof temporary, "%s.XXXXXX", target);
    int descriptor = mkstemp(temporary);
    require(descriptor >= 0, path);

    FILE *file = allocated(fdopen(descriptor, "w"));
    if (fchmod(descriptor, permissions(target)) != 0 || fwrite(bytes, 1, count, file) != count ||
        fclose(file) != 0 || rename(temporary, target) != 0) {
        int cause = errno;

        unlink(temporary);
        errno = cause;
        require(false, path);
    }
}

void output_write(const char *path, const char *bytes, size_t count)
{
    fflush(NULL);
    if (strcmp(path, "-") == 0) {
        require(fwrite(bytes, 1, count, stdout) == count && fflush(stdout) == 0, "the output");
    } else if (is_stream(path)) {
        FILE *file = fopen(path, "a");

        require(file && fwrite(bytes, 1, count, file) == count && fclose(file) == 0, path);
    } else {
        replace(path, bytes, count);
    }
}
