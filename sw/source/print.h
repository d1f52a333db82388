/* Turns a part of the tree back into C, with some of its nodes replaced. This reaches into macros:
 * the original text is kept where it is exact, and the rest is written out in expanded form. */
#ifndef SW_SOURCE_PRINT_H
#define SW_SOURCE_PRINT_H

#include "sw/source/tree.h"

/* Returns the text that stands for the node, which the printer frees, or NULL to keep the node.
 * It may be asked about a node more than once. The text must bind as tightly as a postfix
 * expression does. */
typedef char *source_replacer(const struct source_node *node, void *context);

/* The caller frees the text. `replace` may be NULL. Returns NULL if a macro hides something that
 * cannot be written out, such as asm or a type with no name. */
char *source_print(const struct source_node *node, source_replacer *replace, void *context);

/* "double x", "int (*x)[4]" and so on, for the caller to free. NULL if the type has no name. */
char *source_print_declaration(const struct source_type *type, const char *name);

const char *source_operator_text(enum source_operator op);

#endif
