/* A temporary folder in which `spmkit cc` runs. It is removed when the process ends. Any thread may
 * call these functions, and the caller frees the paths that they return. */
#ifndef SW_OPTIMIZE_WORKSHOP_H
#define SW_OPTIMIZE_WORKSHOP_H

#include "sw/optimize/text.h"

/* A new, empty folder. */
char *workshop_folder(void);

char *workshop_write(const char *folder, const char *name, const struct text *text);
void workshop_remove(const char *folder);

/* Runs `spmkit cc` with these arguments, and adds what it prints to `messages`. */
bool workshop_cc(const struct strings *arguments, struct text *messages);

#endif
