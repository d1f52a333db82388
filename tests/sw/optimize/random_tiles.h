/* Seeded random programs of affine nests, with what makes them hard to tile: pointers that overlap,
 * windows that are written, loops that count down or run no times, and jumps. */
#ifndef TESTS_SW_OPTIMIZE_RANDOM_TILES_H
#define TESTS_SW_OPTIMIZE_RANDOM_TILES_H

#include <stdint.h>
#include <stdio.h>

/* The program takes a number, from which it draws its sizes and pointers. It prints a checksum of
 * its memory after each nest. */
void random_tiles_write(FILE *source, uint32_t seed, int nest_count);

#endif
