#include "sw/cli/message.h"

#include <err.h>
#include <stdarg.h>
#include <stdio.h>

void complain(const char *format, ...)
{
    va_list arguments;

    fflush(stdout);
    va_start(arguments, format);
    vwarnx(format, arguments);
    va_end(arguments);
}

void give_up(const char *format, ...)
{
    va_list arguments;

    fflush(stdout);
    va_start(arguments, format);
    verrx(STATUS_ERROR, format, arguments);
}

void *allocated(void *memory)
{
    if (!memory) {
        give_up("out of memory");
    }
    return memory;
}
