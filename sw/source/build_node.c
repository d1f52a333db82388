/* Statements and expressions. */
#include <ctype.h>
#include <string.h>

#include "sw/source/builder.h"

static void add_child(struct builder *builder, struct draft *parent, struct draft *child)
{
    ARENA_APPEND(builder->arena, parent->children, parent->node.child_count, child);
    parent->node.children = (const struct source_node *const *)parent->children;
}

static struct draft *build_statement(struct builder *builder, CXCursor cursor)
{
    struct draft *inner = build_node(builder, cursor);

    if (!inner->node.type) {
        return inner;
    }

    struct draft *statement = ARENA_NEW(builder->arena, struct draft, 1);

    statement->node.kind = NODE_EXPRESSION;
    build_range(builder, cursor, statement);
    add_child(builder, statement, inner);
    complete_range(builder, statement);
    return statement;
}

/* Past one token of printed C, or only one character of it unless it is a word or a literal. */
static const char *skip_token(const char *text)
{
    const char *at = text + 1;

    if (*text == '"' || *text == '\'') {
        while (*at && *at != *text) {
            at += at[0] == '\\' && at[1] ? 2 : 1;
        }
        return at + (*at != '\0');
    }
    while ((isalnum((unsigned char)*text) || *text == '_') &&
           (isalnum((unsigned char)*at) || *at == '_')) {
        at++;
    }
    return at;
}

/* libclang leaves out the absent parts of a `for`. Its printer shows which they are. */
static void find_loop_parts(struct builder *builder, size_t count, bool present[FOR_BODY])
{
    const char *text = builder->expanded;
    const char *last = "";

    if (!text) {
        text = libclang_print(builder->scratch, builder->function, true);
    }
    for (; *text && builder->unread_loops; text = skip_token(text)) {
        builder->unread_loops -= strncmp(text, "for (", strlen("for (")) == 0;
    }
    builder->expanded = text;
    text += strspn(text, " ");
    present[FOR_START] = text[0] && text[1] != ';';
    for (int depth = 0; *text; text = skip_token(text)) {
        depth += (*text == '(') - (*text == ')');
        if (depth == 0) {
            break;
        }
        last = *text == ' ' ? last : text;
    }
    present[FOR_STEP] = *last != ';';
    present[FOR_CONDITION] = count > (size_t)present[FOR_START] + present[FOR_STEP];
}

static void build_for(struct builder *builder, struct draft *draft, struct cursors parts)
{
    size_t count = parts.count - 1, next = 0;
    bool present[FOR_BODY] = {count > 0, count > 0, count > 0};

    builder->unread_loops++;
    if (count > 0 && count < FOR_BODY) {
        find_loop_parts(builder, count, present);
    }
    for (int part = 0; part < FOR_BODY; part++) {
        add_child(builder, draft,
                  present[part] && next < count ? build_node(builder, parts.items[next++]) : NULL);
    }
    add_child(builder, draft, build_statement(builder, parts.items[count]));
}

static bool has_variable_length(const struct source_type *type)
{
    return type && ((type->kind == TYPE_ARRAY && type->length < 0) ||
                    (type->kind != TYPE_FUNCTION && has_variable_length(type->target)));
}

static void build_variable(struct builder *builder, CXCursor cursor, struct draft *draft,
                           struct cursors parts)
{
    struct source_symbol *symbol = build_symbol(builder, cursor);
    bool has_value = !clang.Cursor_isNull(clang.Cursor_getVarDeclInitializer(cursor));

    draft->node.symbol = symbol;
    note_name(builder, cursor, symbol->name);
    if (has_value ||
        (!symbol->definition && clang.Cursor_getStorageClass(cursor) != CX_SC_Extern)) {
        symbol->definition = &draft->node;
    }
    has_value = has_value && parts.count > 0;
    add_child(builder, draft, has_value ? build_node(builder, parts.items[--parts.count]) : NULL);
    for (size_t i = 0; i < parts.count && has_variable_length(symbol->declared_type); i++) {
        add_child(builder, draft, build_node(builder, parts.items[i]));
    }
}

