/* Numbers as reports show them. The text is returned by value: use it within the statement. */
#ifndef SW_REPORT_FORMAT_H
#define SW_REPORT_FORMAT_H

#include <stdint.h>

struct cell {
    char text[64];
};

struct cell format_count(uint64_t count); /* 1,234,567 */
struct cell format_size(uint64_t bytes);  /* 32 B, 64 KiB, 1.21 MiB */
struct cell format_energy(double pj);     /* 12.3 uJ */

/* These give "-" for a figure that is not a number. */
struct cell format_percent(double fraction); /* 12.3% */
struct cell format_ratio(double ratio);      /* 1.23x */

#endif
