/* Types and symbols. */
#include <stdlib.h>
#include <string.h>

#include "sw/source/builder.h"
#include "sw/source/print.h"

enum {
    CONST = 1,
    VOLATILE = 2,
    RESTRICT = 4,
    POINTER_TO = 8,
    POINTER_BYTES = 4
};

static void spell(struct builder *builder, struct source_type *type)
{
    char *spelling = source_print_declaration(type, "");

    type->spelling = spelling ? arena_format(builder->arena, "%s", spelling) : NULL;
    free(spelling);
}

static unsigned qualifiers_of(const struct source_type *type)
{
    return type->is_const * CONST | type->is_volatile * VOLATILE | type->is_restrict * RESTRICT;
}

static const struct source_type *qualify(struct builder *builder, const struct source_type *type,
                                         unsigned qualifiers)
{
    if ((qualifiers & ~qualifiers_of(type)) == 0) {
        return type;
    }
    qualifiers |= qualifiers_of(type);

    void **slot = builder_slot(builder, TABLE_DERIVED_TYPES, type->unqualified, qualifiers);

    if (!*slot) {
        struct source_type *copy = *slot = ARENA_NEW(builder->arena, struct source_type, 1);

        *copy = *type;
        copy->is_const = qualifiers & CONST;
        copy->is_volatile = qualifiers & VOLATILE;
        copy->is_restrict = qualifiers & RESTRICT;
        if (type->kind == TYPE_ARRAY) {
            copy->target = qualify(builder, type->target, qualifiers);
        }
        spell(builder, copy);
    }
    return *slot;
}

static const struct source_type *pointer_to(struct builder *builder,
                                            const struct source_type *target)
{
    void **slot = builder_slot(builder, TABLE_DERIVED_TYPES, target, POINTER_TO);

    if (!*slot) {
        struct source_type *type = *slot = ARENA_NEW(builder->arena, struct source_type, 1);

        *type = (struct source_type){.kind = TYPE_POINTER,
                                     .unqualified = type,
                                     .size_bytes = POINTER_BYTES,
                                     .target = target};
        spell(builder, type);
    }
    return *slot;
}

const struct source_type *decay(struct builder *builder, const struct source_type *type)
{
    if (type->kind == TYPE_ARRAY) {
        return pointer_to(builder, type->target);
    }
    return type->kind == TYPE_FUNCTION ? pointer_to(builder, type) : type;
}

struct members {
    struct arena *arena;
    struct cursors cursors;
};

static enum CXVisitorResult collect_field(CXCursor field, CXClientData data)
{
    struct members *members = data;

    ARENA_APPEND(members->arena, members->cursors.items, members->cursors.count, field);
    return CXVisit_Continue;
}

static void build_fields(struct builder *builder, CXType record, struct source_type *type)
{
    struct members members = {.arena = builder->scratch};

    clang.Type_visitFields(record, collect_field, &members);

    struct source_field *fields =
        ARENA_NEW(builder->arena, struct source_field, members.cursors.count);

    /* Set first: a member may point to a qualified copy of this type. */
    type->fields = fields;
    type->field_count = members.cursors.count;
    for (size_t i = 0; i < type->field_count; i++) {
        CXCursor field = members.cursors.items[i];
        CXType declared = clang.getCursorType(field);
        int width = clang.getFieldDeclBitWidth(field);

        fields[i].name = clang.Cursor_isAnonymousRecordDecl(clang.getTypeDeclaration(declared))
                             ? ""
                             : libclang_take(builder->arena, clang.getCursorSpelling(field));
        fields[i].type = build_type(builder, declared);
        fields[i].offset_bits = clang.Cursor_getOffsetOfField(field);
        fields[i].bit_width = width > 0 ? width : 0;
    }
}

static enum source_type_kind kind_of(CXType type)
{
    switch (type.kind) {
    case CXType_Void:
        return TYPE_VOID;
    case CXType_Float:
    case CXType_Double:
    case CXType_LongDouble:
        return TYPE_FLOAT;
    case CXType_ConstantArray:
    case CXType_IncompleteArray:
    case CXType_VariableArray:
        return TYPE_ARRAY;
    case CXType_Record:
        return clang.getCursorKind(clang.getTypeDeclaration(type)) == CXCursor_UnionDecl
                   ? TYPE_UNION
                   : TYPE_STRUCT;
    case CXType_FunctionProto:
    case CXType_FunctionNoProto:
        return TYPE_FUNCTION;
    default:
        return type.kind >= CXType_Bool && type.kind <= CXType_Int128 ? TYPE_INTEGER : TYPE_OTHER;
    }
}

