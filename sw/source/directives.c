/* The preprocessor's lines in and before a loop, of which the tree knows nothing. */
#include <ctype.h>
#include <string.h>

#include "sw/source/builder.h"
#include "sw/source/source.h"
#include "sw/strings.h"

static const char *after_spaces(const char *text)
{
    return text + strspn(text, " \t");
}

/* Where the text that lies between a statement and the code before it begins. */
static size_t gap_before(const struct source_node *statement)
{
    const struct source_node *parent = statement->parent;
    const struct source_node *before = parent;

    for (size_t i = 0; i < parent->child_count && parent->children[i] != statement; i++) {
        before = parent->children[i] ? parent->children[i] : before;
    }
    if (before->range.file != statement->range.file) {
        return statement->range.begin;
    }
    return before == parent ? parent->range.begin : before->range.end;
}

size_t source_begin_with_pragmas(const struct source_node *loop)
{
    const struct source_file *file = loop->range.file;
    size_t end = loop->range.begin, first = end, at = gap_before(loop);
    bool has_pragma = false, has_macro = false;
    bool only_macros = loop->parent->kind == NODE_BLOCK &&
                       (at != loop->parent->range.begin || (at < end && file->text[at] == '{'));

    while (at < end && (at = skip_blanks(file, at)) < end) {
        const char *text = file->text + at;
        bool is_macro = starts_with(text, "_Pragma") ||
                        (only_macros && (isalpha((unsigned char)*text) || *text == '_'));

        first = (*text == '#' || is_macro) && at < first ? at : first;
        if (*text == '#') {
            const char *word = after_spaces(text + 1);

            has_pragma |= starts_with(word, "pragma GCC") || starts_with(word, "pragma omp");
            has_macro = false; /* it was code that an #if leaves out */
        }
        has_macro |= is_macro;
        at += *text == '#' ? strcspn(text, "\r\n") : 1;
    }
    return has_pragma || has_macro ? first : end;
}

bool source_can_be_copied(const struct source_node *node)
{
    const char *text = node->range.file->text;
    int depth = 0;

    for (size_t at = node->range.begin; depth >= 0 && at < node->range.end; at++) {
        const char *word = after_spaces(text + at + 1);

        if (!strchr("\r\n", text[at]) || *word != '#') {
            continue;
        }
        word = after_spaces(word + 1);
        if (starts_with(word, "if") || starts_with(word, "endif")) {
            depth += *word == 'i' ? 1 : -1;
        } else if (starts_with(word, "el")
                       ? depth == 0
                       : !starts_with(word, "pragma GCC") && !starts_with(word, "pragma omp")) {
            return false;
        }
    }
    return depth == 0;
}
