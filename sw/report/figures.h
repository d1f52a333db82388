/* What reports derive from a run's totals. A ratio with nothing to divide by is not a number. */
#ifndef SW_REPORT_FIGURES_H
#define SW_REPORT_FIGURES_H

#include "spmkit.h"

double ratio(uint64_t part, uint64_t whole);

uint64_t data_accesses(const spmkit_totals *totals);
uint64_t offchip_bytes(const spmkit_totals *totals);

/* An access to a block that is still on its way counts as a hit here, and as a late prefetch. */
double hit_rate(const spmkit_totals *totals);

/* Such as "64 KiB in 4 ways, 200-cycle memory at 8 B a cycle". */
void print_system(const spmkit_config *config, FILE *file);

#endif
