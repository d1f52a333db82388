#include "workload.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *workload_name;

enum workload_size workload_start(const char *name, int argc, char **argv, const char **path)
{
    static const char *const sizes[WORKLOAD_SIZES] = {"tiny", "small", "full"};
    workload_name = name;
    if (path) {
        *path = NULL;
    }
    if (argc < 2) {
        return WORKLOAD_SMALL;
    }
    for (int size = 0; size < WORKLOAD_SIZES && argc == 2; size++) {
        if (strcmp(argv[1], sizes[size]) == 0) {
            return size;
        }
    }
    if (!path || argc > 2 || argv[1][0] == '-') {
        workload_fail("give one argument: tiny, small%s", path ? ", full or a file" : " or full");
    }
    *path = argv[1];
    return WORKLOAD_SMALL;
}

int workload_finish(uint32_t checksum, bool correct)
{
    printf("%s: checksum %08" PRIx32 ", %s\n", workload_name, checksum,
           correct ? "correct" : "WRONG");
    return correct ? EXIT_SUCCESS : EXIT_FAILURE;
}

void workload_fail(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fprintf(stderr, "%s: ", workload_name);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    exit(2);
}

void *workload_allocate(size_t count, size_t bytes_each)
{
    void *memory = calloc(count ? count : 1, bytes_each);
    if (!memory) {
        workload_fail("out of memory: use a smaller input, or raise memory.size");
    }
    return memory;
}

void workload_shuffle(uint32_t *state, uint32_t *numbers, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        uint32_t other = workload_random(state, i + 1);
        numbers[i] = other == i ? i : numbers[other];
        numbers[other] = i;
    }
}
