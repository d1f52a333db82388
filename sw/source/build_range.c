/* Source ranges, and whether macros blur them. */
#include <ctype.h>
#include <string.h>

#include "sw/source/builder.h"

struct place {
    CXFile file;
    unsigned line, column, offset;
};

typedef void locator(CXSourceLocation, CXFile *, unsigned *, unsigned *, unsigned *);

static struct place locate(locator *how, CXSourceLocation location)
{
    struct place place;

    how(location, &place.file, &place.line, &place.column, &place.offset);
    return place;
}

static bool is_in_macro(CXSourceLocation location, struct place expansion)
{
    CXFile file;
    unsigned offset;

    clang.getSpellingLocation(location, &file, NULL, NULL, &offset);
    return file != expansion.file || offset != expansion.offset;
}

const struct source_file *build_file(struct builder *builder, CXFile file)
{
    void **slot = builder_slot(builder, TABLE_FILES, file, 0);

    if (!*slot) {
        struct source_file *built = ARENA_NEW(builder->arena, struct source_file, 1);
        const char *text = clang.getFileContents(builder->translation, file, &built->size);

        built->text = memcpy(arena_allocate(builder->arena, built->size + 1), text, built->size);
        built->path = libclang_take(builder->arena, clang.getFileName(file));
        built->is_main = file == builder->main_file;
        built->is_system = clang.Location_isInSystemHeader(
            clang.getLocationForOffset(builder->translation, file, 0));
        *slot = built;
    }
    return *slot;
}

void note_macro_use(struct builder *builder, CXCursor use)
{
    CXSourceRange extent = clang.getCursorExtent(use);
    struct place begin = locate(clang.getExpansionLocation, clang.getRangeStart(extent));
    struct place *end = ARENA_NEW(builder->scratch, struct place, 1);

    *end = locate(clang.getExpansionLocation, clang.getRangeEnd(extent));
    *builder_slot(builder, TABLE_MACRO_USES, begin.file, begin.offset) = end;
}

void build_range(struct builder *builder, CXCursor cursor, struct draft *draft)
{
    CXSourceRange extent = clang.getCursorExtent(cursor);
    CXSourceLocation first = clang.getRangeStart(extent), last = clang.getRangeEnd(extent);
    struct place begin = locate(clang.getExpansionLocation, first);
    struct place end = locate(clang.getExpansionLocation, last);

    if (!begin.file) {
        draft->node.range.file = builder->unit->file;
        draft->is_torn = true;
        return;
    }
    /* libclang has already moved an end outward, unless it lies in a macro's argument. */
    if (is_in_macro(last, end)) {
        const struct place *use = *builder_slot(builder, TABLE_MACRO_USES, end.file, end.offset);

        end = use ? *use : end;
        draft->is_torn = !use || locate(clang.getFileLocation, last).offset > end.offset;
    }
    if (end.file != begin.file || end.offset < begin.offset) {
        end = begin;
        draft->is_torn = true;
    }
    draft->file = begin.file;
    draft->begins_in_macro = is_in_macro(first, begin);
    draft->node.range = (struct source_range){.file = build_file(builder, begin.file),
                                              .begin = begin.offset,
                                              .end = end.offset,
                                              .line = begin.line,
                                              .column = begin.column,
                                              .end_line = end.line};
}

void note_name(struct builder *builder, CXCursor cursor, const char *name)
{
    CXSourceLocation location = clang.getCursorLocation(cursor);

    builder->has_masked_name |= has_macro(builder, TABLE_OBJECT_MACROS, name) &&
                                is_in_macro(location, locate(clang.getExpansionLocation, location));
}

size_t skip_blanks(const struct source_file *file, size_t at)
{
    for (;;) {
        const char *text = file->text + at, *close;

        if (isspace((unsigned char)*text) || *text == '\\') {
            at++;
        } else if (text[0] == '/' && text[1] == '/') {
            at += strcspn(text, "\r\n");
        } else if (text[0] == '/' && text[1] == '*' && (close = strstr(text + 2, "*/"))) {
            at = (size_t)(close + 2 - file->text);
        } else {
            return at;
        }
    }
}

/* The last character of code in [begin, end), or 0. */
static unsigned char last_between(const struct source_file *file, size_t begin, size_t end)
{
    unsigned char last = 0;

    for (size_t at = skip_blanks(file, begin); at < end; at = skip_blanks(file, at + 1)) {
        last = file->text[at];
    }
    return last;
}

static bool ends_with_statement(enum source_node_kind kind)
{
    return kind == NODE_IF || kind == NODE_FOR || kind == NODE_WHILE || kind == NODE_SWITCH ||
           kind == NODE_CASE || kind == NODE_DEFAULT || kind == NODE_LABEL || kind == NODE_FUNCTION;
}

static bool ends_with_semicolon(enum source_node_kind kind)
{
    return kind == NODE_EXPRESSION || kind == NODE_DO || (kind >= NODE_GOTO && kind <= NODE_ASM);
}