static void build_function(struct builder *builder, CXCursor cursor, struct draft *draft)
{
    struct source_symbol *symbol = build_symbol(builder, cursor);
    struct cursors parts = libclang_children(builder->scratch, cursor);

    draft->node.symbol = builder->function_symbol = symbol;
    symbol->definition = &draft->node;
    builder->function = cursor;
    builder->expanded = NULL;
    builder->unread_loops = 0;
    for (size_t i = 0; i < parts.count; i++) {
        CXCursor part = parts.items[i];
        enum CXCursorKind kind = clang.getCursorKind(part);

        /* The parameters of a returned function pointer are children too. */
        if (kind == CXCursor_CompoundStmt ||
            (kind == CXCursor_ParmDecl &&
             clang.equalCursors(clang.getCursorSemanticParent(part), cursor))) {
            add_child(builder, draft, build_node(builder, part));
        }
    }
    builder->function_symbol = NULL;
}

static bool is_statement_part(enum source_node_kind kind, size_t index, size_t count)
{
    switch (kind) {
    case NODE_BLOCK:
        return true;
    case NODE_IF:
        return index > 0;
    case NODE_DO:
        return index == 0;
    default:
        return kind >= NODE_WHILE && kind <= NODE_LABEL && index == count - 1;
    }
}

static void build_parts(struct builder *builder, struct draft *draft, struct cursors parts)
{
    enum source_node_kind kind = draft->node.kind;
    bool only_last = kind == NODE_CAST || kind == NODE_COMPOUND;
    size_t least = kind == NODE_IF ? 3 : kind == NODE_RETURN || kind == NODE_GOTO;

    for (size_t i = only_last ? parts.count - 1 : 0; i < parts.count; i++) {
        add_child(builder, draft,
                  is_statement_part(kind, i, parts.count) ? build_statement(builder, parts.items[i])
                                                          : build_node(builder, parts.items[i]));
    }
    while (draft->node.child_count < least) {
        add_child(builder, draft, NULL);
    }
}

/* Only where the operands are constant: libclang's evaluator ignores side effects. */
static void evaluate(CXCursor cursor, struct source_node *node)
{
    bool possible = node->type->kind == TYPE_INTEGER || node->type->kind == TYPE_FLOAT;

    possible &= node->kind != NODE_NAME || node->type->is_const;
    for (size_t i = 0; i < node->child_count; i++) {
        possible &= node->children[i]->is_constant;
    }

    CXEvalResult result = possible ? clang.Cursor_Evaluate(cursor) : NULL;

    if (!result) {
        return;
    }
    if (clang.EvalResult_getKind(result) == CXEval_Int) {
        node->is_constant = true;
        node->integer = clang.EvalResult_getAsLongLong(result);
        if (!node->type->is_signed && node->type->size_bytes < 8) {
            node->integer &= ((int64_t)1 << 8 * node->type->size_bytes) - 1;
        }
    } else if (clang.EvalResult_getKind(result) == CXEval_Float) {
        node->is_constant = true;
        node->real = clang.EvalResult_getAsDouble(result);
    }
    clang.EvalResult_dispose(result);
}

static bool may_be_array(const struct source_node *node)
{
    switch (node->kind) {
    case NODE_NAME:
        return node->symbol->kind != SYMBOL_PARAMETER;
    case NODE_UNARY:
        return node->op == OP_DEREFERENCE ||
               (node->op == OP_NONE && node->children[0]->type->kind != TYPE_POINTER);
    case NODE_BINARY:
    case NODE_ASSIGN:
    case NODE_CONDITIONAL:
    case NODE_CAST:
        return false;
    default:
        return true;
    }
}

/* Returns the node that stands for the expression. */
static struct draft *finish_expression(struct builder *builder, CXCursor cursor,
                                       struct draft *draft)
{
    struct source_node *node = &draft->node;

