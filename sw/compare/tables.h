/* The tables of `compare`, for the terminal and for the page. */
#ifndef SW_COMPARE_TABLES_H
#define SW_COMPARE_TABLES_H

#include "sw/compare/standings.h"
#include "sw/report/table.h"

/* One program: a row for each entrant. */
struct table time_table(const struct standings *standings, const struct contest *contest);
struct table traffic_table(const struct standings *standings, const struct contest *contest);

/* All programs: a column for each entrant. */
struct table summary_table(const struct standings *standings);

/* All programs: a row for the best cache of each. There must have been a search for it. */
struct table best_cache_table(const struct standings *standings);

#endif
