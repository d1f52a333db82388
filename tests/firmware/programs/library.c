/* The C library, as an ordinary program uses it. Run it with 1 MiB of memory. */
#include "check.h"

#include <errno.h>
#include <math.h>
#include <setjmp.h>
#include <spm.h>
#include <string.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

static int constructed;
static volatile _Thread_local int initialized = 7;
static volatile _Thread_local _Alignas(32) int cleared;
__attribute__((section(".own_name"))) static volatile int in_own_section[64] = {[63] = 5};

__attribute__((constructor)) static void construct(void)
{
    constructed = 1;
}

static void say_ok(void)
{
    puts("ok");
}

static void numbers(void)
{
    char text[64];
    volatile double two = 2;
    snprintf(text, sizeof text, "%.6f %g %lld %zu", sqrt(two), exp(two), -1LL * (1LL << 40),
             sizeof two);
    CHECK(!strcmp(text, "1.414214 7.38906 -1099511627776 8"));
    CHECK(strtod("1.5e3", NULL) == 1500);
}

static void memory_functions(void)
{
    /* Through pointers, so that gcc cannot do the work itself. */
    void *(*volatile set)(void *, int, size_t) = memset;
    void *(*volatile copy)(void *, const void *, size_t) = memcpy;
    void *(*volatile move)(void *, const void *, size_t) = memmove;
    static const int counts[] = {0, 1, 3, 4, 7, 31, 32, 33, 70};
    unsigned char bytes[84], source[84];
    for (int i = 0; i < 84; i++) {
        source[i] = i;
    }
    for (int test = 0; test < 9 * 6 * 6; test++) {
        int count = counts[test / 36], to = test / 6 % 6, from = test % 6;
        for (int kind = 0; kind < 3; kind++) {
            copy(bytes, source, sizeof bytes);
            void *result = kind == 0   ? set(bytes + to, 0x1f0, count)
                           : kind == 1 ? copy(bytes + to, source + from, count)
                                       : move(bytes + to, bytes + from, count);
            CHECK(result == bytes + to);
            for (int i = 0; i < 84; i++) {
                int inside = kind ? i - to + from : 0xf0;
                CHECK(bytes[i] == (i >= to && i < to + count ? inside : i));
            }
        }
    }
}

static void heap(void)
{
    void *blocks[32];
    int count = 0;
    while (count < 32 && (blocks[count] = malloc(64 << 10))) {
        count++;
    }
    CHECK(count == 10 && errno == ENOMEM);
    while (count > 0) {
        free(blocks[--count]);
    }
    CHECK(in_own_section[63] == 5);
}

static void clocks(void)
{
    struct timespec before, after;
    struct timeval now;
    uint64_t first_cycle = spm_cycles();
    clock_t first_tick = clock();
    CHECK(clock_gettime(CLOCK_MONOTONIC, &before) == 0 && usleep(1000) == 0);
    CHECK(clock_gettime(CLOCK_MONOTONIC, &after) == 0);
    uint64_t cycles = spm_cycles() - first_cycle;
    clock_t ticks = clock() - first_tick;
    CHECK(cycles >= 100000 && cycles < 110000 && ticks >= 1000 && ticks < 1100);
    CHECK(after.tv_nsec - before.tv_nsec >= 1000000);

    time_t seconds = time(NULL);
    CHECK(gettimeofday(&now, NULL) == 0 && now.tv_sec == seconds);
    CHECK(gmtime(&seconds)->tm_year == 120);
}

int main(void)
{
    CHECK(constructed && initialized == 7 && cleared == 0 && !getenv("HOME"));
    CHECK(atexit(say_ok) == 0);
    numbers();
    memory_functions();
    heap();
    clocks();

    static jmp_buf place;
    if (!setjmp(place)) {
        longjmp(place, 1);
    }
    return 0;
}
