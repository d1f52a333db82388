/* RISC-V semihosting, which takes its operations from Arm's "Semihosting for AArch32 and AArch64",
 * version 2.0. */
#include "harness/host/services.h"

#include <errno.h>
#include <string.h>

enum operation {
    SYS_OPEN = 0x01,
    SYS_CLOSE = 0x02,
    SYS_WRITEC = 0x03,
    SYS_WRITE0 = 0x04,
    SYS_WRITE = 0x05,
    SYS_READ = 0x06,
    SYS_READC = 0x07,
    SYS_ISERROR = 0x08,
    SYS_ISTTY = 0x09,
    SYS_SEEK = 0x0a,
    SYS_FLEN = 0x0c,
    SYS_TMPNAM = 0x0d,
    SYS_REMOVE = 0x0e,
    SYS_RENAME = 0x0f,
    SYS_CLOCK = 0x10,
    SYS_TIME = 0x11,
    SYS_SYSTEM = 0x12,
    SYS_ERRNO = 0x13,
    SYS_GET_CMDLINE = 0x15,
    SYS_HEAPINFO = 0x16,
    SYS_EXIT = 0x18,
    SYS_EXIT_EXTENDED = 0x20,
    SYS_ELAPSED = 0x30,
    SYS_TICKFREQ = 0x31,
    OPERATIONS
};

enum {
    APPLICATION_EXIT = 0x20026,
    MOST_READS_PAST_END = 10000,
    MOST_FIELDS = 4
};

/* Words in the block that the parameter points to. */
static const uint8_t field_counts[OPERATIONS] = {
    [SYS_OPEN] = 3,     [SYS_CLOSE] = 1,        [SYS_WRITE] = 3,  [SYS_READ] = 3,
    [SYS_ISTTY] = 1,    [SYS_ISERROR] = 1,      [SYS_SEEK] = 2,   [SYS_FLEN] = 1,
    [SYS_TMPNAM] = 3,   [SYS_REMOVE] = 2,       [SYS_RENAME] = 4, [SYS_GET_CMDLINE] = 2,
    [SYS_HEAPINFO] = 1, [SYS_EXIT_EXTENDED] = 2};

static int64_t open_features(struct host *host)
{
    /* Bit 0 announces SYS_EXIT_EXTENDED, and bit 1 a separate standard error. */
    static const char features[] = {'S', 'H', 'F', 'B', 0x3};
    if (!bytes_write(&host->semihost.features, 0, features, sizeof features)) {
        return -ENOMEM;
    }
    return host_add_file(host, (struct host_file){.kind = FILE_IN_MEMORY,
                                                  .flags = SPM_OPEN_READ,
                                                  .content = &host->semihost.features});
}

/* The mode counts through r, rb, r+, r+b, and then the same for w and a. As on QEMU, a+ does not
 * append: picolibc opens "r+" with it, and seeks to the end itself for a real "a+". */
static int64_t open_file(struct host *host, uint32_t path_address, uint32_t mode)
{
    enum {
        READ = SPM_OPEN_READ,
        CREATE = SPM_OPEN_WRITE | SPM_OPEN_CREATE,
        REPLACE = CREATE | SPM_OPEN_TRUNCATE
    };
    static const unsigned flags[] = {READ,           READ | SPM_OPEN_WRITE,    REPLACE,
                                     REPLACE | READ, CREATE | SPM_OPEN_APPEND, CREATE | READ};
    char path[PATH_MAX];
    int cause = mode < 12 ? host_peek_path(host, path_address, path) : EINVAL;
    if (cause) {
        return -cause;
    }
    if (!strcmp(path, ":tt")) {
        return host_add_file(host, host_console_file((int)mode / 4));
    }
    if (!strcmp(path, ":semihosting-features")) {
        return mode < 2 ? open_features(host) : -EACCES;
    }
    return host_open(host, path_address, flags[mode / 2]);
}

static int64_t write_string(struct host *host, uint32_t address)
{
    for (uint8_t byte; host_peek(host, address, &byte, 1); address++) {
        if (!byte) {
            return 0;
        }
        host_console_put(host, byte);
    }
    return -EFAULT;
}

static int64_t read_character(struct host *host)
{
    int byte = host_console_get(host);
    if (byte < 0 && ++host->semihost.reads_past_end > MOST_READS_PAST_END) {
        host_fail(host, "the program keeps reading past the end of standard input, which "
                        "semihosting cannot signal: build it with `spmkit cc`");
    }
    return byte < 0 ? -EIO : byte;
}

