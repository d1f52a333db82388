#include <math.h>

#include "greatest.h"
#include "sw/report/plot.h"
#include "tests/support/shell.h"

static const char *page_of(struct plot *plot)
{
    struct page page;

    page_begin(&page, "plots");
    page_plot(&page, plot);
    page_save(&page, scratch_path("page.html"));
    return file_contents(scratch_path("page.html"), NULL);
}

TEST every_style_is_drawn_in_its_own_colour(void)
{
    struct plot plot = {
        .title = "styles",
        .x = {"size", AXIS_BYTES, .logarithmic = true},
        .y = {"share", AXIS_PERCENT},
    };

    for (enum plot_style style = PLOT_LINE; style <= PLOT_STROKES; style++) {
        plot_series(&plot, "series", style);
        plot_point(&plot, 1024, 0.1 * style);
        plot_point(&plot, 65536, 1 - 0.1 * style);
    }
    const char *svg = strstr(page_of(&plot), "<svg");

    ASSERT(svg);
    ASSERT_CONTAINS(svg, ">64 KiB<");
    ASSERT_CONTAINS(svg, ">100%<");
    ASSERT_CONTAINS(svg, "rgb(  0, 114, 178)");
    ASSERT_CONTAINS(svg, "rgb(213,  94,   0)");
    PASS();
}

TEST names_stay_text(void)
{
    const char *name = "<b>'\"`echo 1`\n&#x41;@a_b\\ SPMTEXT9";
    struct plot plot = {.title = name, .x = {name}, .y = {name}};
    int count = 0;

    plot_series(&plot, name, PLOT_POINTS);
    plot_labelled_point(&plot, 1, 2, name);
    const char *html = page_of(&plot);

    while ((html = strstr(html + 1, "&lt;b&gt;'\"`echo 1`\n&amp;#x41;@a_b\\ SPMTEXT9"))) {
        count++;
    }
    ASSERT_EQ(5, count);
    PASS();
}

TEST ticks_are_round(void)
{
    struct plot plot = {
        .title = "ticks",
        .x = {.logarithmic = true},
        .y = {.unit = AXIS_ENERGY, .logarithmic = true},
    };

    plot_series(&plot, NULL, PLOT_LINE);
    plot_point(&plot, 120006, 0.3);
    plot_point(&plot, 1410432, 4e9);
    const char *html = page_of(&plot);

    ASSERT_CONTAINS(html, ">100k<");
    ASSERT_CONTAINS(html, ">500k<");
    ASSERT_CONTAINS(html, ">2M<");
    ASSERT_CONTAINS(html, ">1 uJ<");
    PASS();
}

TEST points_off_the_axes_are_left_out(void)
{
    struct plot plot = {.title = "none", .x = {.logarithmic = true}};

    plot_series(&plot, "series", PLOT_LINE);
    plot_point(&plot, 0, 1);
    plot_point(&plot, 1, NAN);
    ASSERT(!strstr(page_of(&plot), "<figure"));

    plot_series(&plot, "empty", PLOT_LINE);
    plot_series(&plot, "one point", PLOT_STEPS);
    plot_point(&plot, 1, 0);
    ASSERT_CONTAINS(page_of(&plot), "<svg");
    PASS();
}

GREATEST_MAIN_DEFS();

int main(int argc, char **argv)
{
    GREATEST_MAIN_BEGIN();
    RUN_TEST(every_style_is_drawn_in_its_own_colour);
    RUN_TEST(names_stay_text);
    RUN_TEST(ticks_are_round);
    RUN_TEST(points_off_the_axes_are_left_out);
    GREATEST_MAIN_END();
}
