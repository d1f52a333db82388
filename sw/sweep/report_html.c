#include <math.h>
#include <stdlib.h>

#include "sw/cli/message.h"
#include "sw/report/plot.h"
#include "sw/sweep/report.h"

enum {
    MOST_ROWS = 200,
    MOST_CURVES = 10,
    MOST_DOTS = 4000,
    MOST_POINTS = 200 /* that are drawn large */
};

enum measure {
    CYCLES,
    ENERGY,
    ONCHIP_BYTES
};

static const struct axis axes[] = {
    [CYCLES] = {"cycles", AXIS_NUMBER, false},
    [ENERGY] = {"energy", AXIS_ENERGY, false},
    [ONCHIP_BYTES] = {"on-chip bytes, with tags and predictors", AXIS_BYTES, true},
};

static double measure(const struct score *score, enum measure which)
{
    return which == CYCLES   ? score->cycles
           : which == ENERGY ? score->energy_pj
                             : (double)score->design->onchip_bytes;
}

static void add_front(struct page *page, const struct rankings *rankings, const char *title,
                      enum measure x, enum measure y)
{
    const struct ranking *overall = &rankings->overall;
    size_t count = rankings->plan->design_count;
    struct plot plot = {.title = title, .x = axes[x], .y = axes[y]};

    plot_series(&plot, "beaten by another", count > MOST_POINTS ? PLOT_DOTS : PLOT_POINTS);
    for (size_t index = 0; index < count; index++) {
        const struct score *score = &overall->scores[index];

        /* A multiplicative hash thins a crowd without favouring any value of a key. */
        if (!score->pareto && score_competes(score) && index * 2654435761u % count < MOST_DOTS) {
            plot_point(&plot, measure(score, x), measure(score, y));
        }
    }
    plot_series(&plot, "on the Pareto front of cycles, energy and bytes", PLOT_POINTS);
    for (const struct score *score = overall->scores; score < overall->scores + count; score++) {
        if (score->pareto && score != overall->smallest) {
            plot_point(&plot, measure(score, x), measure(score, y));
        }
    }
    plot_series(&plot, overall->smallest->design->name, PLOT_POINTS);
    plot_point(&plot, measure(overall->smallest, x), measure(overall->smallest, y));
    page_plot(page, &plot);
}

/* Some of the designs: those with one value of another dimension, or all if that is NULL. */
struct slice {
    const struct dimension *dimension;
    size_t choice;
};

static int compare_abscissas(const void *left, const void *right)
{
    return (*(const double *)left > *(const double *)right) -
           (*(const double *)left < *(const double *)right);
}

/* At each value of the key, the slice's least figure over `unit`. */
static void add_curve(struct plot *plot, const struct plan *plan, const struct ranking *ranking,
                      const struct dimension *key, struct slice slice, enum measure which,
                      double unit)
{
    double(*curve)[2] = allocated(calloc(key->values.count, sizeof *curve));

    for (size_t value = 0; value < key->values.count; value++) {
        curve[value][0] = (double)key->numbers[value];
        curve[value][1] = NAN;
    }
    for (size_t index = 0; index < plan->design_count; index++) {
        const struct score *score = &ranking->scores[index];
        const size_t *choices = score->design->choices;
        double *least = &curve[choices[key - plan->dimensions]][1];
        bool is_alone = slice.dimension && plan->dimension_count == 2;

        if ((is_alone || score_competes(score)) &&
            (!slice.dimension || choices[slice.dimension - plan->dimensions] == slice.choice)) {
            *least = fmin(*least, measure(score, which) / unit);
        }
    }
    qsort(curve, key->values.count, sizeof *curve, compare_abscissas);
    for (size_t value = 0; value < key->values.count; value++) {
        plot_point(plot, curve[value][0], curve[value][1]);
    }
    free(curve);
}

static struct axis axis_of(const struct dimension *key)
{
    bool are_powers = true;

    for (size_t value = 0; value < key->values.count; value++) {
        uint64_t number = key->numbers[value];

        are_powers = are_powers && number && !(number & (number - 1));
    }
    return (struct axis){key->name, dimension_is_size(key) ? AXIS_BYTES : AXIS_NUMBER, are_powers};
}

