/* The `tile` pass: affine nests work on copies in the direct ways, which the DMA keeps moving. */
#ifndef SW_OPTIMIZE_TILE_TILE_H
#define SW_OPTIMIZE_TILE_TILE_H

#include "sw/optimize/pass.h"

void tile_propose(struct optimizer *optimizer);

#endif
