/* The part of a profile that tells which loops are memoizable: Mock's Figure 6. */
#ifndef SW_PROFILE_LOOPS_REPORT_H
#define SW_PROFILE_LOOPS_REPORT_H

#include "sw/profile/loops/observer.h"
#include "sw/profile/report.h"

/* Why no run of the site is memoizable, or NULL if some is. */
const char *loop_site_reason(const struct loop_site *site);

/* `cycles` are those of the run, markers included. */
void loops_write(const struct loop_totals *totals, uint64_t cycles, const struct sheet *sheet);
void loops_add_json(const struct loop_totals *totals, uint64_t cycles, json_t *document);

#endif
