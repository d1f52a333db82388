/* Seeded random programs of loops over index arrays, lists, trees and matrices. Each takes a size,
 * a seed for its data and whether its pointers overlap, and prints a checksum for each function. */
#ifndef TESTS_SW_OPTIMIZE_RANDOM_LOOPS_H
#define TESTS_SW_OPTIMIZE_RANDOM_LOOPS_H

#include <stdint.h>

/* The caller frees the text. */
char *random_loop_program(uint64_t seed, int function_count);

#endif
