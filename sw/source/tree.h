/* A translation unit as a plain tree. Everything in it lives as long as its source_unit.
 *
 * The tree is that of the preprocessed program, with these simplifications:
 * - Parentheses have no node. They are part of the range of what they enclose.
 * - Reading an lvalue has no node, nor has the decay of an array or a function. Other implicit
 *   conversions are casts with `is_implicit`.
 * - Typedefs are resolved, and an enumerator is a NODE_LITERAL. */
#ifndef SW_SOURCE_TREE_H
#define SW_SOURCE_TREE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum source_type_kind {
    TYPE_VOID,
    TYPE_INTEGER, /* characters, _Bool and enums too */
    TYPE_FLOAT,
    TYPE_POINTER,
    TYPE_ARRAY,
    TYPE_STRUCT,
    TYPE_UNION,
    TYPE_FUNCTION,
    TYPE_OTHER /* complex, vector and _Atomic */
};

struct source_field {
    const char *name; /* "" for an anonymous member */
    const struct source_type *type;
    int64_t offset_bits;
    int bit_width; /* 0 unless it is a bit-field */
};

struct source_type {
    enum source_type_kind kind;
    const char *spelling; /* as in a cast, with qualifiers; NULL if the type has no name */
    const struct source_type *unqualified; /* equal types have the same pointer here */
    int64_t size_bytes;                    /* -1 if incomplete or of variable length */
    bool is_signed, is_bool;
    bool is_const, is_volatile, is_restrict; /* an array has those of its elements */
    const struct source_type *target;        /* what is pointed to, the element, or the result */
    int64_t length;                          /* of an array; -1 if unknown or variable */
    bool is_variadic;
    const struct source_field *fields;
    size_t field_count;
};

struct source_file {
    const char *path;
    const char *text; /* ends with a NUL */
    size_t size;
    bool is_main;   /* the file that was parsed, not one that it includes */
    bool is_system; /* a header of the compiler, the C library or the firmware */
};

/* The bytes [begin, end) of a file. An end that lies in a macro is moved outward, to the edge of
 * the macro's use. A statement includes its semicolon. */
struct source_range {
    const struct source_file *file;
    size_t begin, end;
    unsigned line, column, end_line; /* from 1; #line is ignored */
    /* The text expands to this node and nothing else, so it can be copied, wrapped or replaced.
     * `N` and `MAX(a, b)` are exact as wholes, but the `a` in the latter is not. A pass that edits
     * only the main file must also check file->is_main. */
    bool is_exact;
};

enum source_symbol_kind {
    SYMBOL_VARIABLE,
    SYMBOL_PARAMETER,
    SYMBOL_FUNCTION
};

enum source_storage {
    STORAGE_AUTOMATIC,
    STORAGE_STATIC,  /* at file scope, or in a function */
    STORAGE_EXTERNAL /* the same object as that of this name in other units */
};

/* One for all the declarations of a variable or function in a unit. */
struct source_symbol {
    enum source_symbol_kind kind;
    enum source_storage storage;
    const char *name;
    size_t index;                            /* in the unit's `symbols` */
    const struct source_type *type;          /* a pointer, for an array parameter */
    const struct source_type *declared_type; /* an array, for an array parameter */
    /* Its NODE_FUNCTION or NODE_VARIABLE; NULL if this unit does not define it. */
    const struct source_node *definition;
    const struct source_symbol *function; /* of a parameter or local; NULL at file scope */
    const char *attributes;               /* its declaration as text if it has any, or NULL */
    bool is_register, is_thread_local, is_inline;
    bool has_object_macro, has_function_macro; /* of its name, somewhere in the user's files */
    bool is_system;                            /* first declared in a system header, or built in */
    /* In this unit. Both cover its members and elements, but not what it points to. An array that
     * decays other than to be indexed, and a function that is named other than to be called, have
     * their address taken. An operand of asm counts as both. Initializing is not assigning. */
    bool is_address_taken, is_assigned;
};

/* The comments give the children. One in brackets may be NULL. */
enum source_node_kind {
    NODE_FUNCTION, /* each parameter's NODE_VARIABLE, then the body; `symbol` */
    NODE_VARIABLE, /* [initializer], then the expressions in its type; `symbol` */

