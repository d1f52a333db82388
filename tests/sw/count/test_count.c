#include "greatest.h"
#include "sw/count/count.h"
#include "sw/estimate/sets.h"

static isl_ctx *context;

static int64_t points(const char *set)
{
    return count_points(isl_set_read_from_str(context, set));
}

static int64_t largest(const char *map)
{
    return count_largest_image(isl_map_read_from_str(context, map));
}

/* No enumeration would finish these. */
TEST counts_huge_sets(void)
{
    const int64_t n = 1000000;

    ASSERT_EQ(n * n * n, points("{ [i, j, k] : 0 <= i, j, k < 1000000 }"));
    ASSERT_EQ(n * (n - 1) * (n - 2) / 6, points("{ [i, j, k] : 0 <= k < j < i < 1000000 }"));
    ASSERT_EQ(n * n / 4, points("{ [i, j] : 0 <= j < i < 1000000 and (i + j) % 2 = 1 }"));
    ASSERT_EQ(2 * n - 1, points("{ [i, j] : 0 <= i, j < 1000000 and (i = 0 or j = 5) }"));
    ASSERT_EQ(0, points("{ [i] : 0 < 2i < 2 }"));
    ASSERT_EQ(-1, points("{ [i, j, k, l] : 0 <= i, j, k, l < 1000000 }"));
    PASS();
}

TEST finds_the_largest_image(void)
{
    ASSERT_EQ(500000L * 500000, largest("{ [i] -> [x, y] : 0 <= x < i <= y < 1000000 }"));
    ASSERT_EQ(1999, largest("{ [i, j] -> [x, y] : 0 <= j <= i < 1000 and "
                            "((x = i and 0 <= y <= j) or (y = j and 0 <= x <= i)) }"));
    ASSERT_EQ(34, largest("{ [i] -> [x] : 0 <= x <= i < 100 and x % 3 = 0 }"));
    PASS();
}

TEST merging_adds_no_points(void)
{
    isl_map *map = isl_map_read_from_str(
        context,
        "{ [] -> [x] : 511 <= x <= 512; [] -> [x] : exists a: x = 511 + 3a and 0 <= a <= 1 }");

    ASSERT_EQ(3, count_points(isl_map_range(sets_merge(map))));
    PASS();
}

GREATEST_MAIN_DEFS();

int main(int argc, char **argv)
{
    GREATEST_MAIN_BEGIN();
    context = sets_create_context();
    RUN_TEST(counts_huge_sets);
    RUN_TEST(finds_the_largest_image);
    RUN_TEST(merging_adds_no_points);
    isl_ctx_free(context);
    GREATEST_MAIN_END();
}
