#include "sw/optimize/text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "sw/cli/message.h"

__attribute__((format(printf, 1, 0))) static char *format_list(const char *format,
                                                               va_list arguments)
{
    char *string;

    return allocated(vasprintf(&string, format, arguments) < 0 ? NULL : string);
}

char *string_format(const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    char *string = format_list(format, arguments);
    va_end(arguments);
    return string;
}

void text_add_bytes(struct text *text, const char *bytes, size_t count)
{
    if (!text->bytes || text->length + count >= text->capacity) {
        text->capacity = 2 * (text->length + count + 1);
        text->bytes = allocated(realloc(text->bytes, text->capacity));
    }
    memcpy(text->bytes + text->length, bytes, count);
    text->length += count;
    text->bytes[text->length] = '\0';
}

void text_add_list(struct text *text, const char *format, va_list arguments)
{
    char *piece = format_list(format, arguments);

    text_add_bytes(text, piece, strlen(piece));
    free(piece);
}

void text_add(struct text *text, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    text_add_list(text, format, arguments);
    va_end(arguments);
}

void text_add_literal(struct text *text, const char *string)
{
    text_add(text, "\"");
    for (const unsigned char *byte = (const unsigned char *)string; *byte; byte++) {
        if (*byte < ' ') {
            text_add(text, "\\%03o", *byte);
        } else {
            text_add(text, "%s%c", strchr("\"\\?", *byte) ? "\\" : "", *byte);
        }
    }
    text_add(text, "\"");
}

bool text_add_file(struct text *text, const char *path)
{
    FILE *file = fopen(path, "rb");
    char block[BUFSIZ];

    if (!file) {
        return false;
    }
    for (size_t count; (count = fread(block, 1, sizeof block, file)) > 0;) {
        text_add_bytes(text, block, count);
    }
    bool complete = !ferror(file);
    fclose(file);
    return complete;
}

const char *text_string(const struct text *text)
{
    return text->bytes ? text->bytes : "";
}

void text_free(struct text *text)
{
    free(text->bytes);
    *text = (struct text){0};
}

static void strings_take(struct strings *strings, char *string)
{
    strings->items = allocated(reallocarray(strings->items, strings->count + 2, sizeof(char *)));
    strings->items[strings->count++] = string;
    strings->items[strings->count] = NULL;
}

void strings_add(struct strings *strings, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    strings_take(strings, format_list(format, arguments));
    va_end(arguments);
}

void strings_take_all(struct strings *strings, struct strings *others)
{
    for (size_t index = 0; index < others->count; index++) {
        strings_take(strings, others->items[index]);
    }
    free(others->items);
    *others = (struct strings){0};
}

void strings_add_all(struct strings *strings, const struct strings *others)
{
    for (size_t index = 0; index < others->count; index++) {
        strings_add(strings, "%s", others->items[index]);
    }
}

bool strings_have(const struct strings *strings, const char *string)
{
    for (size_t index = 0; index < strings->count; index++) {
        if (strcmp(strings->items[index], string) == 0) {
            return true;
        }
    }
    return false;
}

void strings_free(struct strings *strings)
{
    for (size_t index = 0; index < strings->count; index++) {
        free(strings->items[index]);
    }
    free(strings->items);
    *strings = (struct strings){0};
}

void *array_grow(void *items, size_t count, size_t item_bytes)
{
    /* The capacity is the next power of two. */
    if ((count & (count - 1)) == 0) {
        items = reallocarray(items, count ? 2 * count : 1, item_bytes);
    }
    memset((char *)allocated(items) + count * item_bytes, 0, item_bytes);
    return items;
}
