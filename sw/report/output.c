#include "sw/report/output.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "sw/cli/message.h"

struct draft {
    struct draft *next;
    char *path;
    char *target;    /* the path, with links followed */
    char *temporary; /* NULL for a stream */
    FILE *file;
};

/* Those with a temporary file, which must go if the program gives up. */
static struct draft *unfinished;
static pthread_mutex_t unfinished_lock = PTHREAD_MUTEX_INITIALIZER;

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

bool output_is_stdout(const char *path)
{
    return path && strcmp(path, "-") == 0;
}

void output_check(const char *path)
{
    struct stat status;

    if (output_is_stdout(path)) {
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

/* It keeps the lock, so that no thread starts another draft while the program ends. */
__attribute__((destructor)) static void remove_unfinished(void)
{
    pthread_mutex_lock(&unfinished_lock);
    for (const struct draft *draft = unfinished; draft; draft = draft->next) {
        unlink(draft->temporary);
    }
}

static bool make_temporary(struct draft *draft, const char *suffix)
{
    char resolved[PATH_MAX];
    char name[PATH_MAX + NAME_MAX];
    const char *target = realpath(draft->path, resolved) ? resolved : draft->path;
    const char *slash = strrchr(target, '/');

    snprintf(name, sizeof name, "%.*sspmkit-draft-XXXXXX%s", slash ? (int)(slash + 1 - target) : 0,
             target, suffix);
    draft->target = allocated(strdup(target));

    char *temporary = allocated(strdup(name));

    pthread_mutex_lock(&unfinished_lock);

    int descriptor = mkostemps(temporary, (int)strlen(suffix), O_CLOEXEC);

    if (descriptor >= 0) {
        draft->temporary = temporary;
        draft->next = unfinished;
        unfinished = draft;
    }
    pthread_mutex_unlock(&unfinished_lock);
    if (descriptor < 0) {
        free(temporary);
        return false;
    }
    draft->file = allocated(fdopen(descriptor, "w"));
    return fchmod(descriptor, permissions(target)) == 0;
}

struct draft *draft_try(const char *path, const char *suffix)
{
    struct draft *draft = allocated(calloc(1, sizeof *draft));

    draft->path = allocated(strdup(path));
    if (output_is_stdout(path) || is_stream(path) || make_temporary(draft, suffix)) {
        return draft;
    }
    int cause = errno;

    draft_discard(draft);
    errno = cause;
    return NULL;
}

struct draft *draft_begin(const char *path, const char *suffix)
{
    struct draft *draft = draft_try(path, suffix);

    if (!draft) {
        give_up("cannot write %s: %s", path, strerror(errno));
    }
    return draft;
}

const char *draft_path(const struct draft *draft)
{
    return draft->temporary ? draft->temporary : draft->path;
}

bool draft_is_stream(const struct draft *draft)
{
    return !draft->temporary;
}

FILE *draft_file(struct draft *draft)
{
    if (!draft->file) {
        draft->file = output_is_stdout(draft->path) ? stdout : fopen(draft->path, "ae");
        require(draft->file, draft->path);
    }
    return draft->file;
}

static const char *name_of(const struct draft *draft)
{
    return draft->file == stdout ? "the output" : draft->path;
}

void draft_write(struct draft *draft, const char *bytes, size_t count)
{
    FILE *file = draft_file(draft);

    require(fwrite(bytes, 1, count, file) == count && fflush(file) == 0, name_of(draft));
}

static bool close_file(struct draft *draft)
{
    FILE *file = draft->file;
    bool failed = file && ferror(file);

    /* What an earlier write left in errno is long gone. */
    errno = EIO;
    draft->file = NULL;
    return !file || ((file == stdout ? fflush(file) : fclose(file)) == 0 && !failed);
}

static void release(struct draft *draft)
{
    pthread_mutex_lock(&unfinished_lock);
    for (struct draft **link = &unfinished; *link; link = &(*link)->next) {
        if (*link == draft) {
            *link = draft->next;
            break;
        }
    }
    pthread_mutex_unlock(&unfinished_lock);
    free(draft->path);
    free(draft->target);
    free(draft->temporary);
    free(draft);
}

bool draft_finish(struct draft *draft)
{
    const char *name = name_of(draft);

    if (!close_file(draft) || (draft->temporary && rename(draft->temporary, draft->target) != 0)) {
        complain("cannot write %s: %s", name, strerror(errno));
        draft_discard(draft);
        return false;
    }
    release(draft);
    return true;
}

void draft_discard(struct draft *draft)
{
    if (draft) {
        close_file(draft);
        if (draft->temporary) {
            unlink(draft->temporary);
        }
        release(draft);
    }
}

void output_write(const char *path, const char *bytes, size_t count)
{
    struct draft *draft = draft_begin(path, "");

    if (draft_is_stream(draft)) {
        fflush(NULL);
    }
    draft_write(draft, bytes, count);
    if (!draft_finish(draft)) {
        exit_once(STATUS_ERROR);
    }
}
