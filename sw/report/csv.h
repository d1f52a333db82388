/* A CSV file as RFC 4180 describes it, but with LF line ends. */
#ifndef SW_REPORT_CSV_H
#define SW_REPORT_CSV_H

#include "sw/optimize/text.h"

/* A text that a spreadsheet would take for a formula gets a ' in front. */
void csv_text(struct text *csv, const char *text);

/* An empty cell if it is not a number. */
void csv_number(struct text *csv, double number);

void csv_end_row(struct text *csv);

/* Writes the file atomically, and empties the text. */
void csv_save(struct text *csv, const char *path);

#endif
