#include "sw/trace/din.h"

#include <errno.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

#include "sw/cli/message.h"

enum {
    BUFFER_BYTES = 1 << 18,
    MOST_LINE_BYTES = 1 << 16,
    SHOWN_BYTES = 40
};

struct din {
    const char *path;
    gzFile file;
    uint64_t line_number;
    bool ended;
    spmkit_error fault;

    /* The text in [next, end) has not been parsed. A line feed follows it. */
    const char *next;
    char *end;
    char buffer[BUFFER_BYTES + 1];
};

bool din_refuse(struct din *din, const char *format, ...)
{
    char *message = din->fault.message;
    size_t used = (size_t)sprintf(message, "%.500s:%" PRIu64 ": ", din->path, din->line_number);
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(message + used, sizeof din->fault.message - used, format, arguments);
    va_end(arguments);
    return false;
}

const char *din_fault(const struct din *din)
{
    return din->fault.message[0] != '\0' ? din->fault.message : NULL;
}

struct din *din_open(const char *path, spmkit_error *error)
{
    gzFile file = strcmp(path, "-") == 0 ? gzdopen(STDIN_FILENO, "rb") : gzopen(path, "rbe");

    if (file == NULL) {
        snprintf(error->message, sizeof error->message, "cannot read %s: %s", path,
                 strerror(errno));
        return NULL;
    }

    struct din *din = allocated(calloc(1, sizeof *din));

    din->path = path;
    din->file = file;
    din->next = din->end = din->buffer;
    return din;
}

void din_close(struct din *din)
{
    gzclose(din->file);
    free(din);
}

static bool refill(struct din *din)
{
    size_t kept = (size_t)(din->end - din->next);
    int status;

    memmove(din->buffer, din->next, kept);

    int count = gzread(din->file, din->buffer + kept, (unsigned)(BUFFER_BYTES - kept));

    gzerror(din->file, &status);
    if (status != Z_OK) {
        return din_refuse(din, "%s",
                          status == Z_ERRNO ? strerror(errno)
                                            : "the compressed data is damaged or cut short");
    }
    din->ended = kept + (size_t)count < BUFFER_BYTES;
    din->next = din->buffer;
    din->end = din->buffer + kept + count;
    *din->end = '\n';
    return true;
}

static inline bool ends_line(char character)
{
    return character == '\n' || character == '\r';
}

static inline bool is_blank(char character)
{
    return character == ' ' || character == '\t' || character == '"';
}

static inline const char *skip_blanks(const char *text)
{
    while (is_blank(*text)) {
        text++;
    }
    return text;
}

/* Fields are parted by blanks, or else by the comma or semicolon that follows the label. So a
 * number that a spreadsheet has turned into 1,00E+05 is never read as 1. */
static inline bool end_field(const char **text, char separator)
{
    const char *after = skip_blanks(*text);
    bool parted = after != *text || ends_line(*after) || *after == '#';

    if (separator != ' ' && *after == separator) {
        *text = skip_blanks(after + 1);
        return true;
    }
    *text = after;
    return parted;
}

static inline bool take_hex(const char **text, uint64_t *number, char separator)
{
    /* One more than each digit's value. */
    static const uint8_t digits[256] = {
        ['0'] = 1,  ['1'] = 2,  ['2'] = 3,  ['3'] = 4,  ['4'] = 5,  ['5'] = 6,
        ['6'] = 7,  ['7'] = 8,  ['8'] = 9,  ['9'] = 10, ['a'] = 11, ['b'] = 12,
        ['c'] = 13, ['d'] = 14, ['e'] = 15, ['f'] = 16, ['A'] = 11, ['B'] = 12,
        ['C'] = 13, ['D'] = 14, ['E'] = 15, ['F'] = 16,
    };
    const char *first = *text + ((*text)[0] == '0' && ((*text)[1] | 0x20) == 'x' ? 2 : 0);
    const char *end = first;
    uint64_t value = 0;

    for (; digits[(uint8_t)*end] != 0 && value >> 60 == 0; end++) {
        value = value << 4 | (digits[(uint8_t)*end] - 1U);
    }
    if (end == first || !end_field(&end, separator)) {
        return false;
    }
    *text = end;
    *number = value;
    return true;
}