/* Presets make the best curves, and otherwise the first dimension with few enough values. */
static const struct dimension *choose_curves(const struct plan *plan, const struct dimension *key)
{
    const struct dimension *chosen = NULL;

    for (const struct dimension *other = plan->dimensions;
         other < plan->dimensions + plan->dimension_count; other++) {
        if (other != key && other->values.count <= MOST_CURVES &&
            (!chosen || (other->kind == VARY_CONFIG && chosen->kind != VARY_CONFIG))) {
            chosen = other;
        }
    }
    return chosen;
}

static void add_curves(struct page *page, const struct rankings *rankings,
                       const struct dimension *key, enum measure which)
{
    const struct plan *plan = rankings->plan;
    const struct dimension *other = choose_curves(plan, key);
    struct plot plot = {.x = axis_of(key), .y = axes[which]};
    struct text title = {0};

    text_add(&title, "%s against %s%s", which == CYCLES ? "Cycles" : "Energy", key->name,
             plan->dimension_count > 1u + (other != NULL) ? ", with the other keys at their best"
                                                          : "");
    plot.title = title.bytes;
    for (size_t choice = 0; choice < (other ? other->values.count : 1); choice++) {
        struct text name = {0};

        if (other) {
            text_add(&name, "%s=%s", other->name, other->values.items[choice]);
        }
        plot_series(&plot, name.bytes, PLOT_LINE);
        add_curve(&plot, plan, &rankings->overall, key, (struct slice){other, choice}, which, 1);
        text_free(&name);
    }
    page_plot(page, &plot);
    text_free(&title);
}

static void add_task_curves(struct page *page, const struct rankings *rankings,
                            const struct dimension *key)
{
    const struct plan *plan = rankings->plan;
    struct plot plot = {
        .title = "Each program's cycles, over the fewest that it took",
        .x = axis_of(key),
        .y = {"cycles", AXIS_RATIO, true},
    };

    for (size_t task = 0; task < plan->task_count; task++) {
        const struct ranking *ranking = &rankings->of_tasks[task];

        if (ranking->fastest) {
            plot_series(&plot, plan->tasks[task].name, PLOT_LINE);
            add_curve(&plot, plan, ranking, key, (struct slice){0}, CYCLES,
                      ranking->fastest->cycles);
        }
    }
    page_plot(page, &plot);
}

static void add_plots(struct page *page, const struct rankings *rankings)
{
    const struct plan *plan = rankings->plan;

    for (const struct dimension *key = plan->dimensions;
         key < plan->dimensions + plan->dimension_count; key++) {
        if (key->kind == VARY_NUMBER && key->values.count > 1) {
            page_element(page, "h2", key->name);
            add_curves(page, rankings, key, CYCLES);
            add_curves(page, rankings, key, ENERGY);
            if (plan->task_count > 1 && plan->task_count <= MOST_CURVES) {
                add_task_curves(page, rankings, key);
            }
        }
    }
    page_element(page, "h2", "Pareto front");
    add_front(page, rankings, "Cycles against on-chip bytes", ONCHIP_BYTES, CYCLES);
    add_front(page, rankings, "Energy against cycles", CYCLES, ENERGY);
}

void sweep_save_html(const struct rankings *rankings, const char *path)
{
    struct text answer = {0}, scope = {0}, caption = {0};
    struct strings failures = {0};
    struct page page;

    sweep_add_answer(rankings, &answer);
    sweep_add_memory_answers(rankings, &scope);
    sweep_add_scope(rankings, &scope);
    sweep_list_failures(rankings->plan, &failures);
    page_begin(&page, "spmkit sweep");
    page_element(&page, "h1", answer.bytes);
    page_element(&page, "p", scope.bytes);
    if (rankings->overall.fastest) {
        add_plots(&page, rankings);
    }

    struct table designs = sweep_design_table(rankings, MOST_ROWS, &caption);
    page_element(&page, "h2", "Figures");
    page_element(&page, "p", text_string(&caption));
    page_table(&page, designs);
    if (rankings->plan->task_count > 1) {
        page_table(&page, sweep_task_table(rankings));
    }
    for (size_t index = 0; index < failures.count; index++) {
        page_element(&page, "p", failures.items[index]);
    }
    page_save(&page, path);
    text_free(&answer);
    text_free(&scope);
    text_free(&caption);
    strings_free(&failures);
}
