/* The tree's names for libclang's kinds and operators. */
#include "sw/source/builder.h"

static const enum source_operator binary_operators[] = {
    [CXBinaryOperator_Mul] = OP_MULTIPLY,
    [CXBinaryOperator_Div] = OP_DIVIDE,
    [CXBinaryOperator_Rem] = OP_REMAINDER,
    [CXBinaryOperator_Add] = OP_ADD,
    [CXBinaryOperator_Sub] = OP_SUBTRACT,
    [CXBinaryOperator_Shl] = OP_SHIFT_LEFT,
    [CXBinaryOperator_Shr] = OP_SHIFT_RIGHT,
    [CXBinaryOperator_LT] = OP_LESS,
    [CXBinaryOperator_GT] = OP_GREATER,
    [CXBinaryOperator_LE] = OP_LESS_EQUAL,
    [CXBinaryOperator_GE] = OP_GREATER_EQUAL,
    [CXBinaryOperator_EQ] = OP_EQUAL,
    [CXBinaryOperator_NE] = OP_NOT_EQUAL,
    [CXBinaryOperator_And] = OP_BIT_AND,
    [CXBinaryOperator_Xor] = OP_BIT_XOR,
    [CXBinaryOperator_Or] = OP_BIT_OR,
    [CXBinaryOperator_LAnd] = OP_AND,
    [CXBinaryOperator_LOr] = OP_OR,
    [CXBinaryOperator_MulAssign] = OP_MULTIPLY,
    [CXBinaryOperator_DivAssign] = OP_DIVIDE,
    [CXBinaryOperator_RemAssign] = OP_REMAINDER,
    [CXBinaryOperator_AddAssign] = OP_ADD,
    [CXBinaryOperator_SubAssign] = OP_SUBTRACT,
    [CXBinaryOperator_ShlAssign] = OP_SHIFT_LEFT,
    [CXBinaryOperator_ShrAssign] = OP_SHIFT_RIGHT,
    [CXBinaryOperator_AndAssign] = OP_BIT_AND,
    [CXBinaryOperator_XorAssign] = OP_BIT_XOR,
    [CXBinaryOperator_OrAssign] = OP_BIT_OR,
    [CXBinaryOperator_Comma] = OP_COMMA,
};

static const enum source_operator unary_operators[] = {
    [CXUnaryOperator_PostInc] = OP_POST_INCREMENT,
    [CXUnaryOperator_PostDec] = OP_POST_DECREMENT,
    [CXUnaryOperator_PreInc] = OP_PRE_INCREMENT,
    [CXUnaryOperator_PreDec] = OP_PRE_DECREMENT,
    [CXUnaryOperator_AddrOf] = OP_ADDRESS,
    [CXUnaryOperator_Deref] = OP_DEREFERENCE,
    [CXUnaryOperator_Plus] = OP_PLUS,
    [CXUnaryOperator_Minus] = OP_NEGATE,
    [CXUnaryOperator_Not] = OP_COMPLEMENT,
    [CXUnaryOperator_LNot] = OP_NOT,
    [CXUnaryOperator_Coawait] = OP_NONE,
};

enum source_node_kind build_kind(enum CXCursorKind kind)
{
    static const struct {
        enum CXCursorKind cursor;
        enum source_node_kind node;
    } kinds[] = {
        {CXCursor_DeclRefExpr, NODE_NAME},
        {CXCursor_IntegerLiteral, NODE_LITERAL},
        {CXCursor_BinaryOperator, NODE_BINARY},
        {CXCursor_ParenExpr, NODE_UNARY},
        {CXCursor_UnaryOperator, NODE_UNARY},
        {CXCursor_CompoundAssignOperator, NODE_ASSIGN},
        {CXCursor_FloatingLiteral, NODE_LITERAL},
        {CXCursor_CharacterLiteral, NODE_LITERAL},
        {CXCursor_StringLiteral, NODE_STRING},
        {CXCursor_ConditionalOperator, NODE_CONDITIONAL},
        {CXCursor_CStyleCastExpr, NODE_CAST},
        {CXCursor_ArraySubscriptExpr, NODE_INDEX},
        {CXCursor_MemberRefExpr, NODE_MEMBER},
        {CXCursor_CallExpr, NODE_CALL},
        {CXCursor_UnaryExpr, NODE_SIZEOF},
        {CXCursor_InitListExpr, NODE_LIST},
        {CXCursor_CompoundLiteralExpr, NODE_COMPOUND},
        {CXCursor_StmtExpr, NODE_STATEMENTS},
        {CXCursor_FunctionDecl, NODE_FUNCTION},
        {CXCursor_VarDecl, NODE_VARIABLE},
        {CXCursor_ParmDecl, NODE_VARIABLE},
        {CXCursor_CompoundStmt, NODE_BLOCK},
        {CXCursor_DeclStmt, NODE_DECLARATION},
        {CXCursor_NullStmt, NODE_EMPTY},
        {CXCursor_IfStmt, NODE_IF},
        {CXCursor_ForStmt, NODE_FOR},
        {CXCursor_WhileStmt, NODE_WHILE},
        {CXCursor_DoStmt, NODE_DO},
        {CXCursor_SwitchStmt, NODE_SWITCH},
        {CXCursor_CaseStmt, NODE_CASE},
        {CXCursor_DefaultStmt, NODE_DEFAULT},
        {CXCursor_LabelStmt, NODE_LABEL},
        {CXCursor_GotoStmt, NODE_GOTO},
        {CXCursor_IndirectGotoStmt, NODE_GOTO},
        {CXCursor_BreakStmt, NODE_BREAK},
        {CXCursor_ContinueStmt, NODE_CONTINUE},
        {CXCursor_ReturnStmt, NODE_RETURN},
        {CXCursor_GCCAsmStmt, NODE_ASM},
    };

    for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++) {
        if (kinds[i].cursor == kind) {
            return kinds[i].node;
        }
    }
    return NODE_OTHER;
}

void build_operator(CXCursor cursor, struct draft *draft)
{
    struct source_node *node = &draft->node;

    if (node->kind == NODE_UNARY) {
        enum CXUnaryOperatorKind kind = clang.getCursorUnaryOperatorKind(cursor);

        node->op = unary_operators[kind];
        draft->is_postfix = node->op == OP_POST_INCREMENT || node->op == OP_POST_DECREMENT;
        if (kind == CXUnaryOperator_Real || kind == CXUnaryOperator_Imag) {
            node->kind = NODE_OTHER;
        }
    } else {
        enum CXBinaryOperatorKind kind = clang.getCursorBinaryOperatorKind(cursor);

        node->op = binary_operators[kind];
        node->kind = kind == CXBinaryOperator_Assign ? NODE_ASSIGN : node->kind;
    }
}
