#ifndef TESTS_RTL_BENCH_TRAFFIC_H
#define TESTS_RTL_BENCH_TRAFFIC_H

#include "tests/rtl/bench/bench.h"

/* Random traffic, in phases that each draw their own memory, addresses and mix of operations. */
bench_scenario random_traffic;

/* Prints how often each case was reached, and returns the meaning of one that never was, or NULL.
 */
const char *coverage_report(const struct coverage *coverage, const struct geometry *geometry);

#endif
