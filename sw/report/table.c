#include "sw/report/table.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "sw/cli/message.h"

enum {
    GAP = 2
};

void table_row(struct table *table, const char *text)
{
    table->rows = allocated(reallocarray(table->rows, table->row_count + 1, sizeof *table->rows));
    memset(table->rows[table->row_count++], 0, sizeof *table->rows);
    table->column = 0;
    table_cell(table, text);
}

void table_cell(struct table *table, const char *text)
{
    int width = (int)strlen(text);

    assert(table->row_count > 0 && table->column < TABLE_MAX_COLUMNS);
    if (width > table->widths[table->column]) {
        table->widths[table->column] = width;
    }
    table->rows[table->row_count - 1][table->column++] = allocated(strdup(text));
}

void table_print(struct table *table, FILE *file)
{
    for (size_t row = 0; row < table->row_count; row++) {
        char **cells = table->rows[row];

        /* Padding waits for the next text, so that no line ends in spaces. */
        int padding = table->widths[0] - fprintf(file, "%s", cells[0]);
        for (size_t column = 1; column < TABLE_MAX_COLUMNS && cells[column]; column++) {
            padding += GAP + table->widths[column];
            if (*cells[column]) {
                fprintf(file, "%*s", padding, cells[column]);
                padding = 0;
            }
        }
        fputc('\n', file);
    }
    table_clear(table);
}

void table_clear(struct table *table)
{
    for (size_t row = 0; row < table->row_count; row++) {
        for (size_t column = 0; column < TABLE_MAX_COLUMNS; column++) {
            free(table->rows[row][column]);
        }
    }
    free(table->rows);
    *table = (struct table){0};
}