    NODE_BLOCK,       /* statements */
    NODE_DECLARATION, /* NODE_VARIABLEs; a NODE_OTHER for a type or a prototype */
    NODE_EXPRESSION,  /* the expression of a statement */
    NODE_EMPTY,       /* a lone semicolon */
    NODE_IF,          /* condition, statement, [else] */
    NODE_FOR,         /* [NODE_DECLARATION or expression], [condition], [step], body */
    NODE_WHILE,       /* condition, body */
    NODE_DO,          /* body, condition */
    NODE_SWITCH,      /* value, body */
    NODE_CASE,        /* value, the last value if it is a range, statement */
    NODE_DEFAULT,     /* statement */
    NODE_LABEL,       /* statement; `name` */
    NODE_GOTO,        /* [the address, if computed]; `name` otherwise */
    NODE_BREAK,       /* none */
    NODE_CONTINUE,    /* none */
    NODE_RETURN,      /* [value] */
    NODE_ASM,         /* operands */

    NODE_LITERAL,     /* a number, character or enumerator */
    NODE_STRING,      /* `name` is the literal, with its quotes */
    NODE_NAME,        /* `symbol` */
    NODE_UNARY,       /* operand; `op` */
    NODE_BINARY,      /* left, right; `op` */
    NODE_ASSIGN,      /* target, value; `op` is OP_NONE for =, OP_ADD for += and so on */
    NODE_CONDITIONAL, /* condition, then, else */
    NODE_CAST,        /* operand; `is_implicit` */
    NODE_INDEX,       /* array or pointer, index: in this order even for `i[a]` */
    NODE_MEMBER,      /* struct or pointer; `name`, `field`, `is_arrow` */
    NODE_CALL,        /* function, arguments; `symbol` if the call is direct */
    NODE_SIZEOF,      /* _Alignof too. None if it is constant: the operand is not evaluated */
    NODE_LIST,        /* the items of an initializer in braces */
    NODE_COMPOUND,    /* a compound literal's NODE_LIST */
    NODE_STATEMENTS,  /* the NODE_BLOCK of ({ ... }) */
    /* va_arg, _Generic, designators, atomics, `a ?: b` and the like, with whatever expressions
     * they hold. Unless it is constant, assume that it does anything. */
    NODE_OTHER
};

enum source_operator {
    OP_NONE,
    OP_ADD,
    OP_SUBTRACT,
    OP_MULTIPLY,
    OP_DIVIDE,
    OP_REMAINDER,
    OP_SHIFT_LEFT,
    OP_SHIFT_RIGHT,
    OP_BIT_AND,
    OP_BIT_OR,
    OP_BIT_XOR,
    OP_LESS,
    OP_LESS_EQUAL,
    OP_GREATER,
    OP_GREATER_EQUAL,
    OP_EQUAL,
    OP_NOT_EQUAL,
    OP_AND,
    OP_OR,
    OP_COMMA,

    OP_PLUS,
    OP_NEGATE,
    OP_COMPLEMENT,
    OP_NOT,
    OP_ADDRESS,
    OP_DEREFERENCE,
    OP_PRE_INCREMENT,
    OP_PRE_DECREMENT,
    OP_POST_INCREMENT,
    OP_POST_DECREMENT
};

enum {
    FOR_START,
    FOR_CONDITION,
    FOR_STEP,
    FOR_BODY
};

struct source_node {
    enum source_node_kind kind;
    enum source_operator op;
    size_t index; /* in preorder over the unit, below its `node_count` */
    struct source_range range;
    const struct source_node *parent; /* NULL at file scope */
    const struct source_node *const *children;
    size_t child_count;

    const struct source_type *type; /* of an expression; NULL for a statement */
    const struct source_symbol *symbol;
    const struct source_field *field;
    const char *name;
    bool is_implicit, is_arrow;
    bool is_constant; /* an arithmetic constant: `integer` or `real`, by its type */
    int64_t integer;
    double real;
};

struct source_unit {
    const struct source_file *file;
    /* Every NODE_FUNCTION and every NODE_VARIABLE at file scope that is a definition, those of
     * headers included, in order. */
    const struct source_node *const *definitions;
    size_t definition_count;
    const struct source_symbol *const *symbols; /* all that are defined or used */
    size_t symbol_count;
    size_t node_count;
    bool includes_itself; /* then one text stands for several functions */
    bool has_counter;     /* it or a header of the user's names __COUNTER__ */
    bool has_namesake;    /* a file beside it has the name of a header that was found elsewhere */
    const char **early_macros; /* of -D and -include, without the names that start with _ */
    size_t early_macro_count;
    const char *redefined_keyword; /* one that written-out code needs, or NULL */
    struct arena *arena;
};

#endif
