#include <math.h>

#include "greatest.h"
#include "sw/report/format.h"
#include "sw/report/table.h"
#include "tests/support/shell.h"

TEST formats_numbers(void)
{
    const struct {
        const char *expected;
        struct cell got;
    } cases[] = {
        {"0", format_count(0)},
        {"999", format_count(999)},
        {"1,000", format_count(1000)},
        {"18,446,744,073,709,551,615", format_count(UINT64_MAX)},
        {"1023 B", format_size(1023)},
        {"64 KiB", format_size(65536)},
        {"1.50 KiB", format_size(1536)},
        {"1.00 MiB", format_size(1048575)},
        {"12.3 uJ", format_energy(12.34e6)},
        {"12.5%", format_percent(0.125)},
        {"-", format_percent(NAN)},
        {"1.23x", format_ratio(1.234)},
        {"-", format_ratio(INFINITY)},
    };

    for (size_t index = 0; index < sizeof cases / sizeof *cases; index++) {
        ASSERT_STR_EQ(cases[index].expected, cases[index].got.text);
    }
    PASS();
}

TEST aligns_columns_and_leaves_no_trailing_spaces(void)
{
    FILE *file = fopen(scratch_path("table"), "w");
    struct table table = {0};

    ASSERT(file);
    table_row(&table, "a");
    table_cell(&table, "");
    table_cell(&table, "50%s");
    table_row(&table, "longer");
    table_cell(&table, "123");
    table_cell(&table, "");
    table_print(&table, file);
    fclose(file);
    ASSERT_STR_EQ("a            50%s\n"
                  "longer  123\n",
                  file_contents(scratch_path("table"), NULL));
    PASS();
}

GREATEST_MAIN_DEFS();

int main(int argc, char **argv)
{
    GREATEST_MAIN_BEGIN();
    RUN_TEST(formats_numbers);
    RUN_TEST(aligns_columns_and_leaves_no_trailing_spaces);
    GREATEST_MAIN_END();
}
