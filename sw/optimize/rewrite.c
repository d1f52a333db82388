#include "sw/optimize/rewrite.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static const char byte_order_mark[] = "\xef\xbb\xbf";

#define ADD_EDIT(edits, edit_kind, edit_span, format)                                              \
    do {                                                                                           \
        struct text text = {0};                                                                    \
        va_list arguments;                                                                         \
        va_start(arguments, format);                                                               \
        text_add_list(&text, format, arguments);                                                   \
        va_end(arguments);                                                                         \
        *APPEND((edits)->items, (edits)->count) = (struct edit){edit_kind, edit_span, text.bytes}; \
    } while (0)

void edit_before(struct edits *edits, struct span span, const char *format, ...)
{
    ADD_EDIT(edits, EDIT_BEFORE, span, format);
}

void edit_after(struct edits *edits, struct span span, const char *format, ...)
{
    ADD_EDIT(edits, EDIT_AFTER, span, format);
}

void edit_replace(struct edits *edits, struct span span, const char *format, ...)
{
    ADD_EDIT(edits, EDIT_REPLACE, span, format);
}

void edit_prelude(struct edits *edits, const struct user_file *file, const char *format, ...)
{
    struct span top = {.file = file};

    ADD_EDIT(edits, EDIT_PRELUDE, top, format);
}

/* Whether the first edit replaces text that the second needs. */
static bool covers(const struct edit *edit, const struct edit *other)
{
    struct span mine = edit->span, theirs = other->span;
    bool overlap = mine.file == theirs.file && mine.begin < theirs.end && theirs.begin < mine.end;
    bool around = theirs.begin <= mine.begin && mine.end <= theirs.end;

    return edit->kind == EDIT_REPLACE && overlap && (other->kind == EDIT_REPLACE || !around);
}

bool edits_conflict(const struct edits *left, const struct edits *right)
{
    for (size_t mine = 0; mine < left->count; mine++) {
        for (size_t theirs = 0; theirs < right->count; theirs++) {
            if (covers(&left->items[mine], &right->items[theirs]) ||
                covers(&right->items[theirs], &left->items[mine])) {
                return true;
            }
        }
    }
    return false;
}

void edits_add_all(struct edits *edits, const struct edits *others)
{
    for (size_t index = 0; index < others->count; index++) {
        struct edit *edit = APPEND(edits->items, edits->count);

        *edit = others->items[index];
        edit->text = string_format("%s", edit->text);
    }
}

void edits_free(struct edits *edits)
{
    for (size_t index = 0; index < edits->count; index++) {
        free(edits->items[index].text);
    }
    free(edits->items);
    *edits = (struct edits){0};
}

/* As gcc counts them: a carriage return alone ends a line too. */
static unsigned line_breaks(const char *bytes, size_t count)
{
    unsigned breaks = 0;

    for (size_t index = 0; index < count; index++) {
        breaks += bytes[index] == '\n' || (bytes[index] == '\r' && bytes[index + 1] != '\n');
    }
    return breaks;
}

/* What follows `#line` or a lone `#`, if the line renumbers those after it. */
static const char *renumbering(const char *line)
{
    static const char directive[] = "line";

    line += strspn(line, " \t");
    if (*line++ != '#') {
        return NULL;
    }
    line += strspn(line, " \t");
    line += strncmp(line, directive, strlen(directive)) == 0 ? strlen(directive) : 0;
    line += strspn(line, " \t");
    return isdigit((unsigned char)*line) ? line : NULL;
}

static int literal_length(const char *literal)
{
    int length = 1;

    while (!strchr("\"\r\n", literal[length])) {
        length += 1 + (literal[length] == '\\' && literal[length + 1]);
    }
    return length + (literal[length] == '"');
}

void text_add_line_mark(struct text *text, const struct user_file *file, size_t offset)
{
    const int decimal = 10;
    const char *original = text_string(&file->text), *from = original, *name = NULL;
    unsigned long number = 1;

    for (const char *line = original; line && line < original + offset;
         line = strpbrk(line, "\r\n")) {
        const char *digits = renumbering(line += strspn(line, "\r\n"));
        char *rest;

        if (digits && line < original + offset) {
            number = strtoul(digits, &rest, decimal) - 1;
            from = rest += strspn(rest, " \t");
            name = *rest == '"' ? rest : name;
        }
    }
    text_add(text, "#line %lu ", number + line_breaks(from, (size_t)(original + offset - from)));
    if (name) {
        text_add_bytes(text, name, (size_t)literal_length(name));
    } else {
        text_add_literal(text, file->path);
    }
    text_add(text, "\n");
}

