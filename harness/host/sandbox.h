/* Decides which of the host's files a program may reach. */
#ifndef HARNESS_HOST_SANDBOX_H
#define HARNESS_HOST_SANDBOX_H

#include "harness/host/bytes.h"
#include "spmkit.h"
#include "spmkit_host.h"

#include <limits.h>

/* Each is a run of C strings: absolute paths with no links or dots. The root is the empty one. */
struct sandbox {
    struct bytes directories, files;
};

/* Grants the working directory, the options' directories, and the files that the arguments name. */
bool sandbox_open(struct sandbox *sandbox, const spmkit_host_options *options, spmkit_error *error);
void sandbox_close(struct sandbox *sandbox);

enum sandbox_link {
    SANDBOX_FOLLOW,    /* the file that the path leads to */
    SANDBOX_NO_FOLLOW, /* the directory entry, for removing and renaming */
};

/* Returns 0 and a path that is safe to use, or an errno value: EACCES for a file outside. */
int sandbox_resolve(const struct sandbox *sandbox, const char *path, enum sandbox_link link,
                    char resolved[PATH_MAX]);

#endif
