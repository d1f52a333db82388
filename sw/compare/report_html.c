#include <stdlib.h>

#include "sw/cli/message.h"
#include "sw/compare/portrait.h"
#include "sw/compare/report.h"
#include "sw/compare/tables.h"
#include "sw/report/page.h"

static void add_printed(struct page *page, const char *tag, const struct standings *standings,
                        void (*print)(const struct standings *standings, FILE *file))
{
    char *text = NULL;
    size_t size = 0;
    FILE *memory = allocated(open_memstream(&text, &size));

    print(standings, memory);
    fclose(memory);
    page_element(page, tag, allocated(text));
    free(text);
}

/* Training and prefetch overhead have stalls of their own, so they stay in the table. */
static void add_cycle_bars(struct page *page, const struct standings *standings,
                           const struct contest *contest)
{
    static const char *const legend[] = {"cycles at work", "cycles stalled on memory", NULL};
    struct bar bars[MAX_VARIANTS];
    size_t count = 0;

    FOR_EACH_ENTRANT (entrant, standings) {
        const struct result *result = standings_result(standings, contest, entrant);
        const spmkit_totals *totals = &result->trial.statistics.whole;

        if (result_counts(result)) {
            bars[count++] = (struct bar){
                entrant->name,
                {(double)(totals->cycles - totals->stall_cycles), (double)totals->stall_cycles},
            };
        }
    }
    page_bars(page, legend, bars, count);
}

void compare_save_html(const struct standings *standings, const char *path)
{
    const struct comparison *comparison = standings->comparison;
    struct page page;

    page_begin(&page, "spmkit compare");
    add_printed(&page, "h1", standings, compare_print_conclusion);
    add_printed(&page, "p", standings, compare_print_heading);
    if (comparison->contest_count > 1) {
        page_table(&page, summary_table(standings));
        if (standings->best_cache) {
            page_table(&page, best_cache_table(standings));
        }
    }
    for (size_t program = 0; program < comparison->contest_count; program++) {
        const struct contest *contest = &comparison->contests[program];

        page_element(&page, "h2", contest->program);
        add_cycle_bars(&page, standings, contest);
        portrait_add(&page, comparison, contest, "cache", paint_accesses);
        portrait_add(&page, comparison, contest, "default", paint_accesses);
        portrait_add(&page, comparison, contest, "a1", paint_markov_graph);
        page_table(&page, time_table(standings, contest));
        page_table(&page, traffic_table(standings, contest));
    }
    page_save(&page, path);
}
