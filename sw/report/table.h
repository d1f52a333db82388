/* A text table. The first column is aligned left and the others right. */
#ifndef SW_REPORT_TABLE_H
#define SW_REPORT_TABLE_H

#include <stdio.h>

enum {
    TABLE_MAX_COLUMNS = 32
};

/* All zero is an empty table. */
struct table {
    char *(*rows)[TABLE_MAX_COLUMNS];
    size_t row_count;
    size_t column; /* of the next cell */
    int widths[TABLE_MAX_COLUMNS];
};

/* Starts a row with its first cell. Texts are copied. */
void table_row(struct table *table, const char *text);
void table_cell(struct table *table, const char *text);

/* Prints the table and empties it. */
void table_print(struct table *table, FILE *file);

void table_clear(struct table *table);

#endif