/* Starts a line that continues the original at this offset, in the same column. */
static void resume(struct text *text, const struct user_file *file, size_t offset)
{
    const char *original = text_string(&file->text);
    size_t start = offset;

    while (text->length && text->bytes[text->length - 1] == ' ') {
        text->bytes[--text->length] = '\0';
    }
    if (text->length && text->bytes[text->length - 1] != '\n') {
        text_add(text, "\n");
    }
    text_add_line_mark(text, file, offset);
    while (start && !strchr("\r\n", original[start - 1])) {
        start--;
    }
    for (; start < offset && !strchr("\r\n", original[offset]); start++) {
        text_add(text, original[start] == '\t' ? "\t" : " ");
    }
}

static size_t position(const struct edit *edit)
{
    return edit->kind == EDIT_AFTER ? edit->span.end : edit->span.begin;
}

static int order(size_t left, size_t right)
{
    return (left > right) - (left < right);
}

/* At one position: what closes, from the inside; then what opens, from the outside. */
static int compare_edits(const void *left_item, const void *right_item)
{
    static const int rank[] = {[EDIT_AFTER] = 0, [EDIT_BEFORE] = 1, [EDIT_REPLACE] = 2};
    const struct edit *left = *(const struct edit *const *)left_item;
    const struct edit *right = *(const struct edit *const *)right_item;
    int made = left < right ? -1 : left > right;

    if (position(left) != position(right)) {
        return order(position(left), position(right));
    }
    if (left->kind != right->kind) {
        return rank[left->kind] - rank[right->kind];
    }
    if (left->kind == EDIT_AFTER) {
        return left->span.begin != right->span.begin ? order(right->span.begin, left->span.begin)
                                                     : -made;
    }
    return left->span.end != right->span.end ? order(right->span.end, left->span.end) : made;
}

/* The firmware's headers have no name in capitals but their own, which start with SPM_. */
static void add_preludes(struct text *text, const struct strings *preludes,
                         const struct strings *macros)
{
    struct text restoring = {0};

    for (size_t index = 0; preludes->count && index < macros->count; index++) {
        const char *name = macros->items[index];

        if (islower((unsigned char)*name)) {
            text_add(text, "#pragma push_macro(\"%s\")\n#undef %s\n", name, name);
            text_add(&restoring, "#pragma pop_macro(\"%s\")\n", name);
        }
    }
    for (size_t index = 0; index < preludes->count; index++) {
        text_add(text, "%s\n", preludes->items[index]);
    }
    text_add(text, "%s", text_string(&restoring));
    text_free(&restoring);
}

bool edits_apply(const struct edits *edits, const struct user_file *file, struct text *result)
{
    const char *original = text_string(&file->text);
    const struct edit **sorted = NULL;
    struct strings preludes = {0};
    size_t count = 0;

    for (const struct edit *edit = edits->items; edit < edits->items + edits->count; edit++) {
        if (edit->span.file == file && edit->kind != EDIT_PRELUDE) {
            sorted = array_grow(sorted, count, sizeof(const struct edit *));
            sorted[count++] = edit;
        } else if (edit->span.file == file && !strings_have(&preludes, edit->text)) {
            strings_add(&preludes, "%s", edit->text);
        }
    }
    if (!count && !preludes.count) {
        return false;
    }
    if (count) {
        qsort(sorted, count, sizeof(const struct edit *), compare_edits);
    }

    size_t mark = strlen(byte_order_mark);
    size_t done = strncmp(original, byte_order_mark, mark) == 0 ? mark : 0;
    add_preludes(result, &preludes, &file->early_macros);
    resume(result, file, 0);
    for (size_t index = 0; index < count; index++) {
        const struct edit *edit = sorted[index];
        size_t start = position(edit) > done ? position(edit) : done;

        text_add_bytes(result, original + done, start - done);
        text_add(result, "%s", edit->text);
        done = edit->kind == EDIT_REPLACE ? edit->span.end : start;
        if (strchr(edit->text, '\n') || line_breaks(original + start, done - start)) {
            resume(result, file, done);
        }
    }
    text_add_bytes(result, original + done, file->text.length - done);
    free(sorted);
    strings_free(&preludes);
    return true;
}
