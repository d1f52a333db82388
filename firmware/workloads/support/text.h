/* Reads a text file of numbers, line by line. Any error exits with the file's name and line.
 * Lines may end in LF, CRLF or CR, and a UTF-8 byte-order mark is skipped. */
#ifndef TEXT_H
#define TEXT_H

#include <stdbool.h>
#include <stdint.h>

enum {
    TEXT_END = -1,
    TEXT_WORD_BYTES = 32
};

struct text {
    const char *path;
    int file;
    uint32_t line;
    int next; /* the byte that is up next, or TEXT_END */
    const unsigned char *cursor, *end;
    unsigned char buffer[4096];
};

/* digits * 10^exponent. `digits` is 0, or has exactly 9 of them. */
struct decimal {
    int32_t digits;
    int32_t exponent;
};

void text_open(struct text *text, const char *path);
void text_close(struct text *text);

_Noreturn void text_fail(const struct text *text, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* Whether only blanks, or a comment from `%`, are left on this line. */
bool text_line_ends(struct text *text);

/* Goes to the next line. Fails if more than a comment is left on this one. */
void text_finish_line(struct text *text);

/* These pass lines, and return false at the end of the file. */
bool text_skip_comments(struct text *text);
bool text_skip_comments_and_blank_lines(struct text *text);
bool text_skip_blank_lines(struct text *text);

/* The next word on this line, in lower case and cut to fit. Empty at the line's end. */
void text_word(struct text *text, char word[TEXT_WORD_BYTES]);

/* `what` names the number for an error message. */
uint32_t text_count(struct text *text, const char *what, uint32_t least, uint32_t most);
struct decimal text_decimal(struct text *text, const char *what);

#endif
