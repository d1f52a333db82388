#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "sw/optimize/text.h"
#include "sw/profile/report.h"
#include "sw/report/figures.h"
#include "sw/report/format.h"

void sheet_line(const struct sheet *sheet, const char *format, ...)
{
    struct text text = {0};
    va_list arguments;

    va_start(arguments, format);
    text_add_list(&text, format, arguments);
    va_end(arguments);
    if (sheet->page) {
        page_element(sheet->page, "p", text_string(&text));
    } else {
        fprintf(sheet->file, "%s\n", text_string(&text));
    }
    text_free(&text);
}

void sheet_table(const struct sheet *sheet, const char *heading, struct table *table)
{
    if (table->row_count <= 1) {
        table_clear(table);
    } else if (sheet->page) {
        page_element(sheet->page, "h2", heading);
        page_table(sheet->page, *table);
        *table = (struct table){0};
    } else {
        fputc('\n', sheet->file);
        table_print(table, sheet->file);
    }
}

void table_cells(struct table *table, const char *const *cells)
{
    table_row(table, *cells);
    while (*++cells) {
        table_cell(table, *cells);
    }
}

#define COST_HEADINGS "references", "share", "misses", "stall cycles"

static void cost_row(struct table *table, const char *name, const struct costs *costs,
                     const struct summary *summary)
{
    uint64_t references = costs_references(costs);

    table_row(table, name);
    table_cell(table, format_count(references).text);
    table_cell(table,
               format_percent(ratio(references, costs_references(&summary->profile->total))).text);
    table_cell(table, format_count(costs->misses).text);
    table_cell(table, format_count(costs->stall_cycles).text);
}

static void write_kinds(const struct summary *summary, const struct sheet *sheet)
{
    const struct owners *owners = &summary->profile->owners;
    struct table table = {0};

    table_cells(&table, (const char *[]){"data", COST_HEADINGS, NULL});
    cost_row(&table, "heap", &owners->heap.costs, summary);
    cost_row(&table, "globals", &summary->globals_total, summary);
    cost_row(&table, "stack", &summary->stack_total, summary);
    cost_row(&table, "other", &owners->costs[0], summary);
    sheet_table(sheet, "Kinds of data", &table);
}

static void write_functions(const struct summary *summary, const struct sheet *sheet)
{
    struct table table = {0};

    table_cells(&table, (const char *[]){"function", COST_HEADINGS, "own cycles", "calls", NULL});
    for (size_t index = 0; index < summary->function_count && index < sheet->most_rows; index++) {
        const struct symbol_costs *function = &summary->functions[index];

        cost_row(&table, function->symbol->name, &function->costs, summary);
        table_cell(&table, format_count(function->time.cycles).text);
        table_cell(&table, format_count(function->time.calls).text);
    }
    sheet_table(sheet, "Functions", &table);
}

static void write_globals(const struct summary *summary, const struct sheet *sheet)
{
    struct table table = {0};

    table_cells(&table, (const char *[]){"global", COST_HEADINGS, "size", NULL});
    for (size_t index = 0; index < summary->global_count && index < sheet->most_rows; index++) {
        const struct symbol_costs *global = &summary->globals[index];

        cost_row(&table, global->symbol->name, &global->costs, summary);
        table_cell(&table, format_size(global->symbol->size_bytes).text);
    }
    sheet_table(sheet, "Globals", &table);
}

/* A call in inlined code is named by the function that it ended up in. */
static void site_row(struct table *table, const char *prefix, const struct site_costs *site,
                     struct summary *summary)
{
    const struct heap_totals *totals = &site->totals;
    uint32_t pc = site->contexts->chain.pcs[site->depth - 1];
    size_t count;
    const spmkit_place *place = summary_places(summary, pc, &count);
    struct text name = {0};

    place += count - 1;
    text_add(&name, "%s%s", prefix, place->function);
    if (place->file) {
        text_add(&name, " %s:%u", basename(place->file), place->line);
    } else {
        text_add(&name, " 0x%08x", pc);
    }
    cost_row(table, text_string(&name), &totals->costs, summary);
    table_cell(table, format_count(totals->objects).text);
    table_cell(table, format_size(totals->bytes / totals->objects).text);
    table_cell(table, format_count(totals->lifetime_cycles / totals->objects).text);
    text_free(&name);
}

static void write_sites(struct summary *summary, const struct sheet *sheet)
{
    struct table table = {0};

    table_cells(&table, (const char *[]){"allocation site", COST_HEADINGS, "objects", "mean size",
                                         "mean lifetime", NULL});
    for (size_t index = 0; index < summary->site_count && index < sheet->most_rows; index++) {
        size_t count;
        struct site_costs *callers = summary_split(&summary->sites[index], &count);

        site_row(&table, "", &summary->sites[index], summary);
        for (size_t caller = 0;
             count > 1 && caller < count && caller <= sheet->most_rows / (index + 2); caller++) {
            site_row(&table, "  from ", &callers[caller], summary);
        }
        free(callers);
    }
    sheet_table(sheet, "Allocation sites", &table);
}

static void write_heap(const struct summary *summary, const struct sheet *sheet)
{
    const struct owners *owners = &summary->profile->owners;
    const struct heap_totals *heap = &owners->heap;

    if (summary->profile->image->all.count == 0) {
        sheet_line(sheet, "The program has no symbols, so nothing has a name. Do not strip it.");
    } else if (heap->objects == 0) {
        sheet_line(sheet, "It allocated nothing. If it has an allocator of its own, name that with "
                          "--allocator.");
    } else {
        sheet_line(sheet, "It allocated %s in %s objects, and held at most %s.",
                   format_size(heap->bytes).text, format_count(heap->objects).text,
                   format_size(heap->peak_bytes).text);
    }
    if (owners->hot_segments[0].size_bytes != 0) {
        sheet_line(
            sheet, "Its hot segment of %s got %s of the heap's references.",
            format_size(owners->hot_segments[0].size_bytes).text,
            format_percent(ratio(heap->hot_references, costs_references(&heap->costs))).text);
    }
}

static void draw_cycles(const struct summary *summary, struct page *page)
{
    static const char *const legend[] = {"cycles at work", "cycles stalled on memory", NULL};
    struct bar bars[8];
    size_t count = 0;

    for (; count < summary->function_count && count < sizeof bars / sizeof *bars; count++) {
        const struct symbol_costs *function = &summary->functions[count];
        double stalls = (double)function->costs.stall_cycles;

        bars[count] =
            (struct bar){function->symbol->name, {(double)function->time.cycles - stalls, stalls}};
    }
    page_bars(page, legend, bars, count);
}

void profile_write(struct summary *summary, const struct sheet *sheet)
{
    const spmkit_totals *totals = &summary->trial->statistics.whole;
    char *headline =
        string_format("%s stalled for %s of its %s cycles.", summary->trial->options.program,
                      format_percent(ratio(totals->stall_cycles, totals->cycles)).text,
                      format_count(totals->cycles).text);

    if (sheet->page) {
        page_element(sheet->page, "h1", headline);
        draw_cycles(summary, sheet->page);
    } else {
        sheet_line(sheet, "%s", headline);
    }
    free(headline);
    write_heap(summary, sheet);
    write_kinds(summary, sheet);
    write_functions(summary, sheet);
    write_globals(summary, sheet);
    write_sites(summary, sheet);
}
