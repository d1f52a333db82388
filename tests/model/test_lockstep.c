/* The model against the RTL, on random traffic. SEEDS=N in the environment makes it a soak. */
#include <inttypes.h>

#include "greatest.h"
#include "tests/model/geometries.h"
#include "tests/model/traffic.h"
#include "tests/support/shell.h"

enum {
    STEPS = 3000
};

TEST the_model_is_the_rtl(const char *settings)
{
    uint64_t totals[SPM_COUNTERS] = {0};

    for (uint64_t seed = 1; seed <= seeds(); seed++) {
        struct traffic_result result = traffic_run("lockstep", settings, seed, STEPS, false);

        ASSERTm(formatted("seed %" PRIu64 ": %s", seed, result.failure.message),
                result.failure.message[0] == '\0');
        for (unsigned i = 0; i < SPM_COUNTERS; i++) {
            totals[i] += result.counters[i];
        }
    }

    /* The geometries that have every block and an uncached range must have used them all. */
    bool has_all = strstr(settings, "markov.rows") != NULL && strstr(settings, "cacheable") != NULL;

    for (unsigned i = 0; i < SPM_COUNTER_DTLB_MISSES && has_all && seeds() >= USUAL_SEEDS; i++) {
        ASSERTm(formatted("counter %u stayed 0", i), totals[i] > 0);
    }
    PASS();
}

/* Lockstep makes the model catch up after each access. Alone, it lags as it does under the core. */
TEST skipping_and_lagging_change_no_count(const char *settings)
{
    for (uint64_t seed = 101; seed <= 100 + seeds() / 8; seed++) {
        struct traffic_result every = traffic_run("rtl", settings, seed, STEPS, true);
        struct traffic_result skipping = traffic_run("rtl", settings, seed, STEPS, false);
        struct traffic_result model = traffic_run("model", settings, seed, STEPS, false);

        ASSERT_STR_EQ("", every.failure.message);
        ASSERT_MEM_EQ(&every, &skipping, sizeof every);
        ASSERT_MEM_EQ(&every, &model, sizeof every);
    }
    PASS();
}

GREATEST_MAIN_DEFS();

int main(int argc, char **argv)
{
    GREATEST_MAIN_BEGIN();
    for (size_t i = 0; i < sizeof geometries / sizeof *geometries; i++) {
        greatest_set_test_suffix(formatted("%zu", i));
        RUN_TEST1(the_model_is_the_rtl, geometries[i]);
        greatest_set_test_suffix(formatted("%zu", i));
        RUN_TEST1(skipping_and_lagging_change_no_count, geometries[i]);
    }
    for (size_t i = 0; i < sizeof extremes / sizeof *extremes && seeds() > USUAL_SEEDS; i++) {
        greatest_set_test_suffix(formatted("extreme %zu", i));
        RUN_TEST1(the_model_is_the_rtl, extremes[i]);
    }
    GREATEST_MAIN_END();
}
