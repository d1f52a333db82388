/* Time, which is simulated time: cycles over the clock rate. */
#include "runtime.h"

#include <errno.h>
#include <sys/time.h>
#include <sys/times.h>
#include <time.h>
#include <unistd.h>

enum {
    MICROSECONDS = 1000000,
    NANOSECONDS = 1000000000
};

_Static_assert(CLOCKS_PER_SEC == MICROSECONDS, "times() counts microseconds");

static uint64_t elapsed_microseconds(void)
{
    if (!spm_has_host) {
        return spm_board_microseconds();
    }
    MAILBOX(CALL) = SPM_SERVICE_ELAPSED;
    uint32_t low = MAILBOX(RESULT);
    return (uint64_t)MAILBOX(RESULT_HIGH) << 32 | low;
}

REPLACEABLE clock_t times(struct tms *usage)
{
    clock_t now = (clock_t)elapsed_microseconds();
    if (usage) {
        *usage = (struct tms){.tms_utime = now};
    }
    return now;
}

REPLACEABLE int clock_gettime(clockid_t clock_id, struct timespec *now)
{
    uint64_t elapsed = elapsed_microseconds();
    now->tv_sec = (time_t)(elapsed / MICROSECONDS);
    now->tv_nsec = (long)(elapsed % MICROSECONDS * 1000);
    if (clock_id == CLOCK_REALTIME) {
        now->tv_sec += SPM_EPOCH_SECONDS;
    }
    return 0;
}

REPLACEABLE int gettimeofday(struct timeval *restrict now, void *restrict zone)
{
    (void)zone;
    struct timespec precise;
    clock_gettime(CLOCK_REALTIME, &precise);
    if (now) {
        TIMESPEC_TO_TIMEVAL(now, &precise);
    }
    return 0;
}

static void wait_microseconds(uint64_t duration)
{
    uint64_t start = elapsed_microseconds();
    while (elapsed_microseconds() - start < duration) {
        /* Asking seldom keeps a recorded run's list of clock readings short. */
        for (int i = 0; i < 64; i++) {
            __asm__ volatile("");
        }
    }
}

REPLACEABLE int nanosleep(const struct timespec *duration, struct timespec *left)
{
    (void)left;
    if (duration->tv_sec < 0 || duration->tv_nsec < 0 || duration->tv_nsec >= NANOSECONDS) {
        errno = EINVAL;
        return -1;
    }
    wait_microseconds((uint64_t)duration->tv_sec * MICROSECONDS + (duration->tv_nsec + 999) / 1000);
    return 0;
}

REPLACEABLE int usleep(useconds_t microseconds)
{
    wait_microseconds(microseconds);
    return 0;
}

REPLACEABLE unsigned sleep(unsigned seconds)
{
    wait_microseconds((uint64_t)seconds * MICROSECONDS);
    return 0;
}
