#include "tests/support/shell.h"

#include <err.h>
#include <ftw.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static char scratch[PATH_MAX];
static pid_t scratch_owner;

void *keep_reachable(void *memory)
{
    static void **kept;
    static size_t count;

    void **grown = reallocarray(kept, count + 1, sizeof *kept);
    if (!grown) {
        errx(EXIT_FAILURE, "out of memory");
    }
    kept = grown;
    kept[count++] = memory;
    return memory;
}

static const char *keep(char *text)
{
    if (!text) {
        errx(EXIT_FAILURE, "out of memory");
    }
    return keep_reachable(text);
}

__attribute__((format(printf, 1, 0))) static const char *format_list(const char *format,
                                                                     va_list arguments)
{
    char *text;

    return keep(vasprintf(&text, format, arguments) < 0 ? NULL : text);
}

const char *formatted(const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    const char *text = format_list(format, arguments);
    va_end(arguments);
    return text;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk)
{
    (void)status, (void)type, (void)walk;
    return remove(path);
}

static void remove_scratch(void)
{
    if (getpid() == scratch_owner) {
        nftw(scratch, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
    }
}

const char *scratch_path(const char *name)
{
    if (!scratch_owner) {
        const char *root = keep(getcwd(NULL, 0));
        const char *folder = getenv("PROGRAM_FOLDER") ? getenv("PROGRAM_FOLDER") : "build";

        strncpy(scratch, P_tmpdir "/spmkit-test-XXXXXX", sizeof scratch - 1);
        if (!mkdtemp(scratch)) {
            err(EXIT_FAILURE, "%s", scratch);
        }
        scratch_owner = getpid();
        atexit(remove_scratch);
        setenv("ROOT", root, 1);
        setenv("SCRATCH", scratch, 1);
        setenv("PATH", formatted("%s/%s:%s", root, folder, getenv("PATH")), 1);
    }
    return formatted("%s/%s", scratch, name);
}

const char *scratch_file(const char *name, const char *text)
{
    const char *path = scratch_path(name);
    FILE *file = fopen(path, "w");

    if (!file || fputs(text, file) < 0 || fclose(file) != 0) {
        err(EXIT_FAILURE, "%s", path);
    }
    return path;
}

const char *file_contents(const char *path, size_t *size)
{
    FILE *file = fopen(path, "r");
    struct stat status;

    if (!file || fstat(fileno(file), &status) != 0) {
        err(EXIT_FAILURE, "%s", path);
    }
    char *bytes = calloc(status.st_size + 1, 1);
    const char *contents = keep(bytes);
    size_t count = fread(bytes, 1, status.st_size, file);

    fclose(file);
    if (size) {
        *size = count;
    }
    return contents;
}

struct outcome shell(const char *format, ...)
{
    const char *out_path = scratch_path(".stdout");
    const char *err_path = scratch_path(".stderr");
    va_list arguments;

    va_start(arguments, format);
    const char *command = format_list(format, arguments);
    va_end(arguments);

    int status = system(formatted("(%s\n) </dev/null >%s 2>%s", command, out_path, err_path));
    return (struct outcome){
        .status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
        .out = file_contents(out_path, NULL),
        .err = file_contents(err_path, NULL),
    };
}

const char *compile_firmware(const char *name, const char *source, const char *options)
{
    const char *source_path = scratch_file(formatted("%s.c", name), source);
    const char *elf_path = scratch_path(formatted("%s.elf", name));
    struct outcome build =
        shell("spmkit cc -O2 -g %s '%s' -o '%s'", options, source_path, elf_path);

    if (build.status != 0) {
        errx(EXIT_FAILURE, "%s did not compile:\n%s", name, build.err);
    }
    return elf_path;
}
