/* Whether a variable's value matters at the start and at the end of a statement. Answers that are
 * not certain lean towards "it matters". Only uses by name are seen. */
#ifndef SW_OPTIMIZE_MEMO_FLOW_H
#define SW_OPTIMIZE_MEMO_FLOW_H

#include "sw/source/source.h"

struct flow {
    bool reads; /* some path reads the value that the variable had before */
    bool kills; /* every path that reaches the end has replaced that value */
    bool jumps; /* some path leaves by break or continue with that value */
};

/* The node may be NULL, and must hold no label. */
struct flow flow_of(const struct source_node *node, const struct source_symbol *variable);

bool is_live_after(const struct source_node *statement, const struct source_symbol *variable);

#endif
