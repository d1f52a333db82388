/* A self-contained HTML page with no script. Every text that it is given stays text. */
#ifndef SW_REPORT_PAGE_H
#define SW_REPORT_PAGE_H

#include "sw/report/table.h"

enum {
    BAR_MAX_PARTS = 4
};

struct page {
    FILE *file;
    char *html;
    size_t size;
};

struct bar {
    const char *name;
    double parts[BAR_MAX_PARTS];
};

void page_begin(struct page *page, const char *title);

/* `tag` is such as "p" or "h2". */
void page_element(struct page *page, const char *tag, const char *text);

/* The first row holds the headings. Empties the table. */
void page_table(struct page *page, struct table table);

/* Stacked bars on one scale, each with its total. `legend` names the parts, and ends with NULL. */
void page_bars(struct page *page, const char *const *legend, const struct bar *bars, size_t count);

/* Writes the page atomically, and releases it. */
void page_save(struct page *page, const char *path);

#endif
