/* What the files that turn libclang's cursors into the tree share. */
#ifndef SW_SOURCE_BUILDER_H
#define SW_SOURCE_BUILDER_H

#include "sw/source/libclang.h"

enum table {
    TABLE_FILES,
    TABLE_MACRO_USES,
    TABLE_OBJECT_MACROS, /* these two hold names */
    TABLE_FUNCTION_MACROS,
    TABLE_TYPES,
    TABLE_DERIVED_TYPES,
    TABLE_SYMBOLS,
    TABLE_COUNT
};

/* A node under construction. Parentheses are still there, as a NODE_UNARY with OP_NONE. */
struct draft {
    struct source_node node;
    struct draft **children; /* node.children, writable */
    CXFile file;
    bool begins_in_macro;
    bool is_torn; /* its range may not cover it */
    bool is_postfix;
};

struct builder {
    CXTranslationUnit translation;
    CXFile main_file;
    struct source_unit *unit;
    struct arena *arena;   /* the unit's */
    struct arena *scratch; /* freed when the tree is done */
    void *tables[TABLE_COUNT];
    struct source_symbol **symbols;

    CXCursor function;
    const struct source_symbol *function_symbol;
    const char *expanded; /* the function as C, past the `for` statements that were looked up */
    size_t unread_loops;  /* `for` statements met since */
    bool is_in_main_file; /* the preprocessor has reached it */
    bool has_masked_name; /* in the definition at hand */
    unsigned depth;
    const struct draft *too_deep;
};

/* The value under a pair of keys, at first NULL. */
void **builder_slot(struct builder *builder, enum table table, const void *key, size_t number);

const struct source_file *build_file(struct builder *builder, CXFile file);
void note_macro_use(struct builder *builder, CXCursor use);
void build_range(struct builder *builder, CXCursor cursor, struct draft *draft);
/* Once its children are there, makes a statement's range reach its semicolon. */
void complete_range(struct builder *builder, struct draft *draft);
/* No range is exact in a definition in which a macro gives a name that is itself a macro's. */
void note_name(struct builder *builder, CXCursor cursor, const char *name);
void mark_exact_ranges(const struct builder *builder, struct draft *root);

void note_macro_definition(struct builder *builder, CXCursor definition);
bool has_macro(const struct builder *builder, enum table table, const char *name);
bool is_masked_spelling(const struct builder *builder, const char *spelling);

const struct source_type *build_type(struct builder *builder, CXType type);
/* libclang gives a parameter, and expressions of its type, the array type that was declared. */
const struct source_type *decay(struct builder *builder, const struct source_type *type);
const struct source_field *find_field(struct builder *builder, const struct source_type *record,
                                      const char *name);
struct source_symbol *build_symbol(struct builder *builder, CXCursor declaration);

enum source_node_kind build_kind(enum CXCursorKind kind);
void build_operator(CXCursor cursor, struct draft *draft);
struct draft *build_node(struct builder *builder, CXCursor cursor);

/* NULL on an error. */
struct source_unit *build_unit(CXTranslationUnit translation, const char *path,
                               struct source_error *error);

enum {
    DEEPEST_TREE = 2000
};

/* The first offset from `at` on that is neither space nor comment. */
size_t skip_blanks(const struct source_file *file, size_t at);

#endif
