/* The range and the ticks of a plot's axis. */
#ifndef SW_REPORT_SCALE_H
#define SW_REPORT_SCALE_H

#include "sw/report/plot.h"

/* Writes the gnuplot commands that fit axis `letter` around the values from `low` to `high`. */
void scale_write(FILE *script, char letter, const struct axis *axis, double low, double high);

#endif
