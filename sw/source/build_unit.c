#include <search.h>
#include <stdio.h>
#include <string.h>

#include "sw/source/builder.h"

struct table_entry {
    uintptr_t key;
    size_t number;
    void *value;
};

static int compare_entries(const void *left, const void *right)
{
    const struct table_entry *a = left, *b = right;

    if (a->key != b->key) {
        return a->key < b->key ? -1 : 1;
    }
    return (a->number > b->number) - (a->number < b->number);
}

void **builder_slot(struct builder *builder, enum table table, const void *key, size_t number)
{
    struct table_entry wanted = {(uintptr_t)key, number, NULL};
    struct table_entry **found = tfind(&wanted, &builder->tables[table], compare_entries);

    if (found) {
        return &(*found)->value;
    }

    struct table_entry *entry = ARENA_NEW(builder->scratch, struct table_entry, 1);

    *entry = wanted;
    tsearch(entry, &builder->tables[table], compare_entries);
    return &entry->value;
}

static void keep(void *entry)
{
    (void)entry;
}

/* Drops parentheses, links the nodes and numbers them. */
static struct draft *finish(struct builder *builder, struct draft *draft, struct draft *parent)
{
    while (draft->node.kind == NODE_UNARY && draft->node.op == OP_NONE) {
        draft->children[0]->node.range = draft->node.range;
        draft = draft->children[0];
    }

    struct source_node *node = &draft->node;

    if (node->kind == NODE_INDEX && node->children[0]->type->kind == TYPE_INTEGER) {
        struct draft *index = draft->children[0];

        draft->children[0] = draft->children[1];
        draft->children[1] = index;
    }
    node->parent = parent ? &parent->node : NULL;
    node->index = builder->unit->node_count++;
    for (size_t i = 0; i < node->child_count; i++) {
        if (draft->children[i]) {
            draft->children[i] = finish(builder, draft->children[i], draft);
        }
    }
    if (node->kind == NODE_CALL && node->children[0]->kind == NODE_NAME &&
        node->children[0]->symbol->kind == SYMBOL_FUNCTION) {
        node->symbol = node->children[0]->symbol;
    }
    return draft;
}

static void note_uses(struct builder *builder, const struct source_node *root)
{
    SOURCE_FOR_EACH (node, root) {
        if (node->kind == NODE_NAME) {
            struct source_symbol *symbol = builder->symbols[node->symbol->index];
            unsigned use = source_use_of_whole(node);

            symbol->is_assigned |= (use & USE_WRITE) != 0;
            symbol->is_address_taken |= (use & USE_ADDRESS) != 0;
        }
    }
}

static bool is_definition(CXCursor cursor)
{
    switch (clang.getCursorKind(cursor)) {
    case CXCursor_FunctionDecl:
        return clang.isCursorDefinition(cursor);
    case CXCursor_VarDecl:
        return clang.isCursorDefinition(cursor) ||
               clang.Cursor_getStorageClass(cursor) != CX_SC_Extern;
    default:
        return false;
    }
}

static void note_counter(struct builder *builder, CXFile file)
{
    static const char name[] = "__COUNTER__";
    size_t size = 0;
    const char *text = clang.getFileContents(builder->translation, file, &size);

    builder->unit->has_counter |=
        text && memmem(text, size, name, strlen(name)) &&
        !clang.Location_isInSystemHeader(clang.getLocationForOffset(builder->translation, file, 0));
}

static void note_inclusion(struct builder *builder, CXCursor directive)
{
    CXFile included = clang.getIncludedFile(directive);

    if (!included) {
        return;
    }

    const char *own = libclang_take(builder->scratch, clang.getFileName(builder->main_file));
    const char *name = libclang_take(builder->scratch, clang.getCursorSpelling(directive));
    const char *path =
        arena_format(builder->scratch, "%.*s%s", (int)(basename(own) - own), own, name);
    CXFile beside = clang.getFile(builder->translation, path);

    builder->unit->includes_itself |= clang.File_isEqual(included, builder->main_file) != 0;
    builder->unit->has_namesake |= beside && !clang.File_isEqual(included, beside);
    note_counter(builder, included);
}

static void build_definitions(struct builder *builder)
{
    struct cursors top =
        libclang_children(builder->scratch, clang.getTranslationUnitCursor(builder->translation));
    const struct source_node **definitions = NULL;

    note_counter(builder, builder->main_file);
    for (size_t i = 0; i < top.count; i++) {
        CXFile file;

        clang.getFileLocation(clang.getCursorLocation(top.items[i]), &file, NULL, NULL, NULL);
        builder->is_in_main_file |= file == builder->main_file;
        if (clang.getCursorKind(top.items[i]) == CXCursor_MacroExpansion) {
            note_macro_use(builder, top.items[i]);
        } else if (clang.getCursorKind(top.items[i]) == CXCursor_MacroDefinition) {
            note_macro_definition(builder, top.items[i]);
        } else if (clang.getCursorKind(top.items[i]) == CXCursor_InclusionDirective) {
            note_inclusion(builder, top.items[i]);
        }
    }
    for (size_t i = 0; i < top.count && !builder->too_deep; i++) {
        if (is_definition(top.items[i])) {
            struct draft *root = build_node(builder, top.items[i]);

            mark_exact_ranges(builder, root);
            builder->has_masked_name = false;
            note_uses(builder, &finish(builder, root, NULL)->node);
            ARENA_APPEND(builder->arena, definitions, builder->unit->definition_count, &root->node);
        }
    }
    builder->unit->definitions = definitions;
    builder->unit->symbols = (const struct source_symbol *const *)builder->symbols;
}

struct source_unit *build_unit(CXTranslationUnit translation, const char *path,
                               struct source_error *error)
{
    struct arena *arena = arena_create();
    struct source_unit *unit = ARENA_NEW(arena, struct source_unit, 1);
    struct builder builder = {.translation = translation,
                              .main_file = clang.getFile(translation, path),
                              .unit = unit,
                              .arena = arena,
                              .scratch = arena_create()};

    unit->arena = arena;
    unit->file = build_file(&builder, builder.main_file);
    build_definitions(&builder);
    for (int table = 0; table < TABLE_COUNT; table++) {
        tdestroy(builder.tables[table], keep);
    }
    arena_destroy(builder.scratch);
    if (builder.too_deep) {
        const struct source_range *range = &builder.too_deep->node.range;

        snprintf(error->message, sizeof error->message,
                 "%s:%u: statements and expressions are nested more than %d deep",
                 range->file->path, range->line, DEEPEST_TREE);
        source_unit_destroy(unit);
        return NULL;
    }
    return unit;
}

void source_unit_destroy(struct source_unit *unit)
{
    if (unit) {
        arena_destroy(unit->arena);
    }
}
