#include "harness/host/transcript.h"

#include "harness/error.h"

#include <stdlib.h>
#include <string.h>

spmkit_transcript *spmkit_transcript_create(spmkit_error *error)
{
    spmkit_transcript *transcript = calloc(1, sizeof *transcript);
    if (!transcript) {
        fail(error, "out of memory");
    }
    return transcript;
}

void spmkit_transcript_destroy(spmkit_transcript *transcript)
{
    if (!transcript) {
        return;
    }
    while (transcript->files) {
        struct private_file *file = transcript->files;
        transcript->files = file->next;
        bytes_clear(&file->content);
        free(file->path);
        free(file);
    }
    bytes_clear(&transcript->input);
    bytes_clear(&transcript->output);
    bytes_clear(&transcript->errors);
    bytes_clear(&transcript->read_counts);
    bytes_clear(&transcript->clock_readings);
    free(transcript);
}

static const char *text_of(const struct bytes *bytes, size_t *count)
{
    if (count) {
        *count = bytes->count;
    }
    return bytes->data ? bytes->data : "";
}

const char *spmkit_transcript_output(const spmkit_transcript *transcript, size_t *bytes)
{
    return text_of(&transcript->output, bytes);
}

const char *spmkit_transcript_errors(const spmkit_transcript *transcript, size_t *bytes)
{
    return text_of(&transcript->errors, bytes);
}

static bool same_bytes(const struct bytes *first, const struct bytes *second, const char *name,
                       spmkit_error *difference)
{
    size_t at = 0;
    size_t line = 1;
    for (; at < first->count && at < second->count && first->data[at] == second->data[at]; at++) {
        line += first->data[at] == '\n';
    }
    if (at == first->count && at == second->count) {
        return true;
    }
    return fail(difference, "%s differs at byte %zu, in line %zu", name, at + 1, line);
}

static bool has_files_of(const spmkit_transcript *transcript, const spmkit_transcript *other,
                         spmkit_error *difference)
{
    for (const struct private_file *file = other->files; file; file = file->next) {
        if (!file->path) {
            continue;
        }
        const struct private_file *twin = transcript_find(transcript, file->path);
        if (!twin || twin->removed != file->removed) {
            return fail(difference, "only one run %s %s", file->removed ? "removed" : "wrote",
                        file->path);
        }
        if (!same_bytes(&file->content, &twin->content, file->path, difference)) {
            return false;
        }
    }
    return true;
}

bool spmkit_transcript_same(const spmkit_transcript *first, const spmkit_transcript *second,
                            spmkit_error *difference)
{
    return same_bytes(&first->output, &second->output, "standard output", difference) &&
           same_bytes(&first->errors, &second->errors, "standard error", difference) &&
           has_files_of(first, second, difference) && has_files_of(second, first, difference);
}
