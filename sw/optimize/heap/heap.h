/* The `heap` pass: hot heap objects in segments of their own, and with them in the direct ways, hot
 * globals and the top of the stack. */
#ifndef SW_OPTIMIZE_HEAP_HEAP_H
#define SW_OPTIMIZE_HEAP_HEAP_H

#include "sw/optimize/pass.h"

void heap_propose(struct optimizer *optimizer);

#endif