    if (node->kind == NODE_NAME) {
        CXCursor declaration = clang.getCursorReferenced(cursor);

        if (clang.getCursorKind(declaration) == CXCursor_EnumConstantDecl) {
            node->kind = NODE_LITERAL;
        } else {
            node->symbol = build_symbol(builder, declaration);
            note_name(builder, cursor, node->symbol->name);
        }
    } else if (node->kind == NODE_STRING) {
        node->name = libclang_take(builder->arena, clang.getCursorSpelling(cursor));
    } else if (node->kind == NODE_MEMBER) {
        const struct source_type *base = node->children[0]->type;

        node->name = libclang_take(builder->arena, clang.getCursorSpelling(cursor));
        note_name(builder, cursor, node->name);
        node->is_arrow = base->kind == TYPE_POINTER || base->kind == TYPE_ARRAY;
        node->field = find_field(builder, node->is_arrow ? base->target : base, node->name);
        node->kind = node->field ? NODE_MEMBER : NODE_OTHER;
    } else if (node->kind == NODE_UNARY || node->kind == NODE_BINARY || node->kind == NODE_ASSIGN) {
        build_operator(cursor, draft);
    }
    node->type = build_type(builder, clang.getCursorType(cursor));
    if (node->kind == NODE_NAME && node->symbol->kind == SYMBOL_FUNCTION) {
        node->type = node->symbol->type; /* libclang has none for a built-in one */
    }
    node->type = may_be_array(node) ? node->type : decay(builder, node->type);
    if (node->is_implicit && node->children[0] &&
        (node->children[0]->type->kind == TYPE_FUNCTION ||
         decay(builder, node->children[0]->type)->unqualified == node->type->unqualified)) {
        return draft->children[0];
    }
    if (!node->is_constant) {
        evaluate(cursor, node);
    }
    return draft;
}

/* The statements and expressions among the children, and a declaration's declarators. */
static struct cursors parts_of(struct builder *builder, CXCursor cursor, struct source_node *node)
{
    struct cursors children = libclang_children(builder->scratch, cursor);
    size_t kept = 0;

    for (size_t i = 0; i < children.count; i++) {
        enum CXCursorKind kind = clang.getCursorKind(children.items[i]);

        if (clang.isExpression(kind) || clang.isStatement(kind) || node->kind == NODE_DECLARATION) {
            children.items[kept++] = children.items[i];
        } else if (kind == CXCursor_LabelRef) {
            node->name = libclang_take(builder->arena, clang.getCursorSpelling(children.items[i]));
        }
    }
    children.count = kept;
    return children;
}

static struct draft *build_contents(struct builder *builder, CXCursor cursor, struct draft *draft)
{
    struct source_node *node = &draft->node;
    enum CXCursorKind kind = clang.getCursorKind(cursor);

    node->kind = build_kind(kind);
    if (node->kind == NODE_FUNCTION && !builder->function_symbol) {
        build_function(builder, cursor, draft);
        return draft;
    }

    struct cursors parts = parts_of(builder, cursor, node);

    if (kind == CXCursor_UnexposedStmt && parts.count == 1) { /* it carries attributes */
        return build_node(builder, parts.items[0]);
    }
    if (kind == CXCursor_UnexposedExpr && parts.count == 1 &&
        clang.equalRanges(clang.getCursorExtent(cursor), clang.getCursorExtent(parts.items[0]))) {
        node->kind = NODE_CAST;
        node->is_implicit = true;
    }
    if (node->kind == NODE_SIZEOF) {
        node->type = build_type(builder, clang.getCursorType(cursor));
        evaluate(cursor, node);
    } else if (node->kind == NODE_LABEL) {
        node->name = libclang_take(builder->arena, clang.getCursorSpelling(cursor));
    }
    if (node->kind == NODE_FUNCTION) { /* a prototype in a block */
        node->kind = NODE_OTHER;
    } else if (node->kind == NODE_FOR) {
        build_for(builder, draft, parts);
    } else if (node->kind == NODE_VARIABLE) {
        build_variable(builder, cursor, draft, parts);
    } else if (!node->is_constant) {
        build_parts(builder, draft, parts);
    }
    return clang.isExpression(kind) ? finish_expression(builder, cursor, draft) : draft;
}

struct draft *build_node(struct builder *builder, CXCursor cursor)
{
    struct draft *draft = ARENA_NEW(builder->arena, struct draft, 1);

    build_range(builder, cursor, draft);
    if (builder->depth == DEEPEST_TREE) {
        draft->node.kind = NODE_OTHER;
        draft->node.type = build_type(builder, clang.getCursorType(cursor));
        builder->too_deep = draft;
        return draft;
    }
    builder->depth++;

    struct draft *built = build_contents(builder, cursor, draft);

    builder->depth--;
    if (built == draft) {
        complete_range(builder, draft);
    }
    return built;
}
