/* Result files. A reader sees the old file or the whole new one, never a part. The path "-" is
 * standard output. These functions give up on failure. */
#ifndef SW_REPORT_OUTPUT_H
#define SW_REPORT_OUTPUT_H

#include <stddef.h>

/* Call this before a long run, so that its results are not lost at the end. */
void output_check(const char *path);

/* Refuses a path that is the input. Either may be NULL. */
void output_spare(const char *path, const char *input_path);

void output_write(const char *path, const char *bytes, size_t count);

#endif