static const struct draft *last_child(const struct draft *draft)
{
    for (size_t i = draft->node.child_count; i-- > 0;) {
        if (draft->children[i]) {
            return draft->children[i];
        }
    }
    return NULL;
}

void complete_range(struct builder *builder, struct draft *draft)
{
    struct source_range *range = &draft->node.range;
    const struct draft *last = last_child(draft);

    if (ends_with_semicolon(draft->node.kind)) {
        size_t next = skip_blanks(range->file, range->end);

        /* The semicolon is in the macro that the statement ends with, or in one that follows. */
        if (range->file->text[next] != ';') {
            draft->is_torn |= !draft->begins_in_macro ||
                              *builder_slot(builder, TABLE_MACRO_USES, draft->file, next);
            return;
        }
        while (range->end <= next) {
            range->end_line += range->file->text[range->end++] == '\n';
        }
    } else if (last && ends_with_statement(draft->node.kind)) {
        draft->is_torn |= last->is_torn || last->node.range.file != range->file;
        if (last->node.range.file == range->file) {
            range->end = last->node.range.end;
            range->end_line = last->node.range.end_line;
        }
    }
}

static bool begins_with_child(const struct draft *draft)
{
    enum source_node_kind kind = draft->node.kind;

    return kind == NODE_EXPRESSION || kind == NODE_BINARY || kind == NODE_ASSIGN ||
           kind == NODE_CONDITIONAL || kind == NODE_INDEX || kind == NODE_MEMBER ||
           kind == NODE_CALL || draft->node.is_implicit || draft->is_postfix;
}

static bool ends_with_child(const struct draft *draft)
{
    enum source_node_kind kind = draft->node.kind;

    return ends_with_statement(kind) || kind == NODE_BINARY || kind == NODE_ASSIGN ||
           kind == NODE_CONDITIONAL || kind == NODE_CAST || kind == NODE_COMPOUND ||
           (kind == NODE_VARIABLE && draft->node.child_count == 1) ||
           (kind == NODE_UNARY && draft->node.op != OP_NONE && !draft->is_postfix);
}

/* A macro at the child's start holds none of its parent's tokens if these stand before it. */
static bool begins_cleanly(const struct draft *parent, const struct draft *previous,
                           const struct draft *child)
{
    const struct source_range *range = &child->node.range;
    enum source_node_kind kind = parent->node.kind;
    size_t from = previous ? previous->node.range.end : parent->node.range.begin;

    if (!child->begins_in_macro) {
        return true;
    }
    if (range->file != parent->node.range.file || from > range->begin) {
        return false;
    }
    if (previous && (kind == NODE_BLOCK || previous->node.kind == NODE_DECLARATION)) {
        return true;
    }

    unsigned char before = last_between(range->file, from, range->begin);
    bool follows_word = !child->node.type || kind == NODE_RETURN || kind == NODE_CASE;

    return follows_word ? before != 0 : ispunct(before) && before != '_';
}

static bool ends_cleanly(const struct draft *parent, const struct draft *child,
                         const struct draft *next)
{
    const struct source_range *range = &child->node.range;
    size_t to = next ? next->node.range.begin : parent->node.range.end;

    if (range->file != parent->node.range.file || to < range->end) {
        return false;
    }
    if (next && (parent->node.kind == NODE_BLOCK || child->node.kind == NODE_DECLARATION ||
                 child->node.kind == NODE_VARIABLE)) {
        return true;
    }
    return skip_blanks(range->file, range->end) < to;
}

static void mark(struct draft *draft, bool clean_begin, bool clean_end)
{
    const struct draft *previous = NULL;
    size_t count = draft->node.child_count;

    draft->node.range.is_exact = clean_begin && clean_end && !draft->is_torn;
    for (size_t i = 0; i < count; i++) {
        struct draft *child = draft->children[i];
        const struct draft *next = NULL;

        if (!child) {
            continue;
        }
        for (size_t j = i + 1; j < count && !next; j++) {
            next = draft->children[j];
        }
        /* The semicolon after a macro of several statements is not the first one's. */
        bool has_own_end = next || clean_end || !ends_with_semicolon(draft->node.kind);

        mark(child,
             !previous && begins_with_child(draft) ? clean_begin
                                                   : begins_cleanly(draft, previous, child),
             !next && ends_with_child(draft) ? clean_end
                                             : has_own_end && ends_cleanly(draft, child, next));
        previous = child;
    }
}

static void blur(struct draft *draft)
{
    draft->node.range.is_exact = false;
    for (size_t i = 0; i < draft->node.child_count; i++) {
        if (draft->children[i]) {
            blur(draft->children[i]);
        }
    }
}

/* A macro that starts a definition may hold others too. */
void mark_exact_ranges(const struct builder *builder, struct draft *root)
{
    const struct draft *last = last_child(root);
    bool is_generated = root->begins_in_macro && (!last || last->begins_in_macro);

    mark(root, !is_generated, !is_generated);
    if (builder->has_masked_name) {
        blur(root);
    }
}