/* picolibc's start-up code supplies argv[0], so the line holds only what follows it. */
static int64_t write_command_line(struct host *host, uint32_t block, const uint32_t *fields)
{
    size_t first = strlen(host->command.data) + 1;
    uint32_t length = first < host->command.count ? (uint32_t)(host->command.count - first - 1) : 0;
    if (length >= fields[1]) {
        host_fail(host, "the arguments take %u bytes, but the program has room for %u", length + 1,
                  fields[1]);
        return -E2BIG;
    }
    bool written = host_poke(host, fields[0] + length, "", 1) &&
                   host_poke(host, block + sizeof(uint32_t), &length, sizeof length);
    for (uint32_t i = 0; i < length && written; i++) {
        const char *letter = &host->command.data[first + i];
        written = host_poke(host, fields[0] + i, *letter ? letter : " ", 1);
    }
    return written ? 0 : -EFAULT;
}

static int64_t put(struct host *host, uint32_t address, const void *bytes, size_t count)
{
    return host_poke(host, address, bytes, count) ? 0 : -EFAULT;
}

static int64_t write_temporary_name(struct host *host, const uint32_t *fields)
{
    char name[32];
    uint32_t bytes = (uint32_t)snprintf(name, sizeof name, "spmkit-%u.tmp", fields[1] & 0xff) + 1;
    return bytes <= fields[2] ? put(host, fields[0], name, bytes) : -ERANGE;
}

static int64_t note_error(struct host *host, int64_t result)
{
    if (result < 0) {
        host->semihost.error_number = (int)-host_firmware_result(result);
    }
    return result;
}

/* Reads and writes answer with the bytes that they did not move. */
static int64_t bytes_left(struct host *host, int64_t moved, uint32_t count)
{
    return note_error(host, moved) < 0 ? count : count - moved;
}

static int64_t serve(struct host *host, uint32_t operation, uint32_t parameter,
                     const uint32_t *fields, uint64_t cycle)
{
    static const uint32_t unknown_heap[4];
    int64_t result;
    uint64_t microseconds;
    uint8_t byte;

    switch (operation) {
    case SYS_OPEN:
        return open_file(host, fields[0], fields[1]);
    case SYS_CLOSE:
        return host_close(host, fields[0]);
    case SYS_WRITEC:
        if (!host_peek(host, parameter, &byte, 1)) {
            return -EFAULT;
        }
        host_console_put(host, byte);
        return 0;
    case SYS_WRITE0:
        return write_string(host, parameter);
    case SYS_WRITE:
        return bytes_left(host, host_write(host, fields[0], fields[1], fields[2]), fields[2]);
    case SYS_READ:
        return bytes_left(host, host_read(host, fields[0], fields[1], fields[2]), fields[2]);
    case SYS_READC:
        return read_character(host);
    case SYS_ISERROR:
        return (int32_t)fields[0] < 0;
    case SYS_ISTTY:
        result = host_length(host, fields[0]);
        return result == -EBADF ? result : result == -ESPIPE;
    case SYS_SEEK:
        result = host_seek(host, fields[0], (int32_t)fields[1], SEEK_SET);
        return result < 0 ? result : 0;
    case SYS_FLEN:
        result = host_length(host, fields[0]);
        return result == -ESPIPE ? 0 : result;
    case SYS_TMPNAM:
        return write_temporary_name(host, fields);
    case SYS_REMOVE:
        return host_remove(host, fields[0]);
    case SYS_RENAME:
        return host_rename(host, fields[0], fields[2]);
    case SYS_CLOCK:
        return (int64_t)(host_microseconds(host, cycle) / 10000);
    case SYS_TIME:
        return (int64_t)(SPM_EPOCH_SECONDS + host_microseconds(host, cycle) / 1000000);
    case SYS_SYSTEM:
        return -EPERM;
    case SYS_ERRNO:
        return host->semihost.error_number;
    case SYS_GET_CMDLINE:
        return write_command_line(host, parameter, fields);
    case SYS_HEAPINFO: /* zeros send the C library to its link map */
        return fields[0] ? put(host, fields[0], unknown_heap, sizeof unknown_heap) : 0;
    case SYS_EXIT:
        host_exit(host, parameter != APPLICATION_EXIT);
        return 0;
    case SYS_EXIT_EXTENDED:
        host_exit(host, fields[0] == APPLICATION_EXIT ? (int)fields[1] : 1);
        return 0;
    case SYS_ELAPSED:
        microseconds = host_microseconds(host, cycle);
        return put(host, parameter, &microseconds, sizeof microseconds);
    case SYS_TICKFREQ: /* picolibc's clock() takes a tick for a microsecond */
        return 1000000;
    default:
        host_fail(host, "the program made the unknown semihosting call 0x%x", operation);
        return -ENOSYS;
    }
}

uint32_t host_semihost(struct host *host, uint32_t operation, uint32_t parameter, uint64_t cycle)
{
    uint32_t fields[MOST_FIELDS] = {0};
    size_t field_count = operation < OPERATIONS ? field_counts[operation] : 0;
    int64_t result = -EFAULT;
    if (host_peek(host, parameter, fields, field_count * sizeof *fields)) {
        result = serve(host, operation, parameter, fields, cycle);
    }
    return note_error(host, result) < 0 ? UINT32_MAX : (uint32_t)result;
}
