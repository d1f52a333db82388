/* The C front end: reads a file as `spmkit cc` would compile it. libclang is loaded by the first
 * source_parser_create, so commands that read no source do not pay for it. */
#ifndef SW_SOURCE_SOURCE_H
#define SW_SOURCE_SOURCE_H

#include "sw/source/tree.h"

struct source_error {
    char message[1024]; /* starts with "file:line: " where there is a place */
};

struct source_parser;

/* `options` are those of `spmkit cc`, without files and -o. The headers and predefined macros are
 * the ones that gcc has with them. NULL on an error. */
struct source_parser *source_parser_create(const char *const *options, size_t option_count,
                                           struct source_error *error);
void source_parser_destroy(struct source_parser *parser);

/* NULL on an error. The unit may outlive the parser. Threads may share a parser. */
struct source_unit *source_parse(const struct source_parser *parser, const char *path,
                                 struct source_error *error);
void source_unit_destroy(struct source_unit *unit);

/* The NODE_FUNCTION of this name, or NULL. */
const struct source_node *source_find_function(const struct source_unit *unit, const char *name);

/* Of a function, a loop or a switch. */
const struct source_node *source_body(const struct source_node *node);

/* The node after this one in preorder, or NULL at the end of `root`. source_skip passes over the
 * node's own descendants. */
const struct source_node *source_next(const struct source_node *node,
                                      const struct source_node *root);
const struct source_node *source_skip(const struct source_node *node,
                                      const struct source_node *root);

/* Declares `node`, and visits `root` and all below it. */
#define SOURCE_FOR_EACH(node, root)                                                                \
    for (const struct source_node *(node) = (root); node; (node) = source_next(node, (root)))

/* Whether `node` is `root` or lies below it. */
bool source_contains(const struct source_node *root, const struct source_node *node);

/* The closest ancestor of this kind, or NULL. */
const struct source_node *source_enclosing(const struct source_node *node,
                                           enum source_node_kind kind);

bool source_is_loop(const struct source_node *node);

/* The loop or switch that a break or continue belongs to. */
const struct source_node *source_jump_target(const struct source_node *jump);

/* The expression below any implicit casts. */
const struct source_node *source_strip(const struct source_node *node);

/* The variable or function that an expression merely names, or NULL. */
const struct source_symbol *source_named(const struct source_node *node);

/* Whether two expressions have the same structure, symbols and constants. */
bool source_equal(const struct source_node *a, const struct source_node *b);

/* What the surroundings do with an lvalue, as a set. It is empty if only a part is used, as with
 * the `s` of `s.x` or the row `a[i]` of `a[i][j]`: the use is then the larger expression's. */
enum source_use {
    USE_READ = 1,
    USE_WRITE = 2,
    USE_ADDRESS = 4
};
unsigned source_use_of(const struct source_node *lvalue);

/* Likewise, but the use of a part counts as a use of the whole. */
unsigned source_use_of_whole(const struct source_node *lvalue);

/* Whether something under `root` assigns to the variable or a part of it by name, or declares
 * it. Writes through pointers and by called functions are not seen. */
bool source_assigns(const struct source_node *root, const struct source_symbol *symbol);

/* Such as "weak", "cleanup" or "section". */
bool source_has_attribute(const struct source_symbol *symbol, const char *name);

/* Nothing may come between a loop and a pragma such as `GCC unroll`, or a macro that may hold one.
 * This is the offset before those, or else the loop's own. */
size_t source_begin_with_pragmas(const struct source_node *loop);

/* Whether its preprocessor lines do the same in a second copy. */
bool source_can_be_copied(const struct source_node *node);

/* Whether it may be another name for an object: by an attribute, or an asm label. */
bool source_is_alias(const struct source_symbol *symbol);

#endif
