/* The host's memory behind off-chip memory: all 4 GiB, zero, with a page only once it is touched.
 */
#ifndef HARNESS_MEMORY_BACKING_H
#define HARNESS_MEMORY_BACKING_H

#include "spmkit.h"

uint8_t *backing_create(spmkit_error *error);

/* Takes NULL too. */
void backing_destroy(uint8_t *memory);

#endif
