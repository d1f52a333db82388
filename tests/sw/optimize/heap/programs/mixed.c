/* Hot and cold objects, in turn and from one function. Only one thing tells them apart:
 *
 *   -DBY_CHAIN   the call three levels up, at equal sizes and stack depths
 *   -DBY_SIZE    their size
 *   -DBY_STACK   how deep a recursion has gone, which no chain of five calls shows
 *
 * Its arguments are the number of hot objects and of visits to them. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifndef ALLOCATE
#define ALLOCATE malloc
#define RELEASE free
#endif

#define APART __attribute__((noipa))

void *ALLOCATE(size_t bytes);
void RELEASE(void *object);

static unsigned allocations;
unsigned *latest_cold;

APART static void *checked(size_t bytes)
{
    void *object = ALLOCATE(bytes);
    if (!object) {
        abort();
    }
    return object;
}

APART static void *counted(size_t bytes)
{
    void *object = checked(bytes);
    allocations++;
    return object;
}

APART static void *forwarded(size_t bytes)
{
    return counted(bytes);
}

APART static void *nested(size_t bytes, int depth)
{
    void *object = depth ? nested(bytes, depth - 1) : forwarded(bytes);
    allocations++;
    return object;
}

APART static unsigned *create(int is_hot)
{
#if defined(BY_SIZE)
    return nested(is_hot ? 16 : 24, 0);
#elif defined(BY_STACK)
    return nested(16, is_hot ? 6 : 9);
#else
    if (is_hot) {
        unsigned *object = forwarded(16);
        allocations += 2;
        return object;
    }
    unsigned *object = forwarded(16);
    object[3] = 0;
    return object;
#endif
}

int main(int argc, char **argv)
{
    unsigned count = argc > 2 ? atoi(argv[1]) : 1, state = 1, sum = 0;
    unsigned **hot = calloc(count, sizeof *hot);

    for (unsigned index = 0; index < 4 * count; index++) {
        unsigned *object = create(index % 4 == 0);
        object[0] = object[1] = index;
        *(index % 4 == 0 ? &hot[index / 4] : &latest_cold) = object;
    }
    for (int visits = argc > 2 ? atoi(argv[2]) : 0; visits > 0; visits--) {
        state = state * 747796405u + 2891336453u;
        unsigned *object = hot[(unsigned long long)state * count >> 32];
        sum += object[0] + object[1]++ + object[3 * (visits == 0)];
    }
    for (unsigned index = 0; index < count; index++) {
        RELEASE(hot[index]);
    }

    /* The library resizes and frees what the program has allocated, and the other way round. */
    char *text = realloc(strdup("sum"), 200);
    unsigned *aligned = aligned_alloc(64, 64);
    printf("%s %u, %u calls, %u\n", text, sum, allocations, (unsigned)((size_t)aligned % 64));
    free(aligned);
    free(text);
    free(hot);
    return 0;
}
