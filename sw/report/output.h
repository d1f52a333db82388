/* Result files. A reader sees the old file or the whole new one, never a part. The path "-" is
 * standard output. These functions give up on failure. */
#ifndef SW_REPORT_OUTPUT_H
#define SW_REPORT_OUTPUT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

/* False for NULL. */
bool output_is_stdout(const char *path);

/* Call this before a long run, so that its results are not lost at the end. */
void output_check(const char *path);

/* Refuses a path that is the input. Either may be NULL. */
void output_spare(const char *path, const char *input_path);

void output_write(const char *path, const char *bytes, size_t count);

/* A result that is written over time, or by someone else. It is a temporary file beside the path,
 * with a name that ends in `suffix`, until it is finished. A device or a pipe is written as it is.
 */
struct draft;

struct draft *draft_begin(const char *path, const char *suffix);

/* Returns NULL where draft_begin gives up. */
struct draft *draft_try(const char *path, const char *suffix);

bool draft_is_stream(const struct draft *draft);
const char *draft_path(const struct draft *draft);
FILE *draft_file(struct draft *draft);
void draft_write(struct draft *draft, const char *bytes, size_t count);

/* Either ends the draft. On failure, draft_finish complains and leaves the old file. */
bool draft_finish(struct draft *draft);
void draft_discard(struct draft *draft); /* takes NULL too */

#endif
