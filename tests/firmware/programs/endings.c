/* Ends in the way that its first argument names. Tests find lines by the comments. */
#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static volatile int *volatile nowhere;

__attribute__((noinline)) static int read_null(void)
{
    return *nowhere; /* null */
}

__attribute__((noinline)) static void illegal(void)
{
    __asm__ volatile("unimp"); /* illegal */
}

__attribute__((noinline)) static int recurse(int depth)
{
    volatile char frame[1000];
    frame[0] = (char)depth;
    return depth ? recurse(depth - 1) + frame[0] : 0;
}

__attribute__((noinline)) static int huge_frame(void)
{
    volatile char frame[20 << 20];
    frame[0] = 1;
    return frame[0];
}

int main(int argc, char **argv)
{
    const char *way = argv[1];
    printf("before");
    if (!strcmp(way, "abort")) {
        abort();
    } else if (!strcmp(way, "assert")) {
        assert(argc == 99);
    } else if (!strcmp(way, "null")) {
        return read_null();
    } else if (!strcmp(way, "illegal")) {
        illegal();
    } else if (!strcmp(way, "deep")) {
        recurse(atoi(argv[2]));
    } else if (!strcmp(way, "huge")) {
        return huge_frame();
    } else if (!strcmp(way, "echo")) {
        for (int i = 2; argv[i]; i++) {
            printf("[%s]", argv[i]);
        }
        for (int byte; (byte = getchar()) != EOF;) {
            fputc(byte, stderr);
        }
    } else {
        exit(atoi(way));
    }
    return 0;
}
