#include "sw/source/arena.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    CHUNK_BYTES = 64 * 1024
};

struct chunk {
    struct chunk *previous;
    max_align_t bytes[];
};

struct arena {
    struct chunk *last;
    char *free;
    size_t free_bytes;
};

static void *zeroed(size_t size)
{
    void *memory = calloc(1, size);

    if (!memory) {
        fputs("spmkit: out of memory\n", stderr);
        abort();
    }
    return memory;
}

struct arena *arena_create(void)
{
    return zeroed(sizeof(struct arena));
}

void arena_destroy(struct arena *arena)
{
    while (arena && arena->last) {
        struct chunk *chunk = arena->last;

        arena->last = chunk->previous;
        free(chunk);
    }
    free(arena);
}

void *arena_allocate(struct arena *arena, size_t size)
{
    const size_t alignment = _Alignof(max_align_t);

    size = size ? (size + alignment - 1) / alignment * alignment : alignment;
    if (size > arena->free_bytes) {
        arena->free_bytes = size > CHUNK_BYTES ? size : CHUNK_BYTES;

        struct chunk *chunk = zeroed(sizeof *chunk + arena->free_bytes);

        chunk->previous = arena->last;
        arena->last = chunk;
        arena->free = (char *)chunk->bytes;
    }
    arena->free += size;
    arena->free_bytes -= size;
    return arena->free - size;
}

char *arena_format(struct arena *arena, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);

    char *text = arena_allocate(arena, size);

    va_start(arguments, format);
    vsnprintf(text, size, format, arguments);
    va_end(arguments);
    return text;
}

/* The capacity is the count, rounded up to a power of two. */
void *arena_grow(struct arena *arena, const void *items, size_t count, size_t item_size)
{
    if (count & (count - 1)) {
        return (void *)items;
    }

    void *larger = arena_allocate(arena, (count ? 2 * count : 1) * item_size);

    return count ? memcpy(larger, items, count * item_size) : larger;
}
