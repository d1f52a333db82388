#include "sw/profile/loops/report.h"

#include <stdlib.h>

#include "sw/cli/message.h"
#include "sw/optimize/text.h"
#include "sw/profile/sort.h"
#include "sw/report/figures.h"
#include "sw/report/format.h"
#include "sw/report/json.h"
#include "sw/report/plot.h"

/* The loops' own rows are for this size, which is the default hardware's. */
enum {
    SHOWN_SIZE = 1,
    DEEPEST = LOOP_DEPTHS - 1
};

static uint64_t savings(const struct loop_site *site, unsigned depth, unsigned size, bool aligned)
{
    return site->whole_cycles.at[depth][size][aligned] + site->part_cycles.at[depth][size][aligned];
}

const char *loop_site_reason(const struct loop_site *site)
{
    if (site->form == FORM_UNSAFE) {
        return site->obstacle;
    }
    if (site->runs == 1) {
        return "it runs once";
    }
    if (site->repeats == 0) {
        return "its scalar inputs do not repeat";
    }
    for (unsigned depth = 0; depth < LOOP_DEPTHS; depth++) {
        if (site->hits.at[depth][0][true] || savings(site, depth, 0, true)) {
            return NULL;
        }
    }
    return "what it reads changes between its runs";
}

static int by_cycles(const void *left, const void *right)
{
    const struct loop_site *one = left, *other = right;

    return one->outer_cycles != other->outer_cycles
               ? ASCENDING(other->outer_cycles, one->outer_cycles)
               : ASCENDING(one->number, other->number);
}

/* The caller frees the array. */
static struct loop_site *sorted_sites(const struct loop_totals *totals)
{
    struct loop_site *sites = allocated(calloc(totals->site_count + 1, sizeof *sites));

    for (size_t index = 0; index < totals->site_count; index++) {
        sites[index] = totals->sites[index];
    }
    array_sort(sites, totals->site_count, sizeof *sites, by_cycles);
    return sites;
}

/* Runs within runs of the same loop count twice in the savings. */
static uint64_t own_part(const struct loop_site *site, uint64_t cycles)
{
    return cycles < site->outer_cycles ? cycles : site->outer_cycles;
}

static void share_cell(struct table *table, uint64_t part, uint64_t cycles)
{
    table_cell(table, format_percent(ratio(part, cycles)).text);
}

static void history_headings(struct table *table)
{
    for (unsigned depth = 0; depth < LOOP_DEPTHS; depth++) {
        char *heading = string_format(depth ? "%u" : "history %u", loop_depths[depth]);

        table_cell(table, heading);
        free(heading);
    }
}

static void write_program(const struct loop_totals *totals, uint64_t cycles,
                          const struct sheet *sheet)
{
    struct table table = {0};
    struct plot plot = {.title = "Memoizable cycles, wholly or partly",
                        .x = {"history", AXIS_NUMBER, true},
                        .y = {"share of all cycles", AXIS_PERCENT, false}};

    table_row(&table, "wholly memoizable, by sub-page");
    history_headings(&table);
    table_cell(&table, "and partly");
    for (unsigned row = 0; row < 2 * LOOP_SUB_PAGES; row++) {
        unsigned size = row % LOOP_SUB_PAGES, aligned = row / LOOP_SUB_PAGES;
        char *name = string_format("%s, %s", format_size(loop_sub_page_bytes[size]).text,
                                   aligned ? "aligned" : "as laid out");

        table_row(&table, name);
        for (unsigned depth = 0; depth < LOOP_DEPTHS; depth++) {
            share_cell(&table, totals->whole_cycles.at[depth][size][aligned], cycles);
        }
        share_cell(&table,
                   totals->saved_cycles.at[DEEPEST][size][aligned] -
                       totals->whole_cycles.at[DEEPEST][size][aligned],
                   cycles);
        if (sheet->page) {
            plot_series(&plot, name, aligned ? PLOT_LINE : PLOT_DASHES);
        }
        for (unsigned depth = 0; sheet->page && depth < LOOP_DEPTHS; depth++) {
            plot_point(&plot, loop_depths[depth],
                       ratio(totals->saved_cycles.at[depth][size][aligned], cycles));
        }
        free(name);
    }
    sheet_table(sheet, "Memoizable loop cycles", &table);
    if (sheet->page) {
        page_plot(sheet->page, &plot);
    }
}

