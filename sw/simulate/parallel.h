/* Independent pieces of work on all of the host's cores. */
#ifndef SW_SIMULATE_PARALLEL_H
#define SW_SIMULATE_PARALLEL_H

#include <stddef.h>

/* Starts work(context, index) for each index below `count`, in order, and waits for them all. */
void parallel_for(size_t count, void (*work)(void *context, size_t index), void *context);

/* The same in `jobs` threads, or with 0 in one for each core. */
void parallel_for_jobs(size_t jobs, size_t count, void (*work)(void *context, size_t index),
                       void *context);

#endif
