/* Which functions must not get a larger stack frame: training does not show how deep a recursion
 * will go on another input. */
#ifndef SW_OPTIMIZE_RECURSION_H
#define SW_OPTIMIZE_RECURSION_H

#include "sw/optimize/pass.h"
#include "sw/source/arena.h"

struct recursions;

/* The result lives in the arena. */
struct recursions *recursions_find(struct optimizer *optimizer, struct arena *arena);

/* NULL unless the code lies in a function that may recurse, or that the compiler may inline into
 * one. Otherwise a clause for a remark. */
const char *recursion_obstacle(const struct recursions *recursions, const struct source_node *code);

/* Whether a function of a recursion may have a larger frame in the second program. */
bool recursions_grow(const struct recursions *recursions, const char *elf, const char *changed_elf);

#endif