static const struct source_type *build_unqualified(struct builder *builder, CXType from)
{
    if (from.kind == CXType_Pointer) {
        return pointer_to(builder, build_type(builder, clang.getPointeeType(from)));
    }
    if (from.kind == CXType_Enum && clang.Type_getSizeOf(from) > 0) {
        return build_type(builder, clang.getEnumDeclIntegerType(clang.getTypeDeclaration(from)));
    }

    void **slot = builder_slot(builder, TABLE_TYPES, from.data[0], 0);

    if (*slot) {
        return *slot;
    }

    struct source_type *type = *slot = ARENA_NEW(builder->arena, struct source_type, 1);
    const char *spelling = libclang_take(builder->arena, clang.getTypeSpelling(from));
    /* libclang crashes when asked for the size of a built-in function. */
    int64_t size = from.kind == CXType_Unexposed ? -1 : clang.Type_getSizeOf(from);
    bool is_nameless = strstr(spelling, "(unnamed") || strstr(spelling, "(anonym") ||
                       (kind_of(from) > TYPE_FLOAT && is_masked_spelling(builder, spelling));

    type->kind = kind_of(from);
    type->unqualified = type;
    type->spelling = is_nameless ? NULL : spelling;
    type->size_bytes = size < 0 || type->kind == TYPE_FUNCTION ? -1 : size;
    type->is_bool = from.kind == CXType_Bool;
    type->is_signed = type->kind == TYPE_INTEGER && from.kind >= CXType_Char_S;
    if (type->kind == TYPE_ARRAY) {
        type->length = clang.getArraySize(from);
        type->target = build_type(builder, clang.getArrayElementType(from));
    } else if (type->kind == TYPE_FUNCTION) {
        type->is_variadic = from.kind == CXType_FunctionProto && clang.isFunctionTypeVariadic(from);
        type->target = build_type(builder, clang.getResultType(from));
    } else if (from.kind == CXType_Record) {
        build_fields(builder, from, type);
    }
    return type;
}

const struct source_type *build_type(struct builder *builder, CXType type)
{
    type = clang.getCanonicalType(type);
    if (type.kind == CXType_Invalid) {
        return build_unqualified(builder, type);
    }
    return qualify(builder, build_unqualified(builder, clang.getUnqualifiedType(type)),
                   clang.isConstQualifiedType(type) * CONST |
                       clang.isVolatileQualifiedType(type) * VOLATILE |
                       clang.isRestrictQualifiedType(type) * RESTRICT);
}

const struct source_field *find_field(struct builder *builder, const struct source_type *record,
                                      const char *name)
{
    for (size_t i = 0; i < record->field_count; i++) {
        const struct source_field *field = &record->fields[i];
        const struct source_field *inner =
            field->name[0] ? NULL : find_field(builder, field->type, name);

        if (strcmp(field->name, name) == 0) {
            return field;
        }
        if (inner) {
            struct source_field *moved = ARENA_NEW(builder->arena, struct source_field, 1);

            *moved = *inner;
            moved->offset_bits += field->offset_bits;
            return moved;
        }
    }
    return NULL;
}

static struct source_symbol *new_symbol(struct builder *builder, CXCursor first)
{
    struct source_symbol *symbol = ARENA_NEW(builder->arena, struct source_symbol, 1);
    enum CXCursorKind kind = clang.getCursorKind(first);
    enum CXLinkageKind linkage = clang.getCursorLinkage(first);
    enum CX_StorageClass storage = clang.Cursor_getStorageClass(first);

    symbol->kind = kind == CXCursor_FunctionDecl ? SYMBOL_FUNCTION
                   : kind == CXCursor_ParmDecl   ? SYMBOL_PARAMETER
                                                 : SYMBOL_VARIABLE;
    symbol->storage = linkage == CXLinkage_External ? STORAGE_EXTERNAL
                      : linkage != CXLinkage_NoLinkage || storage == CX_SC_Static
                          ? STORAGE_STATIC
                          : STORAGE_AUTOMATIC;
    symbol->name = libclang_take(builder->arena, clang.getCursorSpelling(first));
    symbol->index = builder->unit->symbol_count;
    symbol->function = linkage == CXLinkage_NoLinkage ? builder->function_symbol : NULL;
    symbol->has_object_macro = has_macro(builder, TABLE_OBJECT_MACROS, symbol->name);
    symbol->has_function_macro = has_macro(builder, TABLE_FUNCTION_MACROS, symbol->name);
    symbol->is_register = storage == CX_SC_Register;
    symbol->is_thread_local = clang.getCursorTLSKind(first) != CXTLS_None;
    symbol->is_system = clang.Location_isInSystemHeader(clang.getCursorLocation(first)) ||
                        strncmp(symbol->name, "__builtin_", strlen("__builtin_")) == 0;
    ARENA_APPEND(builder->arena, builder->symbols, builder->unit->symbol_count, symbol);
    return symbol;
}

struct source_symbol *build_symbol(struct builder *builder, CXCursor declaration)
{
    CXCursor first = clang.getCanonicalCursor(declaration);
    void **slot = builder_slot(builder, TABLE_SYMBOLS, first.data[0], 0);
    void **seen = builder_slot(builder, TABLE_SYMBOLS, declaration.data[0], 1);

    if (!*slot) {
        *slot = new_symbol(builder, first);
    }

    struct source_symbol *symbol = *slot;

    if (*seen) {
        return symbol;
    }
    *seen = symbol;

    /* A later declaration may know more. */
    if (!symbol->type || symbol->type->size_bytes < 0) {
        symbol->declared_type = build_type(builder, clang.getCursorType(declaration));
        symbol->type = symbol->kind == SYMBOL_PARAMETER ? decay(builder, symbol->declared_type)
                                                        : symbol->declared_type;
    }
    symbol->is_inline |= clang.Cursor_isFunctionInlined(declaration) != 0;
    symbol->is_system |= clang.Location_isInSystemHeader(clang.getCursorLocation(declaration)) != 0;
    if (clang.Cursor_hasAttrs(declaration)) {
        symbol->attributes =
            arena_format(builder->arena, "%s %s", libclang_print(builder->scratch, first, false),
                         libclang_print(builder->scratch, declaration, false));
    }
    return symbol;
}
