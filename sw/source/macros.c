/* The user's macros that would change a name or a keyword if the tree were written out as C. */
#include <search.h>
#include <string.h>

#include "sw/source/builder.h"

#define NAME_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_$"

static int compare_names(const void *left, const void *right)
{
    return strcmp(left, right);
}

/* `const`, `inline`, `register` and `restrict` are often defined away, and can be done without. */
static bool is_vital_keyword(const char *name)
{
    static const char *const keywords[] = {"char",   "do",       "double", "else",   "extern",
                                           "float",  "for",      "goto",   "if",     "int",
                                           "long",   "short",    "return", "sizeof", "static",
                                           "struct", "unsigned", "void",   "while",  "volatile"};

    for (size_t i = 0; i < sizeof keywords / sizeof *keywords; i++) {
        if (strcmp(name, keywords[i]) == 0) {
            return true;
        }
    }
    return false;
}

void note_macro_definition(struct builder *builder, CXCursor definition)
{
    CXSourceLocation last = clang.getRangeEnd(clang.getCursorExtent(definition));
    CXFile file;
    unsigned begin, end;

    clang.getFileLocation(clang.getCursorLocation(definition), &file, NULL, NULL, &begin);
    if (!file || clang.Location_isInSystemHeader(last)) {
        return;
    }
    clang.getFileLocation(last, NULL, NULL, NULL, &end);

    const struct source_file *source = build_file(builder, file);
    const char *name = libclang_take(builder->scratch, clang.getCursorSpelling(definition));
    size_t length = strlen(name), body = skip_blanks(source, begin + length);

    if (!builder->is_in_main_file && name[0] != '_') {
        ARENA_APPEND(builder->arena, builder->unit->early_macros, builder->unit->early_macro_count,
                     arena_format(builder->arena, "%s", name));
    }
    if (source->text[begin + length] == '(') {
        tsearch(name, &builder->tables[TABLE_FUNCTION_MACROS], compare_names);
    } else if (body + length != end || strncmp(source->text + body, name, length) != 0) {
        tsearch(name, &builder->tables[TABLE_OBJECT_MACROS], compare_names);
        if (is_vital_keyword(name)) {
            builder->unit->redefined_keyword = arena_format(builder->arena, "%s", name);
        }
    }
}

bool has_macro(const struct builder *builder, enum table table, const char *name)
{
    return tfind(name, &builder->tables[table], compare_names) != NULL;
}

bool is_masked_spelling(const struct builder *builder, const char *spelling)
{
    for (size_t length; *spelling; spelling += length ? length : 1) {
        length = strspn(spelling, NAME_CHARACTERS);

        const char *word = arena_format(builder->scratch, "%.*s", (int)length, spelling);

        /* libclang writes `bool` only where that means _Bool. */
        if (has_macro(builder, TABLE_OBJECT_MACROS, word) && strcmp(word, "bool") != 0 &&
            strcmp(word, "const") != 0) {
            return true;
        }
    }
    return false;
}
