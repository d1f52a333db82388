/* The `memo` pass: puts loops, pure calls and costly pure expressions behind memo checks. */
#ifndef SW_OPTIMIZE_MEMO_MEMO_H
#define SW_OPTIMIZE_MEMO_MEMO_H

#include "sw/optimize/pass.h"

void memo_propose(struct optimizer *optimizer);

/* Builds the program with markers around its loops, for `spmkit profile`. As optimizer_build. */
const char *memo_build_marked(struct optimizer *optimizer, spmkit_error *error);

#endif
