#include "sw/wave/whole.h"

#include <endian.h>
#include <limits.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

#include "sw/cli/message.h"

enum fst_block {
    FST_HIERARCHY = 4,
    FST_HIERARCHY_LZ4 = 6,
    FST_HIERARCHY_LZ4_TWICE = 7,
    FST_WRAPPER = 254,
    FST_UNFINISHED = 255
};

/* A block is a type and a length that counts itself. The writer fills both in once the block is
 * written, and ends with the hierarchy. */
static bool has_all_blocks(FILE *file, uint64_t size_bytes)
{
    int type = EOF;

    for (uint64_t at = 0, length; at < size_bytes; at += 1 + length) {
        if (fseeko(file, (off_t)at, SEEK_SET) != 0 || (type = getc(file)) == FST_UNFINISHED ||
            fread(&length, sizeof length, 1, file) != 1) {
            return false;
        }
        length = be64toh(length);
        if (length < sizeof length || length >= size_bytes - at) {
            return false;
        }
    }
    return type == FST_HIERARCHY || type == FST_HIERARCHY_LZ4 || type == FST_HIERARCHY_LZ4_TWICE ||
           type == FST_WRAPPER;
}

/* The library empties a file in which it saw a write fail. */
bool wave_is_whole(const char *path)
{
    FILE *file = fopen(path, "rbe");
    struct stat status;

    if (!file) {
        return false;
    }

    bool whole = fstat(fileno(file), &status) == 0 && status.st_size > 0 &&
                 (strcasecmp(strrchr(path, '.'), ".vcd") == 0 ||
                  has_all_blocks(file, (uint64_t)status.st_size));

    fclose(file);
    return whole;
}

static struct {
    char draft[PATH_MAX];
    char hierarchy[PATH_MAX + sizeof ".hier"];
    char message[PATH_MAX + 128];
} guarded;

static void on_bus_error(int number)
{
    unlink(guarded.draft);
    unlink(guarded.hierarchy);
    _exit(write(STDERR_FILENO, guarded.message, strlen(guarded.message)) > 0 ? STATUS_ERROR
                                                                             : 128 + number);
}

void wave_guard_fst(const char *draft, const char *path)
{
    snprintf(guarded.draft, sizeof guarded.draft, "%s", draft);
    snprintf(guarded.hierarchy, sizeof guarded.hierarchy, "%s.hier", draft);
    snprintf(guarded.message, sizeof guarded.message,
             "spmkit: cannot write %s in full; is its disk or " P_tmpdir " full?\n", path);
    signal(SIGBUS, on_bus_error);
}
