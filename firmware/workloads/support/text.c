#include "text.h"

#include "workload.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum {
    NINE_DIGITS = 100000000,
    MOST_EXPONENT = 9999
};

static bool refill(struct text *text)
{
    ssize_t count = read(text->file, text->buffer, sizeof text->buffer);
    if (count < 0) {
        workload_fail("cannot read %s: %s", text->path, strerror(errno));
    }
    text->cursor = text->buffer;
    text->end = text->buffer + count;
    return count > 0;
}

static inline void advance(struct text *text)
{
    text->next = text->cursor < text->end || refill(text) ? *text->cursor++ : TEXT_END;
}

static bool starts_with(const struct text *text, const char *bytes)
{
    size_t count = strlen(bytes);
    return (size_t)(text->end - text->cursor) >= count && !memcmp(text->cursor, bytes, count);
}

void text_open(struct text *text, const char *path)
{
    text->path = path;
    text->line = 1;
    text->file = open(path, O_RDONLY);
    if (text->file < 0) {
        workload_fail("cannot open %s: %s", path, strerror(errno));
    }
    if (!refill(text)) {
        workload_fail("%s is empty", path);
    }
    if (starts_with(text, "\x1f\x8b")) {
        workload_fail("%s is compressed: unpack it first", path);
    }
    if (memchr(text->buffer, 0, (size_t)(text->end - text->buffer))) {
        workload_fail("%s is binary or UTF-16: save it as ASCII or UTF-8 text", path);
    }
    if (starts_with(text, "\xef\xbb\xbf")) {
        text->cursor += 3;
    }
    advance(text);
}

void text_close(struct text *text)
{
    close(text->file);
}

void text_fail(const struct text *text, const char *format, ...)
{
    char cause[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    workload_fail("%s:%" PRIu32 ": %s", text->path, text->line, cause);
}

static bool is_digit(int byte)
{
    return byte >= '0' && byte <= '9';
}

static bool is_blank(int byte)
{
    return byte == ' ' || byte == '\t';
}

static bool is_line_end(int byte)
{
    return byte == '\n' || byte == '\r' || byte == TEXT_END;
}

static bool ends_number(int byte)
{
    return is_blank(byte) || is_line_end(byte) || byte == '%';
}

static void skip_blanks(struct text *text)
{
    while (is_blank(text->next)) {
        advance(text);
    }
}

bool text_line_ends(struct text *text)
{
    skip_blanks(text);
    return is_line_end(text->next) || text->next == '%';
}

void text_word(struct text *text, char word[TEXT_WORD_BYTES])
{
    size_t length = 0;
    for (skip_blanks(text); !is_blank(text->next) && !is_line_end(text->next); advance(text)) {
        if (length < TEXT_WORD_BYTES - 1) {
            word[length++] = isprint(text->next) ? (char)tolower(text->next) : '?';
        }
    }
    word[length] = '\0';
}

_Noreturn static void fail_to_find(struct text *text, const char *what)
{
    if (ends_number(text->next)) {
        text_fail(text, "%s is missing or incomplete", what);
    }
    char word[TEXT_WORD_BYTES];
    text_word(text, word);
    text_fail(text, "expected %s, but found \"%s\"", what, word);
}

void text_finish_line(struct text *text)
{
    if (!text_line_ends(text)) {
        fail_to_find(text, "the end of the line");
    }
    while (!is_line_end(text->next)) {
        advance(text);
    }
    if (text->next == TEXT_END) {
        return;
    }
    bool after_return = text->next == '\r';
    advance(text);
    if (after_return && text->next == '\n') {
        advance(text);
    }
    text->line++;
}

static bool skip_lines(struct text *text, bool comments, bool blank_lines)
{
    while (text_line_ends(text) && text->next != TEXT_END &&
           (text->next == '%' ? comments : blank_lines)) {
        text_finish_line(text);
    }
    return text->next != TEXT_END;
}

bool text_skip_comments(struct text *text)
{
    return skip_lines(text, true, false);
}

bool text_skip_comments_and_blank_lines(struct text *text)
{
    return skip_lines(text, true, true);
}

bool text_skip_blank_lines(struct text *text)
{
    return skip_lines(text, false, true);
}

/* Returns UINT32_MAX for a number that does not fit. */
static uint32_t read_digits(struct text *text, const char *what)
{
    if (!is_digit(text->next)) {
        fail_to_find(text, what);
    }
    uint32_t value = 0;
    for (; is_digit(text->next); advance(text)) {
        value = value < UINT32_MAX / 10 ? value * 10 + (uint32_t)(text->next - '0') : UINT32_MAX;
    }
    if (!ends_number(text->next)) {
        fail_to_find(text, what);
    }
    return value;
}

uint32_t text_count(struct text *text, const char *what, uint32_t least, uint32_t most)
{
    skip_blanks(text);
    uint32_t value = read_digits(text, what);
    if (value < least || value > most) {
        text_fail(text, "%s must be from %" PRIu32 " to %" PRIu32, what, least, most);
    }
    return value;
}

static int32_t read_sign(struct text *text)
{
    int32_t sign = text->next == '-' ? -1 : 1;
    if (text->next == '-' || text->next == '+') {
        advance(text);
    }
    return sign;
}

/* In integers, because strtod would take longer than the kernel on a core with no floating point.
 * Fortran's D exponent is common in these files. */
struct decimal text_decimal(struct text *text, const char *what)
{
    skip_blanks(text);
    int32_t sign = read_sign(text);
    struct decimal number = {0};
    bool has_digits = false;
    bool after_point = false;
    for (; is_digit(text->next) || (text->next == '.' && !after_point); advance(text)) {
        if (text->next == '.') {
            after_point = true;
        } else if (number.digits < NINE_DIGITS) {
            number.digits = number.digits * 10 + (text->next - '0');
            number.exponent -= after_point;
            has_digits = true;
        } else {
            number.exponent += !after_point;
        }
    }
    if (has_digits && (tolower(text->next) == 'e' || tolower(text->next) == 'd')) {
        advance(text);
        int32_t exponent_sign = read_sign(text);
        uint32_t exponent = read_digits(text, "an exponent");
        if (exponent > MOST_EXPONENT) {
            text_fail(text, "an exponent must be at most %d", MOST_EXPONENT);
        }
        number.exponent += exponent_sign * (int32_t)exponent;
    }
    if (!has_digits || !ends_number(text->next)) {
        fail_to_find(text, what);
    }
    for (; number.digits != 0 && number.digits < NINE_DIGITS; number.exponent--) {
        number.digits *= 10;
    }
    number.digits *= sign;
    return number;
}
