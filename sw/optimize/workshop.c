#include "sw/optimize/workshop.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "sw/cli/message.h"
#include "sw/simulate/process.h"

enum {
    OPEN_FOLDERS = 8
};

static char *root;

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status;
    (void)kind;
    (void)place;
    remove(path);
    return 0;
}

void workshop_remove(const char *folder)
{
    nftw(folder, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
}

static void remove_root(void)
{
    workshop_remove(root);
}

static void create_root(void)
{
    const char *parent = getenv("TMPDIR");

    parent = parent && *parent ? parent : P_tmpdir;
    root = string_format("%s/spmkit-XXXXXX", parent);
    if (!mkdtemp(root)) {
        give_up("cannot make a folder in %s: %s", parent, strerror(errno));
    }
    atexit(remove_root);
}

char *workshop_folder(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    static atomic_uint count;

    pthread_once(&once, create_root);
    char *folder = string_format("%s/%u", root, count++);
    if (mkdir(folder, S_IRWXU) != 0) {
        give_up("cannot make %s: %s", folder, strerror(errno));
    }
    return folder;
}

char *workshop_write(const char *folder, const char *name, const struct text *text)
{
    char *path = string_format("%s/%s", folder, name);
    FILE *file = fopen(path, "we");

    if (!file || fwrite(text_string(text), 1, text->length, file) != text->length || fclose(file)) {
        give_up("cannot write %s: %s", path, strerror(errno));
    }
    return path;
}

bool workshop_cc(const struct strings *arguments, struct text *messages)
{
    struct strings command = {0};
    int channel[2];

    strings_add(&command, "spmkit");
    strings_add(&command, "cc");
    strings_add_all(&command, arguments);
    if (pipe2(channel, O_CLOEXEC) != 0) {
        give_up("cannot run the compiler: %s", strerror(errno));
    }

    pid_t child = process_start("/proc/self/exe", (const char *const *)command.items,
                                (struct process_streams){PROCESS_NOTHING, channel[1], channel[1]});

    if (child < 0) {
        give_up("cannot run the compiler: %s", strerror(errno));
    }
    strings_free(&command);
    close(channel[1]);

    char block[BUFSIZ];
    for (ssize_t count; (count = TEMP_FAILURE_RETRY(read(channel[0], block, sizeof block))) > 0;) {
        text_add_bytes(messages, block, (size_t)count);
    }
    close(channel[0]);

    return process_wait(child) == 0;
}
