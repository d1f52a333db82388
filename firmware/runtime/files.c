/* The POSIX file calls under picolibc's stdio. */
#include "runtime.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

int32_t spm_host_call(uint32_t service, uintptr_t first, uintptr_t second, uintptr_t third)
{
    if (!spm_has_host) {
        errno = ENOSYS;
        return -1;
    }
    volatile uint32_t *arguments = &MAILBOX(ARGUMENT);
    arguments[0] = first;
    arguments[1] = second;
    arguments[2] = third;

    /* The host reads and writes the caller's buffers. */
    __asm__ volatile("" ::: "memory");
    MAILBOX(CALL) = service;
    int32_t result = MAILBOX(RESULT);
    __asm__ volatile("" ::: "memory");

    if (result < 0) {
        errno = -result;
        return -1;
    }
    return result;
}

REPLACEABLE int open(const char *path, int flags, ...)
{
    int mode = flags & O_ACCMODE;
    uint32_t bits =
        (mode != O_WRONLY ? SPM_OPEN_READ : 0) | (mode != O_RDONLY ? SPM_OPEN_WRITE : 0) |
        (flags & O_CREAT ? SPM_OPEN_CREATE : 0) | (flags & O_TRUNC ? SPM_OPEN_TRUNCATE : 0) |
        (flags & O_APPEND ? SPM_OPEN_APPEND : 0) | (flags & O_EXCL ? SPM_OPEN_EXCLUSIVE : 0);
    return spm_host_call(SPM_SERVICE_OPEN, (uintptr_t)path, bits, 0);
}

REPLACEABLE int close(int file)
{
    return spm_host_call(SPM_SERVICE_CLOSE, file, 0, 0);
}

REPLACEABLE ssize_t read(int file, void *bytes, size_t count)
{
    if (!spm_has_host && file == STDIN_FILENO && count > 0) {
        *(char *)bytes = spm_board_get();
        return 1;
    }
    return spm_host_call(SPM_SERVICE_READ, file, (uintptr_t)bytes, count);
}

REPLACEABLE ssize_t write(int file, const void *bytes, size_t count)
{
    if (!spm_has_host && (file == STDOUT_FILENO || file == STDERR_FILENO)) {
        for (size_t i = 0; i < count; i++) {
            spm_board_put(((const char *)bytes)[i]);
        }
        return count;
    }
    return spm_host_call(SPM_SERVICE_WRITE, file, (uintptr_t)bytes, count);
}

REPLACEABLE off_t lseek(int file, off_t offset, int whence)
{
    return spm_host_call(SPM_SERVICE_SEEK, file, offset, whence);
}

REPLACEABLE int unlink(const char *path)
{
    return spm_host_call(SPM_SERVICE_REMOVE, (uintptr_t)path, 0, 0);
}

REPLACEABLE int rename(const char *path, const char *new_path)
{
    return spm_host_call(SPM_SERVICE_RENAME, (uintptr_t)path, (uintptr_t)new_path, 0);
}

REPLACEABLE int fstat(int file, struct stat *status)
{
    int old_errno = errno;
    int32_t length = spm_host_call(SPM_SERVICE_LENGTH, file, 0, 0);
    *status = (struct stat){.st_nlink = 1, .st_blksize = BUFSIZ};
    if (length >= 0) {
        status->st_mode = S_IFREG | 0666;
        status->st_size = length;
    } else if (errno == ESPIPE || (errno == ENOSYS && (unsigned)file <= STDERR_FILENO)) {
        status->st_mode = S_IFCHR | 0666;
    } else if (errno == EISDIR) {
        status->st_mode = S_IFDIR | 0777;
    } else {
        return -1;
    }
    errno = old_errno;
    return 0;
}

REPLACEABLE int stat(const char *restrict path, struct stat *restrict status)
{
    int file = open(path, O_RDONLY);
    if (file < 0) {
        return -1;
    }
    int result = fstat(file, status);
    close(file);
    return result;
}

REPLACEABLE int access(const char *path, int mode)
{
    int file = open(path, mode & W_OK ? O_WRONLY : O_RDONLY);
    if (file < 0) {
        return errno == EISDIR ? 0 : -1;
    }
    return close(file);
}

REPLACEABLE int isatty(int file)
{
    struct stat status;
    return fstat(file, &status) == 0 && S_ISCHR(status.st_mode);
}
