/* The services that take a path: each passes it through the sandbox. */
#include "harness/host/services.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

int host_peek_path(struct host *host, uint32_t address, char path[PATH_MAX])
{
    for (uint32_t i = 0; i < PATH_MAX; i++) {
        if (!host_peek(host, address + i, &path[i], 1)) {
            return EFAULT;
        }
        if (!path[i]) {
            return 0;
        }
    }
    return ENAMETOOLONG;
}

static void tell_of_refusal(struct host *host, char *path)
{
    if (host->told_of_refusal || !host->options.notice) {
        return;
    }
    host->told_of_refusal = true;
    for (char *letter = path; *letter; letter++) {
        *letter = iscntrl((unsigned char)*letter) ? '?' : *letter;
    }
    char message[PATH_MAX + 128];
    snprintf(message, sizeof message,
             "the program was refused %s: name that file in its arguments, or grant its "
             "directory with --dir",
             path);
    host_flush(host);
    host->options.notice(host->options.context, message);
}

/* The run depends on the file that is at the path, unless the program only `overwrites` it. */
static int resolve(struct host *host, uint32_t address, enum sandbox_link link, bool overwrites,
                   char resolved[PATH_MAX])
{
    char path[PATH_MAX];
    int cause = host_peek_path(host, address, path);
    if (!cause) {
        cause = sandbox_resolve(&host->sandbox, path, link, resolved);
        if (host->options.on_input && (cause || !overwrites)) {
            host->options.on_input(host->options.context, path, cause == EACCES);
        }
        if (cause == EACCES) {
            tell_of_refusal(host, path);
        }
    }
    return cause;
}

static int console_named(const char *path)
{
    static const char *const names[] = {"/dev/stdin", "/dev/stdout", "/dev/stderr"};
    for (int stream = 0; stream < HOST_FIRST_FILE; stream++) {
        if (!strcmp(path, names[stream])) {
            return stream;
        }
    }
    return -1;
}

static int posix_flags(unsigned flags)
{
    int access_mode = O_RDONLY;
    if (flags & SPM_OPEN_WRITE) {
        access_mode = flags & SPM_OPEN_READ ? O_RDWR : O_WRONLY;
    }
    return access_mode | O_CLOEXEC | O_NOCTTY | (flags & SPM_OPEN_CREATE ? O_CREAT : 0) |
           (flags & SPM_OPEN_TRUNCATE ? O_TRUNC : 0) | (flags & SPM_OPEN_APPEND ? O_APPEND : 0) |
           (flags & SPM_OPEN_EXCLUSIVE ? O_EXCL : 0);
}

static bool is_private(const struct host *host, const char *path, unsigned flags)
{
    const unsigned changing = SPM_OPEN_WRITE | SPM_OPEN_CREATE | SPM_OPEN_TRUNCATE;
    return host->options.transcript && strcmp(path, "/dev/null") != 0 &&
           ((flags & changing) || transcript_find(host->options.transcript, path));
}

int64_t host_open(struct host *host, uint32_t path_address, unsigned flags)
{
    char path[PATH_MAX];
    if (host_peek_path(host, path_address, path) == 0 && console_named(path) >= 0) {
        return host_add_file(host, host_console_file(console_named(path)));
    }
    const unsigned anew = SPM_OPEN_CREATE | SPM_OPEN_TRUNCATE;
    bool overwrites = (flags & (anew | SPM_OPEN_EXCLUSIVE)) == anew;
    int cause = resolve(host, path_address, SANDBOX_FOLLOW, overwrites, path);
    if (cause) {
        return -cause;
    }

    /* Finds the number first, so that a call that fails has created and truncated nothing. */
    int64_t number = host_add_file(host, (struct host_file){.kind = FILE_CLOSED, .flags = flags});
    if (number < 0) {
        return number;
    }
    struct host_file *file = &host->files[number];
    if (is_private(host, path, flags)) {
        struct private_file *private_file;
        cause = transcript_open(host->options.transcript, path, flags, &private_file);
        if (cause) {
            return -cause;
        }
        file->kind = FILE_IN_MEMORY;
        file->content = &private_file->content;
        return number;
    }
    file->descriptor = open(path, posix_flags(flags), 0666);
    if (file->descriptor < 0) {
        return -errno;
    }
    file->kind = FILE_ON_DISK;
    return number;
}

int64_t host_remove(struct host *host, uint32_t path_address)
{
    char path[PATH_MAX];
    int cause = resolve(host, path_address, SANDBOX_NO_FOLLOW, false, path);
    if (cause) {
        return -cause;
    }
    if (host->options.transcript) {
        return -transcript_remove(host->options.transcript, path);
    }
    return unlink(path) == 0 ? 0 : -errno;
}

int64_t host_rename(struct host *host, uint32_t path_address, uint32_t new_path_address)
{
    char path[PATH_MAX];
    char new_path[PATH_MAX];
    int cause = resolve(host, path_address, SANDBOX_NO_FOLLOW, false, path);
    if (cause || (cause = resolve(host, new_path_address, SANDBOX_NO_FOLLOW, true, new_path))) {
        return -cause;
    }

    /* A directory named in the arguments grants nothing below it, so it must not move inside. */
    struct stat status;
    if (lstat(path, &status) == 0 && S_ISDIR(status.st_mode)) {
        return -EISDIR;
    }
    if (!host->options.transcript) {
        return rename(path, new_path) == 0 ? 0 : -errno;
    }

    /* A private copy of a link holds what the link leads to. */
    char target[PATH_MAX];
    cause = resolve(host, path_address, SANDBOX_FOLLOW, false, target);
    return -(cause ? cause : transcript_rename(host->options.transcript, path, new_path));
}
