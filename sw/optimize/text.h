/* Growing text, and lists of words. All zero is empty. These give up when memory runs out. */
#ifndef SW_OPTIMIZE_TEXT_H
#define SW_OPTIMIZE_TEXT_H

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>

#define FORMAT_AT(position) __attribute__((format(printf, (position), (position) + 1)))

struct text {
    char *bytes; /* followed by a zero; NULL while empty */
    size_t length, capacity;
};

void text_add(struct text *text, const char *format, ...) FORMAT_AT(2);
void text_add_list(struct text *text, const char *format, va_list arguments)
    __attribute__((format(printf, 2, 0)));
void text_add_bytes(struct text *text, const char *bytes, size_t count);

/* As a C string literal, with its quotes. */
void text_add_literal(struct text *text, const char *string);

/* Adds a file's bytes. False, with errno set, if it cannot be read. */
bool text_add_file(struct text *text, const char *path);

/* Never NULL. */
const char *text_string(const struct text *text);
void text_free(struct text *text);

/* The caller frees the result. */
char *string_format(const char *format, ...) FORMAT_AT(1) __attribute__((returns_nonnull));

struct strings {
    char **items; /* followed by NULL, unless there are none */
    size_t count;
};

void strings_add(struct strings *strings, const char *format, ...) FORMAT_AT(2);
void strings_add_all(struct strings *strings, const struct strings *others);

/* Leaves `others` empty. Its strings stay where they are. */
void strings_take_all(struct strings *strings, struct strings *others);

bool strings_have(const struct strings *strings, const char *string);
void strings_free(struct strings *strings);

/* Grows an array by one zeroed element, and gives that element's address. */
#define APPEND(items, count)                                                                       \
    ((items) = array_grow((items), (count), sizeof *(items)), &(items)[(count)++])

void *array_grow(void *items, size_t count, size_t item_bytes) __attribute__((returns_nonnull));

#endif
