#include "harness/engine/verilated.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/wait.h>
#include <unistd.h>

#include "harness/error.h"

enum {
    CANNOT_WRITE = 73 /* a status of build.sh */
};

struct build {
    const char *kind;
    const char *trace; /* "fst", "vcd" or "" */
    char flags[2048];  /* for Verilator */
    char name[64];
    char root[PATH_MAX]; /* the folder whose build/engines holds it */
};

static void add_flags(struct build *build, const struct rtl_parameter *parameters, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        size_t used = strlen(build->flags);

        snprintf(build->flags + used, sizeof build->flags - used, " -G%s=32\\'h%" PRIx32,
                 parameters[i].name, parameters[i].value);
    }
}

/* FNV-1a. */
static uint64_t hash(const char *text)
{
    uint64_t value = UINT64_C(0xcbf29ce484222325);

    for (; *text != '\0'; text++) {
        value = (value ^ (uint8_t)*text) * UINT64_C(0x100000001b3);
    }
    return value;
}

static bool choose_trace(struct build *build, const char *path, spmkit_error *error)
{
    const char *extension = strrchr(path, '.');

    if (extension != NULL && strcasecmp(extension, ".fst") == 0) {
        build->trace = "fst";
    } else if (extension != NULL && strcasecmp(extension, ".vcd") == 0) {
        build->trace = "vcd";
    } else {
        return fail(error, "%s: a waveform's name must end in .fst or .vcd", path);
    }

    int file = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0666);

    if (file < 0) {
        return fail(error, "cannot write %s: %s", path, strerror(errno));
    }
    close(file);
    return true;
}

static bool is_built(const struct build *build, char path[PATH_MAX])
{
    return snprintf(path, PATH_MAX, "%s/build/engines/%s.so", build->root, build->name) <
               PATH_MAX &&
           access(path, F_OK) == 0;
}

/* A checkout keeps its own engines. Those of an installation, or of another user's checkout, go in
 * the user's cache, under the digest of their sources. */
static bool choose_root(struct build *build, spmkit_error *error)
{
    const char *data = spmkit_data_directory();
    const char *cache = getenv("XDG_CACHE_HOME");
    const char *home = getenv("HOME");
    char path[PATH_MAX];
    char digest[17] = "";

    snprintf(path, sizeof path, "%s/build/installed", data);
    bool is_installed = access(path, F_OK) == 0;

    snprintf(path, sizeof path, "%s/build/engines", data);
    if (!is_installed && (access(path, W_OK) == 0 || errno == ENOENT)) {
        return true;
    }
    snprintf(path, sizeof path, "%s/build/engines/sources", data);
    FILE *sources = fopen(path, "re");
    bool has_digest = sources && fgets(digest, sizeof digest, sources);

    if (sources) {
        fclose(sources);
    }
    if (!has_digest) {
        return fail(error, "cannot read %s", path);
    }
    if (cache && *cache == '/') {
        snprintf(build->root, sizeof build->root, "%s/spmkit/%s", cache, digest);
    } else if (home && *home == '/') {
        snprintf(build->root, sizeof build->root, "%s/.cache/spmkit/%s", home, digest);
    } else {
        return fail(error, "set HOME or XDG_CACHE_HOME to a folder for Verilated engines");
    }
    return true;
}

static bool run_build(struct build *build, spmkit_error *error)
{
    char script[PATH_MAX];
    pid_t child;
    int status;

    snprintf(script, sizeof script, "%s/mk/engines/build.sh", spmkit_data_directory());

    char *arguments[] = {script,       (char *)build->kind, build->name, (char *)build->trace,
                         build->flags, build->root,         NULL};
    int failure = posix_spawn(&child, script, NULL, NULL, arguments, environ);

    if (failure != 0) {
        return fail(error, "cannot run %s: %s", script, strerror(failure));
    }
    while (waitpid(child, &status, 0) < 0) {
        if (errno != EINTR) {
            return fail(error, "cannot wait for %s: %s", script, strerror(errno));
        }
    }
    if (WIFEXITED(status) && WEXITSTATUS(status) == CANNOT_WRITE) {
        return fail(error, "cannot write %.800s; set XDG_CACHE_HOME to a folder of your own",
                    build->root);
    }
    if (status != 0) {
        return fail(error, "the `%s` engine was not built; see %s/build/engines/%s.log",
                    build->kind, build->root, build->name);
    }
    return true;
}

void *verilated_symbol(const char *kind, const char *symbol, const struct engine_options *options,
                       const struct rtl_parameter *extra, size_t extra_count, spmkit_error *error)
{
    struct rtl_parameter parameters[RTL_MAX_PARAMETERS];
    struct build build = {.kind = kind, .trace = ""};
    char path[PATH_MAX];

    if (options->wave != NULL && !choose_trace(&build, options->wave->path, error)) {
        return NULL;
    }
    add_flags(&build, parameters, rtl_parameters(options->config, parameters));
    add_flags(&build, extra, extra_count);
    snprintf(build.name, sizeof build.name, "%s-%016" PRIx64 "%s", kind, hash(build.flags),
             build.trace);
    snprintf(build.root, sizeof build.root, "%s", spmkit_data_directory());
    if (!is_built(&build, path) && !choose_root(&build, error)) {
        return NULL;
    }
    if (!is_built(&build, path)) {
        if (options->notice != NULL) {
            options->notice(options->context, "Verilating this hardware, which is done only once");
        }
        if (!run_build(&build, error)) {
            return NULL;
        }
    }

    void *object = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    void *address = object != NULL ? dlsym(object, symbol) : NULL;

    if (address == NULL) {
        fail(error, "%s", dlerror());
    }
    return address;
}
