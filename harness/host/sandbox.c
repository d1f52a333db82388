#include "harness/host/sandbox.h"

#include "harness/error.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* Resolves all of the path but its last name, which need not exist. */
static int resolve_entry(const char *path, char resolved[PATH_MAX])
{
    const char *slash = strrchr(path, '/');
    const char *name = slash ? slash + 1 : path;
    if (!*name || !strcmp(name, ".") || !strcmp(name, "..")) {
        return realpath(path, resolved) ? 0 : errno;
    }

    char parent[PATH_MAX];
    if (snprintf(parent, sizeof parent, "%.*s.", (int)(name - path), path) >= PATH_MAX) {
        return ENAMETOOLONG;
    }
    if (!realpath(parent, resolved)) {
        return errno;
    }
    size_t length = strcmp(resolved, "/") != 0 ? strlen(resolved) : 0;
    size_t room = PATH_MAX - length;
    return (size_t)snprintf(resolved + length, room, "/%s", name) < room ? 0 : ENAMETOOLONG;
}

static int resolve_file(const char *path, char resolved[PATH_MAX])
{
    if (realpath(path, resolved)) {
        return 0;
    }
    int cause = errno == ENOENT ? resolve_entry(path, resolved) : errno;
    struct stat status;
    if (cause == 0 && lstat(resolved, &status) == 0 && S_ISLNK(status.st_mode)) {
        return EACCES; /* creating a file through a dangling link could put it anywhere */
    }
    return cause;
}

/* The pipe of a shell's <(command) has no resolved path. */
static bool is_descriptor(const char *path)
{
    static const char prefix[] = "/dev/fd/";
    const char *number = path + sizeof prefix - 1;
    return !strncmp(path, prefix, sizeof prefix - 1) && !number[strspn(number, "0123456789")];
}

static bool add_string(struct bytes *list, const char *text)
{
    return bytes_append(list, text, strlen(text) + 1);
}

static bool grant_file(struct sandbox *sandbox, const char *path)
{
    char resolved[PATH_MAX];
    if (is_descriptor(path)) {
        return add_string(&sandbox->files, path);
    }
    return resolve_file(path, resolved) != 0 || add_string(&sandbox->files, resolved);
}

static bool grant_directory(struct sandbox *sandbox, const char *path, spmkit_error *error)
{
    char resolved[PATH_MAX];
    struct stat status;
    if (!realpath(path, resolved) || stat(resolved, &status) != 0) {
        return fail(error, "cannot grant the directory %s: %s", path, strerror(errno));
    }
    if (!S_ISDIR(status.st_mode)) {
        return fail(error, "cannot grant %s: it is not a directory", path);
    }
    return add_string(&sandbox->directories, strcmp(resolved, "/") != 0 ? resolved : "") ||
           fail(error, "out of memory");
}

bool sandbox_open(struct sandbox *sandbox, const spmkit_host_options *options, spmkit_error *error)
{
    if (!grant_directory(sandbox, ".", error)) {
        return false;
    }
    for (size_t i = 0; i < options->directory_count; i++) {
        if (!grant_directory(sandbox, options->directories[i], error)) {
            return false;
        }
    }

    bool granted = true;
    for (size_t i = 0; i < options->argument_count && granted; i++) {
        const char *argument = options->arguments[i];
        const char *equals = strchr(argument, '=');
        bool is_short_option = argument[0] == '-' && argument[1] && argument[1] != '-';
        granted = grant_file(sandbox, argument) && (!equals || grant_file(sandbox, equals + 1)) &&
                  (!is_short_option || grant_file(sandbox, argument + 2));
    }
    return granted || fail(error, "out of memory");
}

void sandbox_close(struct sandbox *sandbox)
{
    bytes_clear(&sandbox->directories);
    bytes_clear(&sandbox->files);
}

static bool is_listed(const struct bytes *list, const char *path, bool with_contents)
{
    for (size_t at = 0; at < list->count; at += strlen(list->data + at) + 1) {
        const char *entry = list->data + at;
        size_t length = strlen(entry);
        if (!strncmp(path, entry, length) &&
            (!path[length] || (with_contents && path[length] == '/'))) {
            return true;
        }
    }
    return false;
}

static bool is_inside(const struct sandbox *sandbox, const char *resolved)
{
    return is_listed(&sandbox->directories, resolved, true) ||
           is_listed(&sandbox->files, resolved, false);
}

int sandbox_resolve(const struct sandbox *sandbox, const char *path, enum sandbox_link link,
                    char resolved[PATH_MAX])
{
    if (link == SANDBOX_NO_FOLLOW) {
        int cause = resolve_entry(path, resolved);
        return cause || is_inside(sandbox, resolved) ? cause : EACCES;
    }
    if (!strcmp(path, "/dev/null") || (is_descriptor(path) && is_inside(sandbox, path))) {
        snprintf(resolved, PATH_MAX, "%s", path);
        return 0;
    }
    int cause = resolve_file(path, resolved);
    return cause || is_inside(sandbox, resolved) ? cause : EACCES;
}
