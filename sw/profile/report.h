/* A profile's reports. Those that save a file give up if they cannot. */
#ifndef SW_PROFILE_REPORT_H
#define SW_PROFILE_REPORT_H

#include <jansson.h>

#include "sw/profile/summary.h"
#include "sw/report/page.h"

/* Where the sections of a report go: to a page if there is one, else to a file as text. */
struct sheet {
    struct page *page;
    FILE *file;
    size_t most_rows; /* of each table */
};

void sheet_line(const struct sheet *sheet, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* A table under a heading, unless it has no row beside its first. Empties the table. */
void sheet_table(const struct sheet *sheet, const char *heading, struct table *table);

/* Starts a row with these cells, which end with NULL. */
void table_cells(struct table *table, const char *const *cells);

void profile_write(struct summary *summary, const struct sheet *sheet);
void profile_add_json(struct summary *summary, json_t *document);
void profile_save_callgrind(struct summary *summary, const char *path);

/* Has the profile write a line of CSV for each heap object. */
void profile_list_objects(struct profile *profile, FILE *file);

#endif