static bool refuse_field(struct din *din, const char *text, const char *wanted)
{
    char shown[SHOWN_BYTES + 1] = "";

    for (size_t i = 0; i < SHOWN_BYTES && !ends_line(text[i]); i++) {
        if (text[i] == '\0') {
            return din_refuse(din, "this is UTF-16 or binary; save the trace as plain text");
        }
        shown[i] = (char)(text[i] == '\t' ? ' ' : text[i] >= ' ' && text[i] <= '~' ? text[i] : '?');
    }
    return shown[0] != '\0' ? din_refuse(din, "expected %s, and found '%s'", wanted, shown)
                            : din_refuse(din, "expected %s before the end of the line", wanted);
}

/* Returns where the rest of the line starts, which is a comment, or NULL for a fault. */
static const char *parse(struct din *din, const char *line, struct din_record *record)
{
    static const char letters[] = "rwimcv";
    const char *letter = *line > '9' ? strchr(letters, *line | 0x20) : NULL;
    const char *text = line + (letter != NULL);
    uint64_t label = letter != NULL ? (uint64_t)(letter - letters) : 0;
    uint64_t size_bytes = 4;
    const char *after = skip_blanks(line + 1);
    char separator = (char)(*after == ',' || *after == ';' ? *after : ' ');

    if (!(letter != NULL ? end_field(&text, separator) : take_hex(&text, &label, separator)) ||
        label > DIN_INVALIDATE) {
        refuse_field(din, line, "a label (0 to 5, or r, w, i, m, c or v) or a comment after #");
        return NULL;
    }
    if (!take_hex(&text, &record->address, separator)) {
        refuse_field(din, text, "a hexadecimal address of up to 64 bits");
        return NULL;
    }

    const char *size_text = text;
    bool maintains = label >= DIN_COPY_BACK;

    if (letter == NULL || ends_line(*text) || *text == '#') {
        record->address &= ~UINT64_C(3);
    } else if (!take_hex(&text, &size_bytes, separator) || (size_bytes == 0 && !maintains) ||
               size_bytes > (maintains ? UINT32_MAX : DIN_MOST_ACCESS_BYTES)) {
        refuse_field(din, size_text, "a hexadecimal size from 1 to 0x10000");
        return NULL;
    }
    record->kind = (enum din_kind)label;
    record->size_bytes = (uint32_t)size_bytes;
    return text;
}

/* Also an empty row of a spreadsheet, and the end-of-file mark of DOS. */
static inline bool holds_no_record(const char *text)
{
    return ends_line(*text) || *text == '#' || *text == '\x1a' ||
           (text[0] == '/' && text[1] == '/') ||
           ((*text == ',' || *text == ';') && ends_line(text[strspn(text, ",; \t\"")]));
}

bool din_next(struct din *din, struct din_record *record)
{
    for (bool found = false; !found;) {
        din->line_number++;
        if (!din->ended && din->end - din->next <= MOST_LINE_BYTES + 1 && !refill(din)) {
            return false;
        }
        if (din->next >= din->end) {
            return false;
        }

        /* Files that were joined have a byte order mark each. */
        bool marked = din->next[0] == '\xef' && strncmp(din->next, "\xef\xbb\xbf", 3) == 0;
        const char *text = skip_blanks(din->next + (marked ? 3 : 0));

        found = !holds_no_record(text);
        text = found ? parse(din, text, record) : text;
        if (text == NULL) {
            return false;
        }
        while (!ends_line(*text)) {
            text++;
        }
        if (text - din->next > MOST_LINE_BYTES) {
            return din_refuse(din, "the line is longer than %d bytes", MOST_LINE_BYTES);
        }
        din->next = text + (text < din->end && text[0] == '\r' && text[1] == '\n' ? 2 : 1);
    }
    return true;
}
