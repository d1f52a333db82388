/* Memory that is freed all at once. Running out of it ends the process. */
#ifndef SW_SOURCE_ARENA_H
#define SW_SOURCE_ARENA_H

#include <stddef.h>

struct arena;

struct arena *arena_create(void);
void arena_destroy(struct arena *arena);

/* Zeroed. */
void *arena_allocate(struct arena *arena, size_t size);
char *arena_format(struct arena *arena, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* Returns `items`, or a copy of them, with room for one more. They must have come from here. */
void *arena_grow(struct arena *arena, const void *items, size_t count, size_t item_size);

#define ARENA_NEW(arena, type, count) ((type *)arena_allocate(arena, sizeof(type) * (count)))

/* Appends to an array that started as NULL with a count of 0. */
#define ARENA_APPEND(arena, items, count, ...)                                                     \
    do {                                                                                           \
        __typeof__(*(items)) appended = __VA_ARGS__;                                               \
        (items) = arena_grow(arena, items, count, sizeof(__typeof__(appended)));                   \
        (items)[(count)++] = appended;                                                             \
    } while (0)

#endif
