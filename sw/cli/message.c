#include "sw/cli/message.h"

#include <err.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

void complain(const char *format, ...)
{
    va_list arguments;

    fflush(stdout);
    va_start(arguments, format);
    vwarnx(format, arguments);
    va_end(arguments);
}

void exit_once(int status)
{
    static pthread_mutex_t leaving = PTHREAD_MUTEX_INITIALIZER;

    pthread_mutex_lock(&leaving);
    exit(status);
}

void give_up(const char *format, ...)
{
    va_list arguments;

    fflush(stdout);
    va_start(arguments, format);
    vwarnx(format, arguments);
    va_end(arguments);
    exit_once(STATUS_ERROR);
}

void *allocated(void *memory)
{
    if (!memory) {
        give_up("out of memory");
    }
    return memory;
}
