/* The report as text and as a page. */
#include "sw/estimate/report.h"

#include <string.h>

#include "sw/profile/report.h"
#include "sw/report/format.h"
#include "sw/report/plot.h"

struct writer {
    const struct estimate *estimate;
    struct report_options options;
    struct sheet sheet;
};

#define FOR_EACH_VERSION(name, estimate)                                                           \
    for (const struct version *(name) = (estimate)->versions;                                      \
         (name) < (estimate)->versions + (estimate)->version_count; (name)++)

int64_t estimate_largest_size(const struct estimate *estimate)
{
    int64_t size_bytes = 1024;

    FOR_EACH_VERSION (version, estimate) {
        const struct curve *curve = &version->assignment.curve;

        while (size_bytes < curve->points[curve->count - 1].size_bytes) {
            size_bytes *= 2;
        }
    }
    return size_bytes;
}

size_t recomputed_chains(const struct reuse_tree *tree)
{
    size_t count = 0;

    for (size_t i = 0; i < tree->chain_count; i++) {
        count += tree->chains[i].is_recomputed;
    }
    return count;
}

static void heading(const struct writer *writer, const char *text)
{
    if (writer->sheet.page) {
        page_element(writer->sheet.page, "h2", text);
    } else {
        fprintf(writer->sheet.file, "\n%s\n", text);
    }
}

static void titled_table(const struct writer *writer, const char *title, struct table *table)
{
    if (!writer->sheet.page && table->row_count > 1) {
        fprintf(writer->sheet.file, "\n%s:", title);
    }
    sheet_table(&writer->sheet, title, table);
}

static const char *verdict(const struct estimate *estimate)
{
    const struct version *best = estimate->best;
    int64_t size_bytes = best->thriftiest->size_bytes;

    if (size_bytes == 0) {
        return arena_format(estimate->arena, "%s in %s reuses nothing that a copy could hold.",
                            estimate->function, best->path);
    }
    return arena_format(
        estimate->arena,
        "%s%s uses the least energy with a scratchpad of %s: %s, against %s with none.",
        estimate->version_count > 1 ? arena_format(estimate->arena, "Keep %s. ", best->path) : "",
        estimate->function, format_size(size_bytes).text,
        format_energy(estimate_energy_at_pj(estimate, best, size_bytes)).text,
        format_energy(estimate_energy_at_pj(estimate, best, 0)).text);
}

static void write_winners(const struct writer *writer)
{
    const struct estimate *estimate = writer->estimate;
    const struct size_range *ranges = estimate->ranges;

    for (size_t i = 0; estimate->version_count > 1 && i < estimate->range_count; i++) {
        sheet_line(&writer->sheet, "From %s %s%s, %s has the fewest misses.",
                   format_size(ranges[i].from_bytes).text,
                   i + 1 < estimate->range_count ? "to below " : "upward",
                   i + 1 < estimate->range_count ? format_size(ranges[i + 1].from_bytes).text : "",
                   ranges[i].winner->path);
    }
    FOR_EACH_VERSION (version, estimate) {
        if (version->beater) {
            sheet_line(&writer->sheet, "Drop %s: it is dominated by %s.", version->path,
                       version->beater->path);
        }
    }
}

static void add_copy(const struct writer *writer, struct table *table, const struct copy *copy)
{
    struct arena *arena = writer->estimate->arena;
    const struct traffic *traffic = &copy->traffic;
    const char *name = copy->is_partial ? nest_text(arena, copy->accesses.items->reference->node)
                                        : copy->accesses.array->name;
    bool is_short = strlen(name) <= 40 && !strchr(name, '\n');

    table_cells(
        table,
        (const char *const[]){
            arena_format(arena, "%s%s", is_short ? name : copy->accesses.array->name,
                         copy->approximation ? " ~" : ""),
            copy->loop->depth == 0 ? "function"
                                   : arena_format(arena, "line %u, depth %u",
                                                  copy->loop->node->range.line, copy->loop->depth),
            format_size(copy->size_bytes).text, format_count(traffic->size).text,
            format_count(traffic->reuse).text, format_count(traffic->size - traffic->reuse).text,
            format_count(copy->access_count).text, format_count(copy->misses).text, NULL});
}

static struct table copy_table(void)
{
    struct table table = {0};

    table_cells(&table, (const char *const[]){"array", "loop", "size", "elements", "reuse",
                                              "update", "accesses", "misses", NULL});
    return table;
}

static void write_copies(const struct writer *writer, const struct version *version)
{
    const struct assignment *assignment = &version->assignment;
    const struct point *point = writer->options.size_bytes < 0
                                    ? version->thriftiest
                                    : curve_at(&assignment->curve, writer->options.size_bytes);
    struct table table = copy_table();

    for (size_t i = 0; writer->options.shows_tree && i < version->tree.chain_count; i++) {
        const struct reuse_chain *chain = &version->tree.chains[i];

        for (size_t j = chain->copy_count; j-- > 0;) {
            if (chain->copies[j].is_useful) {
                add_copy(writer, &table, &chain->copies[j]);
            }
        }
    }
    titled_table(writer, "Copy candidates", &table);
    table = copy_table();
    for (size_t i = 0; i < assignment->choice_count; i++) {
        if (is_chosen(&assignment->choices[i], point)) {
            add_copy(writer, &table, assignment->choices[i].copy);
        }
    }
    titled_table(
        writer,
        arena_format(writer->estimate->arena, "In a scratchpad of %s, which leaves %s misses",
                     format_size(point->size_bytes).text, format_count(point->misses).text),
        &table);
}

