/* Builds the program with a plan applied. Each distinct source text is compiled once. */
#ifndef SW_OPTIMIZE_BUILDER_H
#define SW_OPTIMIZE_BUILDER_H

#include "sw/optimize/invocation.h"
#include "sw/optimize/plan.h"

struct builder;

/* `units` has an entry for each C input, in order. All three must outlive the builder. */
struct builder *builder_create(const struct invocation *invocation, const struct unit *units,
                               const struct subject *subject);
void builder_destroy(struct builder *builder);

/* Returns the ELF's path, for builder_discard(), or NULL. Adds the tools' messages, with warnings
 * only for the unchanged program. Any thread may call it. */
char *builder_build(struct builder *builder, const struct plan *plan, struct text *messages);
void builder_discard(char *elf);

/* The line of the tools' messages that names a failure's cause. The caller frees it. */
char *builder_cause(const struct text *messages);

/* Where the file's own `#include "..."` looks first. The caller frees it. */
char *folder_of(const char *path);

#endif
