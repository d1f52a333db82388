#include "greatest.h"
#include "tests/support/json.h"
#include "tests/support/shell.h"

static json_t *forecast_of(const char *program, const char *options, const char *arguments)
{
    shell("rm -f $SCRATCH/profile.json; spmkit profile %s --json $SCRATCH/profile.json %s -- %s",
          options, program, arguments);
    return json_at(scratch_json("profile.json"), "heap/prediction");
}

static const char *mixed(const char *options)
{
    return compile_firmware("mixed", "#include <mixed.c>\n",
                            formatted("-I tests/sw/optimize/heap/programs %s", options));
}

/* Of 1,000 hot objects, a segment that takes objects as they come holds 256. */
TEST only_the_predictor_that_can_tell_gains(const char *options, const char *best,
                                            const char *blind)
{
    json_t *forecast = forecast_of(
        mixed(options), "--hot-size 20K --train '500 20000' --train '700 9000'", "1000 60000");

    ASSERT_STR_EQ(best, string_at(forecast, "predictor"));
    ASSERT(json_is_false(json_at(forecast, "self_trained")));
    ASSERT(number_at(forecast, "share") > 0.9);
    ASSERT(number_at(forecast, "optimal_share") >= number_at(forecast, "share"));
    ASSERT(number_at(forecast, "mean_instructions") <= 20);
    ASSERT_IN_RANGE(0.4, number_at(forecast, "no_predictor_share"), 0.08);
    ASSERT(number_at(forecast, formatted("predictors/%s/density", best)) > 0.85);
    ASSERT(number_at(forecast, formatted("predictors/%s/self", blind)) < 0.5);
    PASS();
}

/* 1,000 objects of 1 KiB, one at a time and with 100 references each. */
TEST freed_space_counts_only_where_it_is_reused(void)
{
    const char *program = compile_firmware("serial",
                                           "#include <stdlib.h>\n"
                                           "int main(void) { for (int i = 0; i < 1000; i++) {\n"
                                           "    volatile int *object = malloc(1024);\n"
                                           "    for (int j = 0; j < 100; j++) object[j] = j;\n"
                                           "    free((void *)object); } }\n",
                                           "");
    json_t *forecast = forecast_of(program, "", "");
    json_t *unreused = json_at(forecast, "curves_without_reuse/optimal by density");

    ASSERT_IN_RANGE(1, number_at(forecast, "curves/no predictor/points/0/share"), 1e-9);
    ASSERT_EQ(65536, number_at(unreused, "points/6/segment_bytes"));
    ASSERT_IN_RANGE(0.064, number_at(unreused, "points/6/share"), 0.005);
    ASSERT_IN_RANGE(512000, number_at(unreused, "bytes_for_50_percent"), 30000);
    PASS();
}

/* One large object has more references than each small one, but fewer for each byte. */
TEST density_beats_total_references(void)
{
    const char *program =
        compile_firmware("sizes",
                         "#include <stdlib.h>\n"
                         "int main(void) { volatile int *large = malloc(32768);\n"
                         "    for (int j = 0; j < 8192; j++) large[j] = j;\n"
                         "    for (int i = 0; i < 64; i++) { volatile int *small = malloc(16);\n"
                         "        for (int j = 0; j < 384; j++) *small = j; } }\n",
                         "");
    json_t *curves = json_at(forecast_of(program, "", ""), "curves_without_reuse");

    ASSERT_IN_RANGE(0.75, number_at(curves, "chain1 by density/points/0/share"), 1e-6);
    ASSERT_IN_RANGE(0.25 / 32, number_at(curves, "chain1 by references/points/0/share"), 1e-6);
    PASS();
}

GREATEST_MAIN_DEFS();

int main(int argc, char **argv)
{
    GREATEST_MAIN_BEGIN();
    RUN_TESTp(only_the_predictor_that_can_tell_gains, "", "chain3", "chain2");
    RUN_TESTp(only_the_predictor_that_can_tell_gains, "-DBY_SIZE", "size", "chain5");
    RUN_TESTp(only_the_predictor_that_can_tell_gains, "-DBY_STACK", "sp", "chain3+size");
    RUN_TEST(freed_space_counts_only_where_it_is_reused);
    RUN_TEST(density_beats_total_references);
    GREATEST_MAIN_END();
}
