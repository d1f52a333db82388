/* The program's open files: reading, writing and seeking. */
#include "harness/host/services.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    CHUNK_BYTES = 16384
};

struct host_file host_console_file(int stream)
{
    return (struct host_file){.kind = FILE_CONSOLE,
                              .flags = stream == HOST_INPUT ? SPM_OPEN_READ : SPM_OPEN_WRITE,
                              .descriptor = stream};
}

int64_t host_add_file(struct host *host, struct host_file file)
{
    for (int number = HOST_FIRST_FILE; number < HOST_FILES; number++) {
        if (host->files[number].kind == FILE_CLOSED) {
            host->files[number] = file;
            return number;
        }
    }
    return -EMFILE;
}

static struct host_file *find_file(struct host *host, uint32_t number, unsigned needed_flags)
{
    if (number >= HOST_FILES) {
        return NULL;
    }
    struct host_file *file = &host->files[number];
    return file->kind != FILE_CLOSED && (file->flags & needed_flags) == needed_flags ? file : NULL;
}

int64_t host_close(struct host *host, uint32_t number)
{
    struct host_file *file = find_file(host, number, 0);
    if (!file) {
        return -EBADF;
    }
    bool failed = file->kind == FILE_ON_DISK && close(file->descriptor) != 0;
    file->kind = FILE_CLOSED;
    return failed ? -errno : 0;
}

static int64_t read_chunk(struct host *host, struct host_file *file, char *chunk, size_t count)
{
    if (file->kind == FILE_CONSOLE) {
        return (int64_t)host_console_read(host, chunk, count);
    }
    if (file->kind == FILE_IN_MEMORY) {
        count = bytes_read(file->content, file->position, chunk, count);
        file->position += count;
        return (int64_t)count;
    }
    ssize_t got = read(file->descriptor, chunk, count);
    return got < 0 ? -errno : got;
}

static int64_t write_chunk(struct host *host, struct host_file *file, char *chunk, size_t count)
{
    if (file->kind == FILE_CONSOLE) {
        host_console_write(host, file->descriptor, chunk, count);
        return (int64_t)count;
    }
    if (file->kind == FILE_IN_MEMORY) {
        if (file->flags & SPM_OPEN_APPEND) {
            file->position = file->content->count;
        }
        if (!transcript_write(host->options.transcript, file->content, file->position, chunk,
                              count)) {
            host_fail(host, "the program's files take more than the %d MiB that can be compared",
                      BYTES_MOST >> 20);
            return -ENOSPC;
        }
        file->position += count;
        return (int64_t)count;
    }
    ssize_t put = write(file->descriptor, chunk, count);
    return put < 0 ? -errno : put;
}

/* `direction` is SPM_OPEN_READ or SPM_OPEN_WRITE. */
static int64_t transfer(struct host *host, unsigned direction, uint32_t number, uint32_t address,
                        uint32_t count)
{
    struct host_file *file = find_file(host, number, direction);
    if (!file) {
        return -EBADF;
    }
    if (count > INT32_MAX) {
        return -EINVAL;
    }
    char chunk[CHUNK_BYTES];
    uint32_t done = 0;
    while (done < count) {
        uint32_t wanted = count - done < CHUNK_BYTES ? count - done : CHUNK_BYTES;
        int64_t moved = -EFAULT;
        if (direction == SPM_OPEN_READ) {
            moved = read_chunk(host, file, chunk, wanted);
            if (moved > 0 && !host_poke(host, address + done, chunk, (size_t)moved)) {
                moved = -EFAULT;
            }
        } else if (host_peek(host, address + done, chunk, wanted)) {
            moved = write_chunk(host, file, chunk, wanted);
        }
        if (moved < 0) {
            return done ? done : moved;
        }
        done += (uint32_t)moved;
        if (moved < wanted) {
            break;
        }
    }
    return done;
}

int64_t host_read(struct host *host, uint32_t number, uint32_t address, uint32_t count)
{
    return transfer(host, SPM_OPEN_READ, number, address, count);
}

int64_t host_write(struct host *host, uint32_t number, uint32_t address, uint32_t count)
{
    return transfer(host, SPM_OPEN_WRITE, number, address, count);
}

int64_t host_length(struct host *host, uint32_t number)
{
    const struct host_file *file = find_file(host, number, 0);
    if (!file) {
        return -EBADF;
    }
    if (file->kind == FILE_CONSOLE) {
        return -ESPIPE;
    }
    if (file->kind == FILE_IN_MEMORY) {
        return (int64_t)file->content->count;
    }
    struct stat status;
    if (fstat(file->descriptor, &status) != 0) {
        return -errno;
    }
    if (S_ISDIR(status.st_mode)) {
        return -EISDIR;
    }
    return status.st_size > INT32_MAX ? -EOVERFLOW : status.st_size;
}

int64_t host_seek(struct host *host, uint32_t number, int32_t offset, uint32_t whence)
{
    struct host_file *file = find_file(host, number, 0);
    if (!file || file->kind == FILE_CONSOLE) {
        return file ? -ESPIPE : -EBADF;
    }
    if (whence > SEEK_END) {
        return -EINVAL;
    }
    if (file->kind == FILE_ON_DISK) {
        off_t position = lseek(file->descriptor, offset, (int)whence);
        if (position < 0) {
            return -errno;
        }
        return position > INT32_MAX ? -EOVERFLOW : position;
    }
    const size_t origins[] = {[SEEK_CUR] = file->position, [SEEK_END] = file->content->count};
    int64_t position = (int64_t)origins[whence] + offset;
    if (position < 0 || position > INT32_MAX) {
        return position < 0 ? -EINVAL : -EOVERFLOW;
    }
    file->position = (size_t)position;
    return position;
}

int64_t host_firmware_result(int64_t result)
{
    /* The numberings agree up to ERANGE. */
    if (result >= -ERANGE) {
        return result;
    }
    switch (-result) {
    case ENOSYS:
        return -88;
    case ENOTEMPTY:
        return -90;
    case ENAMETOOLONG:
        return -91;
    case ELOOP:
        return -92;
    case EDQUOT:
        return -132;
    case EOVERFLOW:
        return -139;
    default:
        return -EIO;
    }
}
