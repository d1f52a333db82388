/* For firmware that tests itself. It prints "ok" if every check held. */
#ifndef TESTS_FIRMWARE_PROGRAMS_CHECK_H
#define TESTS_FIRMWARE_PROGRAMS_CHECK_H

#include <stdio.h>
#include <stdlib.h>

static inline void check_at(int holds, int line, const char *text)
{
    if (!holds) {
        printf("line %d: %s\n", line, text);
        exit(1);
    }
}

#define CHECK(condition) check_at(!!(condition), __LINE__, #condition)

#endif
