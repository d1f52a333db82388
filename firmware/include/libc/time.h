/* picolibc's time.h, told that the runtime has clock_gettime and nanosleep. */
#pragma GCC system_header

#ifndef _POSIX_TIMERS
#define _POSIX_TIMERS 1
#define _POSIX_MONOTONIC_CLOCK 200112L
#define _POSIX_CPUTIME 1
#endif

#include_next <time.h>