static void add_memoizable(struct table *table, const struct loop_site *site, uint64_t cycles)
{
    for (unsigned depth = 0; depth < LOOP_DEPTHS; depth++) {
        share_cell(table, own_part(site, site->whole_cycles.at[depth][SHOWN_SIZE][true]), cycles);
    }
    share_cell(table, own_part(site, site->part_cycles.at[DEEPEST][SHOWN_SIZE][true]), cycles);
    share_cell(table, own_part(site, savings(site, DEEPEST, SHOWN_SIZE, false)), cycles);
}

void loops_write(const struct loop_totals *totals, uint64_t cycles, const struct sheet *sheet)
{
    if (totals->site_count == 0) {
        sheet_line(sheet, "%sFor memoizable loops, build with `spmkit optimize --mark-loops`.",
                   sheet->page ? "" : "\n");
        return;
    }

    struct loop_site *sites = sorted_sites(totals);
    struct table memoizable = {0}, others = {0};

    cycles -= totals->marker_cycles;
    write_program(totals, cycles, sheet);
    table_cells(&memoizable, (const char *[]){"memoizable loop", "runs", "cycles", NULL});
    history_headings(&memoizable);
    table_cell(&memoizable, "and partly");
    table_cell(&memoizable, "as laid out");
    table_cells(&others, (const char *[]){"other loop", "runs", "cycles", "reason", NULL});
    for (const struct loop_site *site = sites; site < sites + totals->site_count; site++) {
        const char *reason = loop_site_reason(site);
        struct table *table = reason ? &others : &memoizable;

        if (table->row_count > sheet->most_rows) {
            continue;
        }

        char *name = string_format("%s:%u in %s", site->file, site->line, site->function);

        table_cells(table, (const char *[]){name, format_count(site->runs).text, NULL});
        share_cell(table, site->outer_cycles, cycles);
        if (reason) {
            table_cell(table, reason);
        } else {
            add_memoizable(table, site, cycles);
        }
        free(name);
    }
    sheet_table(sheet, "Memoizable loops", &memoizable);
    sheet_table(sheet, "Other loops", &others);
    free(sites);
}

static json_t *json_cell(unsigned cell, uint64_t whole_cycles, uint64_t part_cycles)
{
    return json_pack("{si si sb sI sI}", "history", (int)loop_depths[cell / 2 / LOOP_SUB_PAGES],
                     "sub_page_bytes", (int)loop_sub_page_bytes[cell / 2 % LOOP_SUB_PAGES],
                     "aligned", (int)(cell % 2), "whole_cycles", (json_int_t)whole_cycles,
                     "part_cycles", (json_int_t)part_cycles);
}

static json_t *json_site(const struct loop_site *site)
{
    const char *reason = loop_site_reason(site);
    json_t *cells = json_array();

    for (unsigned cell = 0; !reason && cell < LOOP_CELLS; cell++) {
        json_array_append_new(cells,
                              json_cell(cell, own_part(site, LOOP_CELL(site->whole_cycles, cell)),
                                        own_part(site, LOOP_CELL(site->part_cycles, cell))));
    }
    return json_pack("{so si so sI sI so so}", "file", report_text(site->file), "line",
                     (int)site->line, "function", report_text(site->function), "runs",
                     (json_int_t)site->runs, "cycles", (json_int_t)site->outer_cycles, "reason",
                     reason ? report_text(reason) : json_null(), "memoizable", cells);
}

void loops_add_json(const struct loop_totals *totals, uint64_t cycles, json_t *document)
{
    if (totals->site_count == 0) {
        return;
    }

    struct loop_site *sites = sorted_sites(totals);
    json_t *cells = json_array(), *loops = json_array();

    for (unsigned cell = 0; cell < LOOP_CELLS; cell++) {
        uint64_t whole_cycles = LOOP_CELL(totals->whole_cycles, cell);

        json_array_append_new(
            cells,
            json_cell(cell, whole_cycles, LOOP_CELL(totals->saved_cycles, cell) - whole_cycles));
    }
    for (size_t index = 0; index < totals->site_count; index++) {
        json_array_append_new(loops, json_site(&sites[index]));
    }
    json_object_set_new(document, "memo",
                        json_pack("{sI so so}", "cycles",
                                  (json_int_t)(cycles - totals->marker_cycles), "memoizable", cells,
                                  "loops", loops));
    free(sites);
}
