/* Matrix Market, as Boisvert, Pozo and Remington define it in NISTIR 5935. */
#include "matrix.h"

#include "text.h"
#include "workload.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_ROWS = 1 << 24,
    MOST_ENTRIES = 1 << 26
};

struct header {
    bool dense;
    bool pattern;
    int mirror; /* the factor across the diagonal: 0 for a general matrix, 1 or -1 */
    uint32_t rows, columns, stored;
};

struct entry {
    uint32_t row, column;
    struct decimal value;
};

/* Returns the word's place in the list. */
static int read_choice(struct text *text, const char *const *choices, const char *expected)
{
    char word[TEXT_WORD_BYTES];
    text_word(text, word);
    for (int i = 0; choices[i]; i++) {
        if (strcmp(word, choices[i]) == 0) {
            return i;
        }
    }
    text_fail(text, "expected %s in the first line, but found \"%s\"", expected, word);
}

static void read_banner(struct text *text, struct header *header)
{
    static const char *const banners[] = {"%%matrixmarket", "%matrixmarket", NULL};
    static const char *const objects[] = {"matrix", NULL};
    static const char *const formats[] = {"coordinate", "array", NULL};
    static const char *const fields[] = {"pattern", "real", "double", "integer", NULL};
    static const char *const symmetries[] = {"skew-symmetric", "general", "symmetric", NULL};

    text_skip_blank_lines(text);
    read_choice(text, banners, "%%MatrixMarket");
    read_choice(text, objects, "matrix");
    header->dense = read_choice(text, formats, "coordinate or array") == 1;
    header->pattern = read_choice(text, fields, "real, integer or pattern") == 0;
    header->mirror = read_choice(text, symmetries, "general, symmetric or skew-symmetric") - 1;
    if (header->dense && header->pattern) {
        text_fail(text, "an array cannot be a pattern");
    }
    text_finish_line(text);
}

static void read_sizes(struct text *text, struct header *header)
{
    text_skip_comments_and_blank_lines(text);
    header->rows = text_count(text, "the number of rows", 1, MOST_ROWS);
    header->columns = text_count(text, "the number of columns", 1, MOST_ROWS);
    if (header->mirror && header->rows != header->columns) {
        text_fail(text, "a symmetric matrix must be square");
    }
    if (!header->dense) {
        header->stored = text_count(text, "the number of entries", 0, MOST_ENTRIES);
    } else if (header->rows > MOST_ENTRIES / header->columns) {
        text_fail(text, "the number of entries must be at most %d", MOST_ENTRIES);
    } else if (header->mirror) {
        header->stored = header->rows * (header->rows + header->mirror) / 2;
    } else {
        header->stored = header->rows * header->columns;
    }
    text_finish_line(text);
}

/* An array goes down each column, and if it is mirrored holds only the lower triangle. */
static uint32_t first_stored_row(const struct header *header, uint32_t column)
{
    return header->mirror ? column + (header->mirror < 0) : 0;
}

static struct entry *read_entries(struct text *text, const struct header *header)
{
    struct entry *entries = workload_allocate(header->stored, sizeof *entries);
    struct entry entry = {.row = first_stored_row(header, 0), .value = {100000000, -8}};
    for (uint32_t i = 0; i < header->stored; i++) {
        if (!text_skip_comments_and_blank_lines(text)) {
            text_fail(text, "the file ends after %" PRIu32 " of its %" PRIu32 " entries", i,
                      header->stored);
        }
        if (!header->dense) {
            entry.row = text_count(text, "a row number", 1, header->rows) - 1;
            entry.column = text_count(text, "a column number", 1, header->columns) - 1;
        } else if (i > 0 && ++entry.row == header->rows) {
            entry.row = first_stored_row(header, ++entry.column);
        }
        if (!header->pattern) {
            entry.value = text_decimal(text, "a value");
        }
        if (header->mirror < 0 && entry.row == entry.column && entry.value.digits != 0) {
            text_fail(text, "a skew-symmetric matrix has nothing on its diagonal");
        }
        text_finish_line(text);
        entries[i] = entry;
    }
    if (text_skip_comments_and_blank_lines(text)) {
        text_fail(text, "there are more than the %" PRIu32 " entries that the file announces",
                  header->stored);
    }
    return entries;
}

/* Keeps four digits of the row's largest value, and divides by the sum of the magnitudes. */
static void scale_row(const struct decimal *exact, int32_t *value, uint32_t count)
{
    static const int32_t divisors[] = {100000, 1000000, 10000000, 100000000};
    int32_t top = INT32_MIN;
    for (uint32_t i = 0; i < count; i++) {
        top = exact[i].digits != 0 && exact[i].exponent > top ? exact[i].exponent : top;
    }
    int32_t sum = 0;
    for (uint32_t i = 0; i < count; i++) {
        bool matters = exact[i].digits != 0 && top - exact[i].exponent < 4;
        value[i] = matters ? exact[i].digits / divisors[top - exact[i].exponent] : 0;
        sum += sum < INT32_MAX / 2 ? abs(value[i]) : 0;
    }
    for (uint32_t i = 0; i < count && sum != 0; i++) {
        value[i] = value[i] * (1 << MATRIX_FRACTION_BITS) / sum;
    }
}

static bool is_mirrored(const struct header *header, const struct entry *entry)
{
    return header->mirror && entry->row != entry->column;
}

static struct matrix compress(const struct header *header, const struct entry *entries)
{
    struct matrix matrix = {.rows = header->rows, .columns = header->columns};
    uint32_t *start = matrix.row_start = workload_allocate(matrix.rows + 1, sizeof *start);
    for (uint32_t i = 0; i < header->stored; i++) {
        start[entries[i].row]++;
        if (is_mirrored(header, &entries[i])) {
            start[entries[i].column]++;
        }
    }
    for (uint32_t row = 0; row <= matrix.rows; row++) {
        start[row] = matrix.entries += start[row];
    }

    /* Each row fills from its end, which leaves `start` at its start. */
    matrix.column = workload_allocate(matrix.entries, sizeof *matrix.column);
    matrix.value = workload_allocate(matrix.entries, sizeof *matrix.value);
    struct decimal *exact = workload_allocate(matrix.entries, sizeof *exact);
    for (uint32_t i = header->stored; i-- > 0;) {
        const struct entry *entry = &entries[i];
        uint32_t at = --start[entry->row];
        matrix.column[at] = entry->column;
        exact[at] = entry->value;
        if (is_mirrored(header, entry)) {
            at = --start[entry->column];
            matrix.column[at] = entry->row;
            exact[at] =
                (struct decimal){entry->value.digits * header->mirror, entry->value.exponent};
        }
    }
    for (uint32_t row = 0; row < matrix.rows; row++) {
        scale_row(exact + start[row], matrix.value + start[row], start[row + 1] - start[row]);
    }
    free(exact);
    return matrix;
}

struct matrix matrix_read(const char *path)
{
    struct text text;
    struct header header;
    text_open(&text, path);
    read_banner(&text, &header);
    read_sizes(&text, &header);
    struct entry *entries = read_entries(&text, &header);
    text_close(&text);
    struct matrix matrix = compress(&header, entries);
    free(entries);
    return matrix;
}
