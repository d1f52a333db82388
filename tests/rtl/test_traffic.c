/* Random traffic on a hostile bus. GEOMETRY, FIRST_SEED, and SEEDS or BUSY_CYCLES in the
 * environment choose other runs than the usual ones; a run of fewer seeds than usual need not reach
 * every case. */
#include "greatest.h"
#include "tests/rtl/bench/traffic.h"
#include "tests/support/shell.h"

enum {
    USUAL_SEEDS = 60
};

static uint64_t setting(const char *name, uint64_t usual)
{
    const char *text = getenv(name);

    return text ? strtoull(text, NULL, 0) : usual;
}

TEST random_traffic_matches_flat_memory(const char *name)
{
    struct coverage coverage = {0};
    struct geometry geometry = geometry_load(name);
    uint32_t first = setting("FIRST_SEED", 1), seeds = 0;
    uint64_t least_cycles = setting("BUSY_CYCLES", 0);
    uint32_t least_seeds = setting("SEEDS", least_cycles > 0 ? 1 : USUAL_SEEDS);

    greatest_set_test_suffix(name);
    for (; seeds < least_seeds || coverage.busy_cycles < least_cycles; seeds++) {
        const char *failure = bench_run(name, first + seeds, random_traffic, &coverage);

        ASSERT_FALSEm(failure, failure);
    }
    if (seeds >= USUAL_SEEDS) {
        const char *missed = coverage_report(&coverage, &geometry);

        ASSERT_FALSEm(formatted("never reached: %s", missed), missed);
    }
    PASS();
}

GREATEST_MAIN_DEFS();

int main(int argc, char **argv)
{
    GREATEST_MAIN_BEGIN();
    if (getenv("GEOMETRY")) {
        RUN_TEST1(random_traffic_matches_flat_memory, getenv("GEOMETRY"));
    } else {
        RUN_TEST1(random_traffic_matches_flat_memory, "tiny");
        RUN_TEST1(random_traffic_matches_flat_memory, "short_bursts");
        RUN_TEST1(random_traffic_matches_flat_memory, "standard");
    }
    GREATEST_MAIN_END();
}
