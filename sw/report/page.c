#include "sw/report/page.h"

#include <math.h>
#include <stdlib.h>

#include "sw/cli/message.h"
#include "sw/report/format.h"
#include "sw/report/output.h"

static const char style[] =
    "body{font:15px/1.5 system-ui,sans-serif;max-width:66em;margin:2em auto;padding:0 1em;"
    "color:#222;background:#fff;overflow-wrap:break-word}\n"
    "h1{font-size:1.25em;white-space:pre-line}\n"
    "h2{font-size:1.15em;margin-top:2em;border-bottom:1px solid #ddd}\n"
    "p{white-space:pre-line;margin:.6em "
    "0}pre{white-space:pre-wrap}div{overflow:auto;max-height:32em}\n"
    "figure{margin:1.5em 0}figcaption{font-weight:600}figure p{margin:.3em 0}\n"
    "svg{width:100%;max-width:60em;height:auto}\n"
    "table{border-collapse:collapse;margin:1em 0;font-variant-numeric:tabular-nums}\n"
    "td,th{padding:.15em .7em;text-align:right;white-space:pre}\n"
    "th{position:sticky;top:0;background:#fff;box-shadow:inset 0 -1px #888}\n"
    "td:first-child,th:first-child{text-align:left}\n"
    "tr:hover{background:#f3f3f3}\n"
    ".bars{width:100%}.bars td:last-child{width:100%;min-width:10em;text-align:left}\n"
    "span{display:inline-block;height:1em;vertical-align:middle;print-color-adjust:exact}\n"
    "small{font-size:1em;display:inline-block;margin-right:1em}\n"
    "small span{width:1em;margin-right:.3em}\n";

/* The first seven are Okabe and Ito's, which colour-blind readers can tell apart. */
const char *page_colour(size_t index)
{
    static const char *const colours[] = {"#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9",
                                          "#d55e00", "#000000", "#999999", "#882255", "#999933"};

    return colours[index % (sizeof colours / sizeof *colours)];
}

void page_text(struct page *page, const char *text)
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
    page_text(page, text);
    fprintf(page->file, "</%s>\n", tag);
}

void page_legend_entry(struct page *page, size_t colour, const char *name)
{
    fprintf(page->file, "<small><span style='background:%s'></span>", page_colour(colour));
    page_text(page, name);
    fputs("</small>", page->file);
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
    fputs("<div><table>\n", page->file);
    for (size_t row = 0; row < table.row_count; row++) {
        fputs("<tr>", page->file);
        for (size_t column = 0; column < TABLE_MAX_COLUMNS && table.rows[row][column]; column++) {
            page_element(page, row ? "td" : "th", table.rows[row][column]);
        }
    }
    fputs("</table></div>\n", page->file);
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
        page_legend_entry(page, part, legend[part]);
    }
    fputs("</p>\n<div><table class=bars>\n", page->file);
    for (const struct bar *bar = bars; bar < bars + count; bar++) {
        fputs("<tr>", page->file);
        page_element(page, "td", bar->name);
        page_element(page, "td", format_count((uint64_t)total(bar)).text);
        fputs("<td>", page->file);
        for (size_t part = 0; legend[part]; part++) {
            fprintf(page->file, "<span style='background:%s;width:%.2f%%'></span>",
                    page_colour(part), 100 * bar->parts[part] / longest);
        }
        fputs("</td>\n", page->file);
    }
    fputs("</table></div>\n", page->file);
}

void page_save(struct page *page, const char *path)
{
    fclose(page->file);
    output_write(path, allocated(page->html), page->size);
    free(page->html);
}
