/* What the workloads share: their command line, memory, random numbers and verdict. */
#ifndef WORKLOAD_H
#define WORKLOAD_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum workload_size {
    WORKLOAD_TINY,
    WORKLOAD_SMALL,
    WORKLOAD_FULL,
    WORKLOAD_SIZES
};

/* Reads the command line, and exits if it is wrong. A workload that can read a file passes `path`,
 * which gets the file's name or NULL. */
enum workload_size workload_start(const char *name, int argc, char **argv, const char **path);

/* Prints the verdict, and returns the exit status. */
int workload_finish(uint32_t checksum, bool correct);

/* Prints one line on standard error, and exits with status 2. */
_Noreturn void workload_fail(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Zeroed memory, or an exit. */
void *workload_allocate(size_t count, size_t bytes_each);

/* A number below `bound`. Every run draws the same sequence, on any machine. */
static inline uint32_t workload_random(uint32_t *state, uint32_t bound)
{
    *state = *state * 747796405u + 2891336453u;
    return (uint32_t)((uint64_t)*state * bound >> 32);
}

/* A number from -radius to radius. */
static inline int32_t workload_random_offset(uint32_t *state, int32_t radius)
{
    return (int32_t)workload_random(state, 2 * (uint32_t)radius + 1) - radius;
}

/* Fills the array with the numbers below `count`, in random order. */
void workload_shuffle(uint32_t *state, uint32_t *numbers, uint32_t count);

static inline uint32_t workload_fold(uint32_t checksum, uint32_t value)
{
    return checksum * 33 + value;
}

#endif
