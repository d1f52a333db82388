/* A self-contained HTML page with no script. Every text that it is given stays text. */
#ifndef SW_REPORT_PAGE_H
#define SW_REPORT_PAGE_H

#include "sw/report/table.h"

enum {
    BAR_MAX_PARTS = 6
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

/* `tag` is such as "p", "h2" or "pre". A page opens with its answer, in a sentence, as "h1". */
void page_element(struct page *page, const char *tag, const char *text);

/* The first row holds the headings. Empties the table. */
void page_table(struct page *page, struct table table);

/* Stacked bars on one scale, each with its total. `legend` names the parts, and ends with NULL. */
void page_bars(struct page *page, const char *const *legend, const struct bar *bars, size_t count);

/* Writes the page atomically, and releases it. */
void page_save(struct page *page, const char *path);

/* The parts that plots share with bars. */
void page_text(struct page *page, const char *text);
const char *page_colour(size_t index);
void page_legend_entry(struct page *page, size_t colour, const char *name);

#endif
