/* Tests on C strings. */
#ifndef SW_STRINGS_H
#define SW_STRINGS_H

#include <stdbool.h>
#include <string.h>

/* False for a null text. */
static inline bool starts_with(const char *text, const char *prefix)
{
    return text && strncmp(text, prefix, strlen(prefix)) == 0;
}

#endif
