#include "sw/report/page.h"

#include <math.h>
#include <stdlib.h>

#include "sw/cli/message.h"
#include "sw/report/format.h"
#include "sw/report/output.h"

/* The colours are from Okabe and Ito's palette, which colour-blind readers can tell apart. */
static const char style[] =
    "body{font:15px/1.5 system-ui,sans-serif;max-width:60em;margin:2em auto;padding:0 1em}\n"
    "h1{font-size:1.25em;white-space:pre-line}h2{font-size:1.1em;margin-top:2em}\n"
    "p{white-space:pre-line}\n"
    "table{border-collapse:collapse;margin:1.5em 0;font-variant-numeric:tabular-nums}\n"
    "td,th{padding:.15em .7em;text-align:right;white-space:pre}\n"
    "th{border-bottom:1px solid #888}td:first-child,th:first-child{text-align:left}\n"
    ".bars{width:100%}.bars td:last-child{width:100%;text-align:left}\n"
    "span{display:inline-block;height:1em;vertical-align:middle;print-color-adjust:exact}\n"
    "p span{width:1em;margin:0 .3em 0 .7em}\n"
    ".part0{background:#0072b2}.part1{background:#e69f00}\n"
    ".part2{background:#009e73}.part3{background:#cc79a7}\n";

static void write_text(struct page *page, const char *text)
{
    for (; *text; text++) {
        const char *entity = *text == '<'   ? "&lt;"
                             : *text == '>' ? "&gt;"
                             : *text == '&' ? "&amp;"
                                            : NULL;
        if (entity) {
            fputs(entity, page->file);
        } else {
            fputc(*text, page->file);
        }
    }
}

void page_element(struct page *page, const char *tag, const char *text)
{
    fprintf(page->file, "<%s>", tag);
    write_text(page, text);
    fprintf(page->file, "</%s>\n", tag);
}

void page_begin(struct page *page, const char *title)
{
    page->file = allocated(open_memstream(&page->html, &page->size));
    fprintf(page->file,
            "<!doctype html>\n<html lang=en>\n<meta charset=utf-8>\n"
            "<meta name=viewport content='width=device-width'>\n<style>\n%s</style>\n",
            style);
    page_element(page, "title", title);
}

void page_table(struct page *page, struct table table)
{
    fputs("<table>\n", page->file);
    for (size_t row = 0; row < table.row_count; row++) {
        fputs("<tr>", page->file);
        for (size_t column = 0; column < TABLE_MAX_COLUMNS && table.rows[row][column]; column++) {
            page_element(page, row ? "td" : "th", table.rows[row][column]);
        }
    }
    fputs("</table>\n", page->file);
    table_clear(&table);
}

static double total(const struct bar *bar)
{
    double sum = 0;

    for (size_t part = 0; part < BAR_MAX_PARTS; part++) {
        sum += bar->parts[part];
    }
    return sum;
}

void page_bars(struct page *page, const char *const *legend, const struct bar *bars, size_t count)
{
    double longest = 1;

    for (const struct bar *bar = bars; bar < bars + count; bar++) {
        longest = fmax(longest, total(bar));
    }
    fputs("<p>", page->file);
    for (size_t part = 0; legend[part]; part++) {
        fprintf(page->file, "<span class=part%zu></span>", part);
        write_text(page, legend[part]);
    }
    fputs("</p>\n<table class=bars>\n", page->file);
    for (const struct bar *bar = bars; bar < bars + count; bar++) {
        fputs("<tr>", page->file);
        page_element(page, "td", bar->name);
        page_element(page, "td", format_count((uint64_t)total(bar)).text);
        fputs("<td>", page->file);
        for (size_t part = 0; legend[part]; part++) {
            fprintf(page->file, "<span class=part%zu style='width:%.2f%%'></span>", part,
                    100 * bar->parts[part] / longest);
        }
        fputs("</td>\n", page->file);
    }
    fputs("</table>\n", page->file);
}

void page_save(struct page *page, const char *path)
{
    fclose(page->file);
    output_write(path, allocated(page->html), page->size);
    free(page->html);
}
