/* picolibc's stdio.h, with the POSIX functions that the runtime adds. */
#pragma GCC system_header
#include_next <stdio.h>

#if !defined(SPM_STDIO_H) && __POSIX_VISIBLE >= 200809
#define SPM_STDIO_H

#include <sys/types.h>

_BEGIN_STD_C
ssize_t getdelim(char **line, size_t *capacity, int delimiter, FILE *stream);
ssize_t getline(char **line, size_t *capacity, FILE *stream);
_END_STD_C

#endif
