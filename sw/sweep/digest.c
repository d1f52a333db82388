#include "sw/sweep/digest.h"

#define XXH_INLINE_ALL

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

#include "sw/cli/message.h"
#include "sw/optimize/text.h"
#include "sw/simulate/interrupt.h"

enum {
    MAX_INPUT_BYTES = 1 << 30
};

struct known_file {
    struct stat status;
    struct digest digest;
};

struct inputs {
    pthread_mutex_t lock;
    struct known_file *files;
    size_t file_count;
    int standard_copy;
    struct digest standard_digest; /* empty until standard input has been copied */
};

static struct digest digest_of(XXH128_hash_t hash)
{
    struct digest digest;

    snprintf(digest.text, sizeof digest.text, "%016" PRIx64 "%016" PRIx64, hash.high64, hash.low64);
    return digest;
}

struct digest digest_bytes(const void *bytes, size_t count)
{
    return digest_of(XXH3_128bits(bytes, count));
}

bool digest_is(struct digest digest, const char *text)
{
    return text && strcmp(digest.text, text) == 0;
}

/* Also writes the bytes to `copy`, unless that is negative. */
static struct digest digest_descriptor(int descriptor, int copy)
{
    XXH3_state_t state = {0};
    char chunk[1 << 16];
    ssize_t count;

    XXH3_128bits_reset(&state);
    while ((count = read(descriptor, chunk, sizeof chunk)) > 0) {
        XXH3_128bits_update(&state, chunk, (size_t)count);
        if (copy >= 0 && (write(copy, chunk, (size_t)count) != count ||
                          lseek(copy, 0, SEEK_CUR) > MAX_INPUT_BYTES)) {
            give_up("standard input is too long to replay; a sweep takes up to 1 GiB");
        }
    }
    return count < 0 && interrupt_status() ? (struct digest){DIGEST_OF_A_STREAM}
                                           : digest_of(XXH3_128bits_digest(&state));
}

struct inputs *inputs_create(void)
{
    struct inputs *inputs = allocated(calloc(1, sizeof *inputs));

    pthread_mutex_init(&inputs->lock, NULL);
    inputs->standard_copy = memfd_create("input", MFD_CLOEXEC);
    return inputs;
}

void inputs_destroy(struct inputs *inputs)
{
    pthread_mutex_destroy(&inputs->lock);
    close(inputs->standard_copy);
    free(inputs->files);
    free(inputs);
}

FILE *inputs_open_standard(struct inputs *inputs)
{
    char path[32];

    snprintf(path, sizeof path, "/proc/self/fd/%d", inputs->standard_copy);
    FILE *stream = fopen(path, "re");
    if (!stream) {
        give_up("cannot keep a copy of standard input: %s", strerror(errno));
    }
    return stream;
}

static struct digest digest_standard(struct inputs *inputs)
{
    if (!*inputs->standard_digest.text) {
        inputs->standard_digest = isatty(STDIN_FILENO)
                                      ? digest_bytes("", 0)
                                      : digest_descriptor(STDIN_FILENO, inputs->standard_copy);
    }
    return inputs->standard_digest;
}

static bool is_unchanged(const struct stat *then, const struct stat *now)
{
    return then->st_ino == now->st_ino && then->st_dev == now->st_dev &&
           then->st_size == now->st_size && then->st_ctim.tv_sec == now->st_ctim.tv_sec &&
           then->st_ctim.tv_nsec == now->st_ctim.tv_nsec;
}

static struct digest digest_file(struct inputs *inputs, const char *path)
{
    struct stat status;

    if (stat(path, &status) != 0 || strcmp(path, "/dev/null") == 0) {
        return (struct digest){"none"};
    }
    if (!S_ISREG(status.st_mode)) {
        return S_ISDIR(status.st_mode) ? (struct digest){"directory"}
                                       : (struct digest){DIGEST_OF_A_STREAM};
    }
    for (size_t index = 0; index < inputs->file_count; index++) {
        if (is_unchanged(&inputs->files[index].status, &status)) {
            return inputs->files[index].digest;
        }
    }

    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) {
        return (struct digest){"unreadable"};
    }
    struct digest digest = digest_descriptor(descriptor, -1);

    close(descriptor);
    *APPEND(inputs->files, inputs->file_count) = (struct known_file){status, digest};
    return digest;
}

struct digest inputs_digest(struct inputs *inputs, const char *path)
{
    pthread_mutex_lock(&inputs->lock);
    struct digest digest =
        strcmp(path, "/dev/stdin") == 0 ? digest_standard(inputs) : digest_file(inputs, path);
    pthread_mutex_unlock(&inputs->lock);
    return digest;
}
