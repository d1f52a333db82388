#include "sw/simulate/parallel.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

struct queue {
    size_t count;
    atomic_size_t next;
    void (*work)(void *context, size_t index);
    void *context;
};

static void *drain(void *argument)
{
    struct queue *queue = argument;

    for (size_t index = queue->next++; index < queue->count; index = queue->next++) {
        queue->work(queue->context, index);
    }
    return NULL;
}

void parallel_for_jobs(size_t jobs, size_t count, void (*work)(void *context, size_t index),
                       void *context)
{
    struct queue queue = {.count = count, .work = work, .context = context};
    pthread_t helpers[CPU_SETSIZE];
    cpu_set_t allowed;
    size_t cores = sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
    size_t started = 0;

    cores = jobs == 0 ? cores : jobs < CPU_SETSIZE ? jobs : CPU_SETSIZE;
    while (started + 1 < cores && started + 1 < count &&
           pthread_create(&helpers[started], NULL, drain, &queue) == 0) {
        started++;
    }
    drain(&queue);
    while (started) {
        pthread_join(helpers[--started], NULL);
    }
}

void parallel_for(size_t count, void (*work)(void *context, size_t index), void *context)
{
    parallel_for_jobs(0, count, work, context);
}
