/* A run's own view of the files that it changes. */
#include "firmware/include/spm_mailbox.h"
#include "harness/host/transcript.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

struct private_file *transcript_find(const spmkit_transcript *transcript, const char *path)
{
    struct private_file *file = transcript->files;
    while (file && !(file->path && !strcmp(file->path, path))) {
        file = file->next;
    }
    return file;
}

static void release_name(spmkit_transcript *transcript, const char *path)
{
    struct private_file *file = transcript_find(transcript, path);
    if (file) {
        free(file->path);
        file->path = NULL;
    }
}

static struct private_file *add_entry(spmkit_transcript *transcript, const char *path)
{
    struct private_file *file = calloc(1, sizeof *file);
    char *copy = strdup(path);
    if (!file || !copy) {
        free(file);
        free(copy);
        return NULL;
    }
    release_name(transcript, path);
    file->path = copy;
    file->next = transcript->files;
    transcript->files = file;
    return file;
}

/* 0 if the run sees a file at this path. */
static int look_up(const spmkit_transcript *transcript, const char *path)
{
    const struct private_file *file = transcript_find(transcript, path);
    struct stat status;
    if (file) {
        return file->removed ? ENOENT : 0;
    }
    if (lstat(path, &status) != 0) {
        return errno;
    }
    return S_ISDIR(status.st_mode) ? EISDIR : 0;
}

bool transcript_write(spmkit_transcript *transcript, struct bytes *content, size_t position,
                      const void *data, size_t count)
{
    size_t others = transcript->file_bytes - content->count;

    if (position + count > BYTES_MOST - others || !bytes_write(content, position, data, count)) {
        return false;
    }
    transcript->file_bytes = others + content->count;
    return true;
}

static void empty(spmkit_transcript *transcript, struct bytes *content)
{
    transcript->file_bytes -= content->count;
    bytes_clear(content);
}

static int load(spmkit_transcript *transcript, const char *path, struct bytes *content)
{
    FILE *stream = fopen(path, "rbe");
    if (!stream) {
        return errno;
    }
    char chunk[16384];
    int cause = 0;
    for (size_t count; !cause && (count = fread(chunk, 1, sizeof chunk, stream)) > 0;) {
        cause = transcript_write(transcript, content, content->count, chunk, count) ? 0 : EFBIG;
    }
    if (ferror(stream)) {
        cause = EIO;
    }
    fclose(stream);
    return cause;
}

int transcript_open(spmkit_transcript *transcript, const char *path, unsigned flags,
                    struct private_file **file)
{
    int cause = look_up(transcript, path);
    bool exists = cause == 0;
    if (!exists && (cause != ENOENT || !(flags & SPM_OPEN_CREATE))) {
        return cause;
    }
    if (exists && (flags & SPM_OPEN_CREATE) && (flags & SPM_OPEN_EXCLUSIVE)) {
        return EEXIST;
    }

    *file = transcript_find(transcript, path);
    if (exists && *file) {
        if (flags & SPM_OPEN_TRUNCATE) {
            empty(transcript, &(*file)->content);
        }
        return 0;
    }
    if (exists && (flags & SPM_OPEN_WRITE) && access(path, W_OK) != 0) {
        return errno;
    }

    struct bytes content = {0};
    cause = exists && !(flags & SPM_OPEN_TRUNCATE) ? load(transcript, path, &content) : 0;
    *file = cause ? NULL : add_entry(transcript, path);
    if (!*file) {
        empty(transcript, &content);
        return cause ? cause : ENOMEM;
    }
    (*file)->content = content;
    return 0;
}

static int hide(spmkit_transcript *transcript, const char *path)
{
    struct private_file *file = add_entry(transcript, path);
    if (!file) {
        return ENOMEM;
    }
    file->removed = true;
    return 0;
}

int transcript_remove(spmkit_transcript *transcript, const char *path)
{
    int cause = look_up(transcript, path);
    return cause ? cause : hide(transcript, path);
}

int transcript_rename(spmkit_transcript *transcript, const char *path, const char *new_path)
{
    if (look_up(transcript, new_path) == EISDIR) {
        return EISDIR;
    }
    struct private_file *file = NULL;
    int cause = transcript_open(transcript, path, SPM_OPEN_READ, &file);
    if (cause || !file || !strcmp(path, new_path)) {
        return cause;
    }
    char *copy = strdup(new_path);
    if (!copy) {
        return ENOMEM;
    }
    release_name(transcript, new_path);
    free(file->path);
    file->path = copy;
    return hide(transcript, path);
}
