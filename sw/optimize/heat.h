/* Where a program's data accesses and stalls are, by source line. */
#ifndef SW_OPTIMIZE_HEAT_H
#define SW_OPTIMIZE_HEAT_H

#include "sw/optimize/pass.h"

struct heat_map;

struct heat_map *heat_map_create(void);
void heat_map_destroy(struct heat_map *map);

/* A trial's `prepare`, with the map as its context. A map watches one run at a time. */
bool heat_map_watch(void *context, spmkit *simulation, spmkit_error *error);

struct heat heat_map_sum(struct heat_map *map, const char *path, unsigned first_line,
                         unsigned last_line);

#endif