static void write_curve(const struct writer *writer, const struct version *version)
{
    const struct curve *curve = &version->assignment.curve, *exact = &version->exact;
    struct table table = {0};

    table_cells(&table, (const char *const[]){"bytes", "misses", "energy",
                                              exact->count ? "fewest possible" : NULL, NULL});
    for (const struct point *point = curve->points; point < curve->points + curve->count; point++) {
        table_row(&table, format_count(point->size_bytes).text);
        table_cell(&table, format_count(point->misses).text);
        table_cell(&table, format_energy(
                               estimate_energy_at_pj(writer->estimate, version, point->size_bytes))
                               .text);
        if (exact->count) {
            table_cell(&table, format_count(curve_at(exact, point->size_bytes)->misses).text);
        }
    }
    titled_table(writer, "Pareto curve", &table);

    int64_t worst = exact->count ? curve_worst_size(curve, exact) : 0;

    if (!exact->count) {
        sheet_line(&writer->sheet, "There are too many copies for an exact assignment.");
    } else if (curve_at(curve, worst)->misses == curve_at(exact, worst)->misses) {
        sheet_line(&writer->sheet, "An exact assignment is no better at any size.");
    } else {
        sheet_line(&writer->sheet,
                   "An exact assignment gains most at %s: %s misses in place of %s.",
                   format_size(worst).text, format_count(curve_at(exact, worst)->misses).text,
                   format_count(curve_at(curve, worst)->misses).text);
    }
}

static void write_version(const struct writer *writer, const struct version *version)
{
    const struct reuse_tree *tree = &version->tree;
    size_t references = tree->nest->reference_count;

    heading(writer, version->path);
    sheet_line(&writer->sheet, "%s accesses, from %zu references of which %zu are affine. %s",
               format_count(tree->access_count).text, references,
               references - tree->uncovered_count,
               tree->is_exact ? "All figures are exact."
                              : "Figures are approximate (~) for these reasons:");
    for (size_t i = 0; i < tree->note_count; i++) {
        const struct source_range *range = &tree->notes[i].node->range;

        sheet_line(&writer->sheet, "%s:%u: %s", range->file->path, range->line,
                   tree->notes[i].text);
    }
    sheet_line(&writer->sheet,
               "The analysis took %.1f ms, and computed the chains of %zu of %zu arrays.",
               1e3 * version->analysis_seconds, recomputed_chains(tree), tree->chain_count);
    if (!version->beater || writer->options.shows_tree) {
        write_curve(writer, version);
        write_copies(writer, version);
    }
}

static void add_energies(const struct estimate *estimate, struct table *table,
                         struct hierarchy hierarchy)
{
    const char *name = "";

    for (size_t i = 0; i < hierarchy.layer_count; i++) {
        name = arena_format(estimate->arena, "%s%s%s", name, i ? " + " : "",
                            format_size(hierarchy.sizes_bytes[i]).text);
    }
    table_row(table, name);
    FOR_EACH_VERSION (version, estimate) {
        table_cell(table, format_energy(estimate_energy_pj(estimate, version, hierarchy)).text);
    }
}

static void write_energy(const struct writer *writer)
{
    const struct estimate *estimate = writer->estimate;
    struct table table = {0};

    table_row(&table, "on chip");
    FOR_EACH_VERSION (version, estimate) {
        table_cell(&table, version->path);
    }
    for (int64_t size = 0; size <= estimate_largest_size(estimate); size = next_listed_size(size)) {
        add_energies(estimate, &table, (struct hierarchy){&size, 1});
    }
    for (size_t i = 0; i < estimate->hierarchy_count; i++) {
        add_energies(estimate, &table, estimate->hierarchies[i]);
    }
    titled_table(writer, "Energy, by a model that the energy.* keys set", &table);
}

static void write_details(const struct writer *writer)
{
    FOR_EACH_VERSION (version, writer->estimate) {
        write_version(writer, version);
    }
    write_energy(writer);
}

void estimate_print(const struct estimate *estimate, struct report_options options, FILE *file)
{
    struct writer writer = {estimate, options, {.file = file, .most_rows = SIZE_MAX}};

    fprintf(file, "%s\n", verdict(estimate));
    write_winners(&writer);
    write_details(&writer);
}

static void plot_curves(const struct estimate *estimate, struct page *page, bool is_energy)
{
    struct plot plot = {.title = is_energy ? "Energy against size" : "Misses against size",
                        .x = {"scratchpad size", AXIS_BYTES, .logarithmic = true},
                        .y = {is_energy ? "energy" : "elements moved",
                              is_energy ? AXIS_ENERGY : AXIS_NUMBER, .logarithmic = true}};
    int64_t largest = estimate_largest_size(estimate);

    FOR_EACH_VERSION (version, estimate) {
        const struct curve *curve = &version->assignment.curve;

        plot_series(&plot, version->path, PLOT_STEPS);
        for (size_t i = 0; i <= curve->count; i++) {
            int64_t size = i < curve->count ? larger(curve->points[i].size_bytes, 1) : largest;

            plot_point(&plot, (double)size,
                       is_energy ? estimate_energy_at_pj(estimate, version, size)
                                 : (double)curve_at(curve, size)->misses);
        }
    }
    page_plot(page, &plot);
}

void estimate_save_html(const struct estimate *estimate, struct report_options options,
                        const char *path)
{
    struct page page;
    struct writer writer = {estimate, options, {.page = &page, .most_rows = SIZE_MAX}};

    writer.options.shows_tree = true;
    page_begin(&page, "spmkit estimate");
    page_element(&page, "h1", verdict(estimate));
    write_winners(&writer);
    plot_curves(estimate, &page, false);
    plot_curves(estimate, &page, true);
    write_details(&writer);
    page_save(&page, path);
}
