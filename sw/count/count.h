/* Exact counts of isl's sets, in a time that does not grow with their size. Each function takes
 * its argument, and returns -1 if the shape is too intricate or the count too large. */
#ifndef SW_COUNT_COUNT_H
#define SW_COUNT_COUNT_H

#include <isl/map.h>
#include <isl/set.h>
#include <stdint.h>

int64_t count_points(isl_set *set);

/* The most points that the map gives for one point of its domain. */
int64_t count_largest_image(isl_map *map);

#endif
