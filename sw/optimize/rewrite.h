/* The source rewriter: edits to C files, by byte offset into the user's original text.
 *
 * The result keeps the original's file name and line numbers: after an edit that adds or removes
 * a line break, the rewriter adds `#line`. So an edit within a macro's arguments must stay on one
 * line. */
#ifndef SW_OPTIMIZE_REWRITE_H
#define SW_OPTIMIZE_REWRITE_H

#include "sw/optimize/text.h"

struct user_file {
    char *path; /* as the user wrote it */
    struct text text;
    struct strings early_macros; /* of -D and -include: the preludes do not see them */
};

/* The bytes [begin, end) of a file: a statement or an expression, say. */
struct span {
    const struct user_file *file;
    size_t begin, end;
};

struct edit {
    enum {
        EDIT_PRELUDE,
        EDIT_BEFORE,
        EDIT_REPLACE,
        EDIT_AFTER
    } kind;
    struct span span;
    char *text;
};

/* All zero is no edits. */
struct edits {
    struct edit *items;
    size_t count;
};

/* Insertions nest as their spans do, whichever pass made them. Around one span, the first that was
 * made is the outermost. */
void edit_before(struct edits *edits, struct span span, const char *format, ...) FORMAT_AT(3);
void edit_after(struct edits *edits, struct span span, const char *format, ...) FORMAT_AT(3);

/* Conflicts with every other edit inside the span, but not with insertions around it. */
void edit_replace(struct edits *edits, struct span span, const char *format, ...) FORMAT_AT(3);

/* Lines for the top of the file, such as an #include. Equal texts appear once. They come before the
 * user's feature macros, so they must include no header of the C library. */
void edit_prelude(struct edits *edits, const struct user_file *file, const char *format, ...)
    FORMAT_AT(3);

bool edits_conflict(const struct edits *left, const struct edits *right);
void edits_add_all(struct edits *edits, const struct edits *others);
void edits_free(struct edits *edits);

/* Adds the file's new text to `result`. False, adding nothing, if no edit is in this file. */
bool edits_apply(const struct edits *edits, const struct user_file *file, struct text *result);

/* Adds a `#line` that leads back to this offset. It follows the file's own, as bison writes them.
 */
void text_add_line_mark(struct text *text, const struct user_file *file, size_t offset);

#endif
